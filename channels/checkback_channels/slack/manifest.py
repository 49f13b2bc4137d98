"""The manifest that a team creates its Slack app from."""

from typing import Any
from urllib.parse import urlsplit

import yaml

from checkback_channels.slack.ui.slash import COMMAND, USAGE

PATH = "/slack/events"
SCOPES = (
    "app_mentions:read",
    "channels:history",
    "channels:read",
    "chat:write",
    "commands",
    "groups:history",
    "groups:read",
    "im:history",
    "mpim:history",
    "mpim:read",
    "reactions:write",
    "users:read",
)
OPTIONAL_SCOPES = {
    "files:read": "agents read attached files",
    "reactions:read": "a watch on a reply hears of a reaction at once",
}
"""What each adds. An install works without them."""
_HEARD = "`hear_replies` works in {} channels, and a watch on a reply hears of it at once"
OPTIONAL_EVENTS = {
    "message.channels": _HEARD.format("public"),
    "message.groups": _HEARD.format("private"),
    "reaction_added": OPTIONAL_SCOPES["reactions:read"],
}
AGENT_SCOPE, AGENT_EVENT = "assistant:write", "agent_session_stopped"
_DESCRIPTION = "Comes back when it said it would, in the same thread."
EVENTS = (
    "app_home_opened",
    "app_mention",
    "app_uninstalled",
    "message.channels",
    "message.groups",
    "message.im",
    "message.mpim",
    "reaction_added",
    "tokens_revoked",
)


def manifest_yaml(url: str | None = None, agent: bool = False) -> str:
    """For Socket Mode, or with the bot's public URL for HTTP. Raises ValueError for a bad URL."""
    endpoint = None if url is None else _endpoint(url)
    requests = {"request_url": endpoint} if endpoint else {}
    command = {
        "command": COMMAND,
        **({"url": endpoint} if endpoint else {}),
        "description": "See follow-ups, and choose where they are allowed",
        "usage_hint": USAGE,
        "should_escape": True,
    }
    manifest: dict[str, Any] = {
        "display_information": {
            "name": "Checkback",
            "description": _DESCRIPTION,
        },
        "features": {
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "bot_user": {"display_name": "checkback", "always_online": True},
            "slash_commands": [command],
        },
        "oauth_config": {"scopes": {"bot": sorted([*SCOPES, *OPTIONAL_SCOPES])}},
        "settings": {
            "event_subscriptions": {**requests, "bot_events": list(EVENTS)},
            "interactivity": {"is_enabled": True, **requests},
            "org_deploy_enabled": False,
            "socket_mode_enabled": endpoint is None,
            "token_rotation_enabled": False,
        },
    }
    if agent:
        manifest["features"]["agent_view"] = {"agent_description": _DESCRIPTION}
        manifest["oauth_config"]["scopes"]["bot"].append(AGENT_SCOPE)
        manifest["settings"]["event_subscriptions"]["bot_events"].append(AGENT_EVENT)
    return yaml.safe_dump(manifest, sort_keys=False)


def _endpoint(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise ValueError(
            f"{url!r} is not the bot's public URL. Write it as https://bot.example.com"
        )
    return url.strip().rstrip("/").removesuffix(PATH) + PATH
