"""Helpers for testing a bot, or a channel of your own."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from checkback.testing.memory_channel import MemoryChannel
from checkback.testing.testbed import Testbed
from checkback_scheduler.clock import FrozenClock

if TYPE_CHECKING:
    from checkback.testing.contract import ChannelContract, ChannelRig

__all__ = ["ChannelContract", "ChannelRig", "FrozenClock", "MemoryChannel", "Testbed"]

_LAZY = {"ChannelContract": "contract", "ChannelRig": "contract"}  # they need pytest


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
