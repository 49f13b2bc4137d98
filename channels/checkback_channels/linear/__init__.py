"""Linear: comment threads and agent sessions on issues."""

from checkback_channels.linear.channel import LinearChannel

__all__ = ["LinearChannel"]
