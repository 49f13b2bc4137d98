"""What happened in a simulation, in order."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from checkback_channels.values import Post
from checkback_scheduler.claims import Claim, Input
from checkback_scheduler.commits import TurnResult
from checkback_scheduler.values import FollowUp, TurnRecord

Kind = Literal[
    "person",
    "world",
    "notification",
    "event",
    "wake",
    "tool",
    "post",
    "notice",
    "silence",
    "gate",
    "error",
]
Ending = Literal["nothing_can_wake_the_agent", "end_time", "max_jumps", "max_turns", "cost_cap"]


@dataclass(frozen=True)
class Event:
    at: datetime
    kind: Kind
    text: str
    name: str = ""
    """Who wrote, what changed, which tool was called, or a wake's source."""
    thread: str | None = None
    result: str | None = None
    """A tool's."""
    unprompted: bool | None = None


class Timeline:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.turns: list[TurnRecord] = []
        self.dollars = 0.0

    def add_post(self, at: datetime, post: Post) -> None:
        kind: Kind = "post" if post.role == "agent" else "notice"
        thread, unprompted = label_of(post.thread), not post.human_initiated
        self.events.append(Event(at, kind, post.text, thread=thread, unprompted=unprompted))

    def add_turn(self, claim: Claim, result: TurnResult) -> None:
        thread, unprompted = label_of(claim.thread.id), not claim.human_initiated
        for kind, name, text, answer in _steps(claim, result):
            self.events.append(Event(claim.now, kind, text, name, thread, answer, unprompted))
        if result.record:
            self.turns.append(result.record)
            self.dollars = round(self.dollars + result.record.dollars, 6)


def label_of(id: str) -> str:
    """A thread or a person as the scenario names them, without the channel."""
    return id.partition(":")[2]


def _steps(claim: Claim, result: TurnResult) -> Iterator[tuple[Kind, str, str, str | None]]:
    record = result.record
    ran = set(record.inputs) if record else set()
    for item in claim.inputs:
        if item.id in ran:
            yield "wake", *_source(item), None
    decided: list[Input] = [*result.inbox, *result.follow_ups]
    for item in decided:
        if item.id not in ran and item.reason:
            kind: Kind = "error" if item.reason in ("error", "kept_failing") else "gate"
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
    return "person" if item.kind == "message" else "notification", item.name
