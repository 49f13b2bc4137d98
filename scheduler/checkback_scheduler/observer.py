"""Hearing how work ended, for metrics and logs."""

from checkback_scheduler.mailbox.commits import TurnResult, Verdict
from checkback_scheduler.mailbox.outbox import (
    Delivered,
    Delivery,
    End,
    Hold,
    RetryLater,
    SendOutcome,
    Unknown,
)

_NAMES = {Delivered: "delivered", RetryLater: "retry", Unknown: "unknown", Hold: "held"}


class Observer:
    """Called after the commit, in the worker's own task: it must be quick and must not raise."""

    def turn_ended(self, result: TurnResult, verdict: Verdict) -> None:
        pass

    def send_ended(self, delivery: Delivery, outcome: SendOutcome) -> None:
        pass


def outcome_name(outcome: SendOutcome) -> str:
    return outcome.status if isinstance(outcome, End) else _NAMES[type(outcome)]
