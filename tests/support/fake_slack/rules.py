"""What Slack documents: each method's arguments and scopes, the size limits, the signature."""

import hashlib
import hmac
import json
import time
from functools import cache
from urllib.parse import urlencode

import yaml

from tests.support.shared import DATA, ROOT

BOT_TOKEN = "xoxb-fake"
APP_TOKEN = "xapp-fake"
SIGNING_SECRET = "fake-signing-secret"

# Methods that the shared reference lacks: required arguments, then optional ones.
UNLISTED = {
    "files.info": ({"file"}, set()),
    "reactions.remove": ({"name"}, {"channel", "timestamp"}),
    "conversations.list": (set(), {"cursor", "exclude_archived", "limit", "team_id", "types"}),
    "users.list": (set(), {"cursor", "include_locale", "limit", "team_id"}),
}
SCOPES = {
    "agents.sessions.setStatus": "chat:write",
    "apps.connections.open": None,
    "auth.test": None,
    "chat.delete": "chat:write",
    "chat.postEphemeral": "chat:write",
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "conversations.history": "{kind}:history",
    "conversations.info": "{kind}:read",
    "conversations.list": "{kind}:read",
    "conversations.replies": "{kind}:history",
    "files.info": "files:read",
    "reactions.add": "reactions:write",
    "reactions.remove": "reactions:write",
    "users.info": "users:read",
    "users.list": "users:read",
    "views.publish": None,
}
KINDS = {"public_channel": "channels", "private_channel": "groups", "mpim": "mpim", "im": "im"}


class Refusal(Exception):
    def __init__(self, error, **more):
        self.body = {"error": error, **more}


@cache
def manifest():
    return yaml.safe_load((ROOT / "manifest.yml").read_text())


def manifest_scopes():
    return set(manifest()["oauth_config"]["scopes"]["bot"])


def signed(payload, secret=SIGNING_SECRET, at=None, retry=0):
    """The body and headers of Slack's request for an event, a click, a command, or raw text."""
    kind = "application/x-www-form-urlencoded"
    if isinstance(payload, str):
        body, kind = payload, "application/json"
    elif "command" in payload:
        body = urlencode(payload)
    elif payload.get("type") in ("block_actions", "view_submission"):
        body = urlencode({"payload": json.dumps(payload)})
    else:
        body, kind = json.dumps(payload), "application/json"
    at = str(int(at or time.time()))
    digest = hmac.new(secret.encode(), f"v0:{at}:{body}".encode(), hashlib.sha256).hexdigest()
    headers = {"X-Slack-Request-Timestamp": at, "X-Slack-Signature": f"v0={digest}"}
    if retry:
        headers |= {"X-Slack-Retry-Num": str(retry), "X-Slack-Retry-Reason": "http_timeout"}
    return body, {**headers, "Content-Type": kind}


def scopes_needed(method, arguments, conversations):
    if not (scope := SCOPES[method]):
        return []
    if method == "conversations.list":
        kinds = arguments.get("types", "public_channel").split(",")
    else:
        kinds = [conversations.get(arguments.get("channel"), {}).get("kind", "public_channel")]
    return [scope.format(kind=KINDS[kind]) for kind in kinds]


@cache
def documented(method):
    """Required and optional arguments. None while the shared reference is absent."""
    path = DATA / "slack-methods" / f"{method}.json"
    if not path.exists():
        return UNLISTED.get(method)
    arguments = json.loads(path.read_text())["args"]
    return set(arguments.get("required", ())) - {"token"}, set(arguments["properties"])


def check(method, arguments):
    if method not in SCOPES:
        raise Refusal("unknown_method")
    if known := documented(method):
        # Bolt adds team_id to every call, and Slack ignores it where it means nothing.
        required, optional = known[0], known[1] | {"team_id"}
        if wrong := (required - set(arguments)) | (set(arguments) - required - optional):
            raise Refusal("invalid_arguments", detail=sorted(wrong))
    for name in ("ts", "thread_ts", "timestamp", "oldest", "latest"):
        _require(isinstance(arguments.get(name, ""), str), "invalid_arguments", name)
    _require(1 <= int(arguments.get("limit", 1)) <= 1000, "invalid_arguments", "limit")
    text, blocks = arguments.get("text", ""), arguments.get("blocks")
    if method in ("chat.postMessage", "chat.postEphemeral", "chat.update"):
        _require(text or blocks, "no_text", "text")
        too_long = len(text.encode()) > 4000 if method == "chat.update" else len(text) > 40_000
        _require(not too_long, "msg_too_long", "text")
        _check_blocks(blocks or [], 50)
        shown = sum(len(node["text"]) for node in _nodes(blocks) if _has_words(node))
        _require(shown <= 13_200, "msg_blocks_too_long", "blocks")
    if method == "views.publish":
        _check_blocks(arguments["view"]["blocks"], 100)


def _check_blocks(blocks, most):
    def require(holds, what):
        _require(holds, "invalid_blocks", what)

    require(len(blocks) <= most, "number of blocks")
    require(sum(len(b["text"]) for b in blocks if b["type"] == "markdown") <= 12_000, "markdown")
    block_ids = [block["block_id"] for block in blocks if "block_id" in block]
    require(len(block_ids) == len(set(block_ids)), "repeated block_id")
    for node in _nodes(blocks):
        kind = node.get("type")
        require(len(node.get("block_id", "")) <= 255, "block_id")
        require(node.get("text") != "", "empty text")
        if kind in ("mrkdwn", "plain_text"):
            require(len(node["text"]) <= 3000, "text")
        if kind == "button":
            require(len(node["text"]["text"]) <= 75 and len(node.get("value", "")) <= 2000, kind)
        if kind == "actions":
            action_ids = [element["action_id"] for element in node["elements"]]
            require(0 < len(action_ids) == len(set(action_ids)) <= 25, kind)
        if kind == "checkboxes":
            require(0 < len(node["options"]) <= 10 and node.get("initial_options") != [], kind)
            require(all(o in node["options"] for o in node.get("initial_options", ())), kind)


def _has_words(node):
    return isinstance(node.get("text"), str)


def _nodes(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from _nodes(child)


def _require(holds, error, what):
    if not holds:
        raise Refusal(error, detail=what)
