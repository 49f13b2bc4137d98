"""A model that calls one tool and then answers, and a bot around it with its limits lifted."""

from collections.abc import Callable, Sequence

from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.usage import RequestUsage

from checkback import Agent, Bot, Policy, Settings
from checkback.channels import Channel
from checkback.settings import WorkerSettings

SLOTS = 100
NO_LIMITS = {
    "enabled": True,
    **{name: 10**9 for name in Policy.model_fields if name.endswith(("_per_day", "_per_minute"))},
}


async def deploy_status(service: str) -> str:
    """Say how a service's latest deploy is doing."""
    return f"{service}: finished"


def make_model(run_started: Callable[[], None] = lambda: None) -> FunctionModel:
    async def answer(messages: list, _: object) -> ModelResponse:
        # Without a usage, FunctionModel would spend its time counting the prompt's words.
        usage = RequestUsage(input_tokens=1000, output_tokens=20)
        if isinstance(messages[-1].parts[-1], ToolReturnPart):
            return ModelResponse([TextPart("The deploy has finished.")], usage=usage)
        run_started()
        return ModelResponse([ToolCallPart("deploy_status", {"service": "api"})], usage=usage)

    return FunctionModel(answer)


def make_bot(
    url: str, run_started: Callable[[], None] = lambda: None, channels: Sequence[Channel] = ()
) -> Bot:
    worker = WorkerSettings(unprompted_slots=SLOTS, send_slots=SLOTS)
    settings = Settings.load().model_copy(update={"database_url": url, "worker": worker})
    agent = Agent(model=make_model(run_started), tools=[deploy_status])
    return Bot([agent], channels=channels, settings=settings)
