"""What the operator sets before the start, and reading it from the files that people write."""

from checkback.settings.settings import (
    DEFAULT_AGENT,
    DEFAULT_FILE,
    ENVIRONMENT,
    AgentSettings,
    LinearSettings,
    Price,
    RouteSettings,
    Settings,
    SettingsError,
    SlackSettings,
    WorkerSettings,
    reveal,
    variables_beside,
)

__all__ = [
    "DEFAULT_AGENT",
    "DEFAULT_FILE",
    "ENVIRONMENT",
    "AgentSettings",
    "LinearSettings",
    "Price",
    "RouteSettings",
    "Settings",
    "SettingsError",
    "SlackSettings",
    "WorkerSettings",
    "reveal",
    "variables_beside",
]
