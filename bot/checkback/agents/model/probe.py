"""One small request, to learn whether a model answers and calls tools."""

import asyncio

from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import ModelRequest
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from checkback.settings import Settings
from checkback.text import one_line

_PROMPT = "Call schedule_follow_up now, with delay_minutes set to 5. Write nothing else."
_TOOL = ToolDefinition(
    name="schedule_follow_up",
    description="Come back to this conversation later.",
    parameters_json_schema={
        "type": "object",
        "properties": {"delay_minutes": {"type": "number"}},
        "required": ["delay_minutes"],
    },
)
_MOST_TOKENS = 2000  # some models reason before they call


class ProbeFailed(Exception):
    """The model gave no answer to the probe. `status` is its HTTP status, or 0."""

    def __init__(self, words: str, status: int = 0) -> None:
        super().__init__(words)
        self.status = status


async def calls_tools(model: Model, settings: Settings) -> bool:
    try:
        async with asyncio.timeout(settings.model_timeout_seconds):
            response = await model_request(
                model,
                [ModelRequest.user_text_prompt(_PROMPT)],
                model_settings={"max_tokens": min(_MOST_TOKENS, settings.max_output_tokens)},
                model_request_parameters=ModelRequestParameters(function_tools=[_TOOL]),
            )
    except TimeoutError:
        raise ProbeFailed(f"no answer in {settings.model_timeout_seconds:g} seconds") from None
    except ModelHTTPError as error:
        status = error.status_code
        # A refusal of the key often quotes part of it.
        words = "" if status in (401, 403) else f": {one_line(str(error.body or ''), 200)}"
        raise ProbeFailed(f"it answered HTTP {status}{words}", status) from None
    except Exception as error:
        raise ProbeFailed(f"no usable answer ({type(error).__name__})") from None
    return any(call.tool_name == _TOOL.name for call in response.tool_calls)
