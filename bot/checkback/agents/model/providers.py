"""From a model's name to a pydantic-ai model."""

import re

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model

from checkback.settings import Settings, reveal


def build_model(named: Model | str, settings: Settings) -> Model:
    if not isinstance(named, str):
        return named
    try:
        model = _on_own_server(named, settings) if settings.model_base_url else _hosted(named)
    except (UserError, ValueError, ImportError) as error:
        raise settings.error("model (CHECKBACK_MODEL)", f"cannot use {named!r}: {error}") from None
    if client := getattr(model, "client", None):
        client.max_retries = 0  # the scheduler retries, and counts every request against the caps
    return model


def _hosted(name: str) -> Model:
    if ":" not in name:
        raise ValueError(
            f"write it with its provider, as in anthropic:{name} or openai:{name}, or set "
            "CHECKBACK_MODEL_BASE_URL to a chat-completions server."
        )
    try:
        return infer_model(name)
    except UserError as error:
        # The rest of pydantic-ai's advice is for people who call it from Python.
        if missing := re.match(r"Set the `(\w+)` environment variable or pass", str(error)):
            raise ValueError(f"set {missing[1]} in the environment or in .env.") from None
        raise


def _on_own_server(name: str, settings: Settings) -> Model:
    from checkback.agents.model.chat_server import ChatServerModel

    # Without a key of its own, the client would send OPENAI_API_KEY to this server.
    key = reveal(settings.model_api_key) or "none"
    return ChatServerModel(name, str(settings.model_base_url), key)
