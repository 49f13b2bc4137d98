"""How Slack's conversations, messages and users are spelled as Checkback's ids."""

import re
from dataclasses import dataclass
from decimal import Decimal

from checkback_channels.values import Json

NAME = "slack"
DM_DESTINATION = "slack:dm"
CHANNEL_ID = r"[CDG][A-Z0-9_]+"
USER_ID = r"[UW][A-Z0-9_]+"
SYSTEM_USERS = ("USLACKBOT", "USLACK")
"""Slack itself writes as these, with no `bot_id`."""

_THREAD = re.compile(rf"slack:({CHANNEL_ID})(?::([0-9]{{1,12}}\.[0-9]{{1,9}}))?")


@dataclass(frozen=True)
class Place:
    """A thread under a root message, or with no root the top level of a DM."""

    channel: str
    root: str | None = None

    @classmethod
    def parse(cls, thread: str) -> "Place":
        match = _THREAD.fullmatch(thread)
        if not match or not (match[2] or is_dm(match[1])):
            raise LookupError(
                f"{thread[:80]!r} is not a Slack thread. Write slack:<channel id>:<root ts>, "
                "such as slack:C0123:1767326125.870439, or slack:<DM id>."
            )
        return cls(match[1], match[2])

    @classmethod
    def of(cls, message: Json) -> "Place":
        """Where the answer to a message belongs."""
        channel = message["channel"]
        root = message.get("thread_ts") or (None if is_dm(channel) else message["ts"])
        return cls.parse(cls(channel, root).thread)

    @property
    def thread(self) -> str:
        return f"{NAME}:{self.channel}:{self.root}" if self.root else f"{NAME}:{self.channel}"

    @property
    def link(self) -> str:
        message = f"/p{self.root.replace('.', '')}" if self.root else ""
        return f"https://slack.com/archives/{self.channel}{message}"


def is_dm(channel: str) -> bool:
    return channel.startswith("D")


def destination_of(channel: str) -> str:
    return DM_DESTINATION if is_dm(channel) else f"{NAME}:{channel}"


def message_id(channel: str, ts: str) -> str:
    """The same for a retry, an edit, and a `message` beside its `app_mention`."""
    return f"{channel}:{ts}"


def person_id(user: str) -> str:
    return f"{NAME}:{user}"


def user_of(person: str) -> str | None:
    match = re.fullmatch(rf"slack:({USER_ID})", person)
    return match[1] if match else None


def moment(ts: str) -> Decimal:
    """For ordering. A float would lose a timestamp's last digits."""
    return Decimal(ts)
