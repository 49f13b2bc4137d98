"""What the operator sets before the start, and reading it from the files that people write."""

from checkback.settings.settings import (
    DEFAULT_AGENT,
    DEFAULT_FILE,
    ENVIRONMENT,
    AgentSettings,
    Price,
    RouteSettings,
    Settings,
    SettingsError,
    WorkerSettings,
    variables_beside,
)
from checkback_channels.sections import reveal

__all__ = [
    "DEFAULT_AGENT",
    "DEFAULT_FILE",
    "ENVIRONMENT",
    "AgentSettings",
    "Price",
    "RouteSettings",
    "Settings",
    "SettingsError",
    "WorkerSettings",
    "reveal",
    "variables_beside",
]
