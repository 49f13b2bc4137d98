"""What is needed to write a channel, or to configure a built-in one in code."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from checkback_channels.controls import (
    Actor,
    AllowHere,
    ChangeFollowUp,
    ChangePolicy,
    ControlResult,
    Decide,
    Overview,
    Stop,
    Withdraw,
)
from checkback_channels.files import File, TooLarge
from checkback_channels.people import Member, Reply
from checkback_channels.posts import (
    Absent,
    Accepted,
    ApprovalCard,
    Delivered,
    FollowUpCard,
    Post,
    Refused,
    RetryLater,
    Unconfirmed,
    Unknown,
)
from checkback_channels.protocol import Channel, Host
from checkback_channels.values import (
    CatchUp,
    Destination,
    Diagnosis,
    Lookup,
    Message,
    Profile,
    Remark,
    Unavailable,
)
from checkback_channels.windows import Closed, FilledTemplate, Template

if TYPE_CHECKING:
    from checkback_channels.linear.channel import LinearChannel
    from checkback_channels.slack.channel import SlackChannel
    from checkback_channels.whatsapp.channel import WhatsAppChannel

__all__ = [
    "Absent",
    "Accepted",
    "Actor",
    "AllowHere",
    "ApprovalCard",
    "CatchUp",
    "ChangeFollowUp",
    "ChangePolicy",
    "Channel",
    "Closed",
    "ControlResult",
    "Decide",
    "Delivered",
    "Destination",
    "Diagnosis",
    "File",
    "FilledTemplate",
    "FollowUpCard",
    "Host",
    "LinearChannel",
    "Lookup",
    "Member",
    "Message",
    "Overview",
    "Post",
    "Profile",
    "Refused",
    "Remark",
    "Reply",
    "RetryLater",
    "SlackChannel",
    "Stop",
    "Template",
    "TooLarge",
    "Unavailable",
    "Unconfirmed",
    "Unknown",
    "WhatsAppChannel",
    "Withdraw",
]


def __getattr__(name: str) -> Any:
    """The platforms' libraries are slow to import, so each waits until it is asked for."""
    if name in ("SlackChannel", "LinearChannel", "WhatsAppChannel"):
        platform = name.removesuffix("Channel").lower()
        return getattr(import_module(f"checkback_channels.{platform}.channel"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
