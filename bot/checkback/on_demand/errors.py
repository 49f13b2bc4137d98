"""The error of Cloud Tasks, for callers that must not import its client unless a queue is set."""

from checkback_channels.values import Unavailable


class NoTask(Unavailable):
    """Cloud Tasks took no task. The message quotes nothing that Google sent."""
