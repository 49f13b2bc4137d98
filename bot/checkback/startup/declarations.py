"""Mistakes in the declared checks and MCP servers that should show before any turn does."""

import logging

from checkback.settings import Settings
from checkback.settings.variables import unset_variables
from checkback.watches.checks.registry import CheckRegistry

log = logging.getLogger("checkback")


def check_declarations(settings: Settings, checks: CheckRegistry) -> None:
    """Not for tests and simulations, which have neither the secrets nor the platforms."""
    templates = {f"check {check.name!r}": check.headers for check in settings.checks}
    templates |= {f"MCP server {s.name!r}": s.headers | s.env for s in settings.mcp_servers}
    for place, values in templates.items():
        if unset := unset_variables(values):
            raise settings.error(place, f"set {', '.join(unset)} in the environment.")
    for name in checks.unmatched_declarations():
        log.warning("the check %s has no url, and no running part offers one of that name", name)
