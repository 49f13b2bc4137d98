"""What `forking` imports once, ahead of all its processes."""

import gc
import importlib

gc.disable()  # collecting during imports frees next to nothing
for name in (
    "checkback.cli",
    "checkback.agents.model.chat_server",
    "checkback.agents.model.model_agent",
    "checkback.agents.rules.agent",
    "checkback.http.app",
    "checkback.testing",
    "checkback_channels.slack.channel",
    "checkback_channels.whatsapp.channel",
    "aiosqlite",
    "alembic.command",
    "asyncpg",
    "openai.resources.chat",
):
    importlib.import_module(name)
gc.freeze()  # or each process copies all those objects when it first collects
gc.enable()
