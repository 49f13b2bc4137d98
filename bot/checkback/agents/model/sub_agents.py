"""Metering the models that a turn asks beside its own."""

from typing import Any

from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.models import Model
from pydantic_ai.models.wrapper import WrapperModel

from checkback.agents.counting import counted
from checkback.agents.model.metered import MeteredModel
from checkback.agents.model.pricing import Pricing
from checkback.agents.model.providers import build_model
from checkback.core.turn import Meter
from checkback.settings import Settings


class SubAgentModels:
    """The models that one agent's turns pass to `counted`. A named one is built only once."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._named: dict[str, Model] = {}

    def metered(self, model: Model | str, meter: Meter) -> Model:
        if isinstance(model, str):
            if model not in self._named:
                self._named[model] = build_model(model, self._settings)
            model = self._named[model]
        if _is_metered(model):
            return model
        return MeteredModel(model, Pricing(model, self._settings.prices), self._settings, meter)


class CountEveryModel(AbstractCapability[Any]):
    """For an existing agent, whose own capabilities may send a request to another model."""

    def get_wrapper_model(self, model: Model) -> Model | None:
        return None if _is_metered(model) else counted(model)


def _is_metered(model: Model) -> bool:
    wraps_one = isinstance(model, WrapperModel) and _is_metered(model.wrapped)
    return wraps_one or isinstance(model, MeteredModel)
