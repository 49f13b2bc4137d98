"""Counting the requests of a sub-agent against the caps of the turn that it runs in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_metering: ContextVar[Callable[[Any], Any]] = ContextVar("checkback_metering")


def counted(model: Any) -> Any:
    """A pydantic-ai model, or a model's name, whose requests count against this turn's caps.

    Use it in a tool or a function agent: `await helper.run(question, model=counted(helper.model))`.
    """
    if (metered := _metering.get(None)) is None:
        raise RuntimeError("counted() works only during a turn: call it in a tool or an agent.")
    return metered(model)


@contextmanager
def counting_with(metered: Callable[[Any], Any]) -> Iterator[None]:
    token = _metering.set(metered)
    try:
        yield
    finally:
        _metering.reset(token)
