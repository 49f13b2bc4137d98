"""Mistakes in the declared checks, events and MCP servers that should show before any turn does."""

import logging

from checkback.settings import Settings, reveal
from checkback.settings.variables import unset_variables
from checkback.watches.checks.registry import CheckRegistry
from checkback.watches.events.intake import secret_of
from checkback.watches.senders.proofs import Unproven, standard_key

log = logging.getLogger("checkback")


def check_declarations(settings: Settings, checks: CheckRegistry) -> None:
    """Not for tests and simulations, which have neither the secrets nor the platforms."""
    templates = {f"check {check.name!r}": check.headers for check in settings.checks}
    templates |= {f"MCP server {s.name!r}": s.headers | s.env for s in settings.mcp_servers}
    templates |= {f"event {e.name!r}": {"secret": reveal(e.secret) or ""} for e in settings.events}
    for place, values in templates.items():
        if unset := unset_variables(values):
            raise settings.error(place, f"set {', '.join(unset)} in the environment.")
    for event in settings.events:
        try:
            if event.sender == "standard":
                standard_key(secret_of(event))
        except Unproven:
            problem = "its secret must be whsec_ followed by base64."
            raise settings.error(f"event {event.name!r}", problem) from None
    for name in checks.unmatched_declarations():
        log.warning("the check %s has no url, and no running part offers one of that name", name)
