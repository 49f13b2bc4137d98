"""Slack's failures, sorted by what a caller can do about them."""


class SlackError(Exception):
    """Slack refused the request as it was written. Subclasses cover every other failure."""

    def __init__(self, code: str, reason: str = "") -> None:
        super().__init__(reason or f"Slack answered {code}")
        self.code = code


class Passing(SlackError):
    """The same request may work later."""


class Unreachable(Passing):
    """No connection opened, so nothing was done."""


class Uncertain(Passing):
    """The request may have taken effect."""


class RateLimited(Passing):
    """Slack asked us to wait."""

    def __init__(self, seconds: float) -> None:
        super().__init__("ratelimited", "Slack's rate limit is reached")
        self.seconds = seconds


class BrokenToken(Passing):
    """Nothing works until an admin repairs the installation."""


class MissingScope(SlackError):
    """This method does not work until an admin grants a scope."""


class Gone(SlackError):
    """The conversation cannot be used."""


GONE = {
    "channel_not_found": "the Slack channel was deleted, or the bot is no longer in it",
    "not_in_channel": "the bot is no longer in the Slack channel",
    "is_archived": "the Slack channel is archived",
    "thread_not_found": "the Slack thread's first message was deleted",
    "cannot_reply_to_message": "that Slack message cannot have replies",
    "messages_tab_disabled": "the Slack app's Messages tab is switched off",
    "ekm_access_denied": "Slack's administrators have suspended posting",
    "restricted_action": "the Slack workspace does not let the bot post there",
}
_RATE_LIMITED = {"ratelimited", "rate_limited", "message_limit_exceeded"}
_BROKEN = {"token_revoked", "token_expired", "account_inactive", "invalid_auth", "not_authed"}
_UNCERTAIN = {
    "fatal_error",
    "internal_error",
    "service_unavailable",
    "request_timeout",
    "team_added_to_org",
}


def gone(code: str) -> Gone:
    return Gone(code, f"{GONE.get(code, GONE['restricted_action'])} ({code})")


def classify(status: int, code: str, retry_after: str, needed: str) -> SlackError:
    if status == 429 or code in _RATE_LIMITED:
        return RateLimited(float(retry_after) if retry_after.isdecimal() else 30)
    if status >= 500 or not code or code in _UNCERTAIN:
        return Uncertain(code or f"HTTP {status}")
    if code in _BROKEN:
        return BrokenToken(code, f"Slack rejects the token ({code})")
    if code == "missing_scope":
        return MissingScope(code, f"The Slack app lacks a scope: {needed or 'see manifest.yml'}")
    if code in GONE or code.startswith("restricted_action"):
        return gone(code)
    return SlackError(code)
