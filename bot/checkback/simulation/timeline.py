"""What happened in a simulation, in order."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from checkback_channels.posts import Post
from checkback_scheduler import (
    Approval,
    Clock,
    Delivery,
    FollowUp,
    Input,
    Observer,
    Reason,
    SendOutcome,
    TurnRecord,
    TurnResult,
    Verdict,
    outcome_name,
)

Kind = Literal[
    "person",
    "world",
    "notification",
    "event",
    "wake",
    "tool",
    "post",
    "notice",
    "template",
    "silence",
    "approval",
    "gate",
    "error",
]
Ending = Literal["nothing_can_wake_the_agent", "end_time", "max_jumps", "max_turns", "cost_cap"]


@dataclass(frozen=True)
class Event:
    """One line of the timeline."""

    at: datetime
    kind: Kind
    text: str
    name: str = ""
    """Who wrote, what changed, which tool or template was used, or a wake's source."""
    thread: str | None = None
    result: str | None = None
    """A tool's, or an approval's new status."""
    unprompted: bool | None = None


class Timeline(Observer):
    """Listens to the worker and the channels, and keeps the events and the cost so far."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.events: list[Event] = []
        self.turns: list[TurnRecord] = []
        self.dollars = 0.0
        self.has_approvals = False
        self._statuses: dict[str, str] = {}

    def note(self, kind: Kind, name: str, text: str, thread: str | None = None) -> None:
        self.events.append(Event(self._clock.now(), kind, text, name, thread))

    def note_approvals(self, approvals: Iterable[Approval]) -> None:
        """A line for each whose status has changed."""
        for each in approvals:
            if self._statuses.get(each.id) != each.status:
                self._statuses[each.id] = each.status
                text, thread = json.dumps(each.arguments, ensure_ascii=False), label_of(each.thread)
                now = self._clock.now()
                self.events.append(Event(now, "approval", text, each.tool, thread, each.status))

    def posted(self, post: Post) -> None:
        kind: Kind = "post" if post.role == "agent" else "notice"
        now, thread = self._clock.now(), label_of(post.thread)
        asks = post.approval and post.approval.undecided and post.approval.call.partition("\n")[0]
        kind, name = ("template", post.template.name) if post.template else (kind, asks or "")
        self.events.append(
            Event(now, kind, post.text, name, thread, None, not post.human_initiated)
        )

    def send_ended(self, delivery: Delivery, outcome: SendOutcome) -> None:
        post, reason = delivery.post, getattr(outcome, "reason", None)
        if reason in (Reason.WINDOW_CLOSED, Reason.EXPIRED) and post.role != "cleanup":
            self.note(
                "gate", outcome_name(outcome), f"{reason}: {post.text}", label_of(post.thread)
            )

    def turn_ended(self, result: TurnResult, verdict: Verdict) -> None:
        inputs: list[Input] = [*result.inbox, *result.follow_ups]
        if verdict != "committed" or not inputs:
            return
        now, thread = self._clock.now(), label_of(inputs[0].thread)
        unprompted = not any(item.kind == "message" for item in result.inbox)
        for kind, name, text, answer in _steps(inputs, result.record):
            self.events.append(Event(now, kind, text, name, thread, answer, unprompted))
        self.has_approvals |= bool(result.approvals)
        if result.record:
            self.turns.append(result.record)
            self.dollars = round(self.dollars + result.record.dollars, 6)


def label_of(id: str) -> str:
    """A thread or a person as the scenario names them, without the channel."""
    return id.partition(":")[2]


def _steps(
    inputs: list[Input], record: TurnRecord | None
) -> Iterator[tuple[Kind, str, str, str | None]]:
    for item in inputs:
        if record and item.id in record.inputs:
            yield "wake", *_source(item), None
        elif item.reason:
            kind: Kind = "error" if item.reason in (Reason.ERROR, Reason.KEPT_FAILING) else "gate"
            yield kind, item.status, f"{item.reason}: {_source(item)[1]}", None
    if record is None:
        return
    for call in record.calls:
        answer = call["result"] if call["ok"] else f"Error: {call['result']}"
        yield "tool", call["name"], json.dumps(call["arguments"], ensure_ascii=False), answer
    if record.outcome in ("silent", "silent_unchecked", "muted"):
        yield "silence", record.outcome, record.detail, None
    elif record.outcome == "capped":
        yield "gate", "capped", record.detail, None
    elif record.outcome == "error":
        yield "error", "", record.detail, None


def _source(item: Input) -> tuple[str, str]:
    if isinstance(item, FollowUp):
        return "follow_up" if item.watch is None else "watch", f"{item.id} {item.instruction}"
    if item.kind == "approval":
        return "approval", item.ref or ""
    return "person" if item.kind == "message" else "notification", item.name
