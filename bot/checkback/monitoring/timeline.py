"""A follow-up's story as events in order, for the console and the command line alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from checkback.watches.state import Watch
from checkback_scheduler import OutboxPost
from checkback_scheduler.reports.story import Story


@dataclass(frozen=True)
class Event:
    """One step of a story. `value` is its row: the turn, the hold, the log's entry and so on."""

    at: datetime
    kind: Literal["set", "action", "check", "heard", "hold", "approval", "turn", "end"]
    value: Any = None
    posts: Sequence[OutboxPost] = ()


def events(story: Story, has_older: bool, has_newer: bool) -> list[Event]:
    """A page of turns is shown with what else happened in its stretch of time."""
    item, watch = story.follow_up, Watch.of(story.follow_up)
    # Events at one instant stay in this order.
    others = [
        Event(item.created_at, "set"),
        *(Event(hold.at, "hold", hold) for hold in story.holds),
        *(Event(action.created_at, "action", action) for action in story.actions),
        *(Event(each.created_at, "approval", each) for each in story.approvals),
    ]
    turns = [
        Event(turn.created_at, "turn", turn, _posts_of(story, turn.id)) for turn in story.turns
    ]
    if turns and has_older:
        others = [event for event in others if event.at > turns[0].at or event.kind == "set"]
    if turns and has_newer:
        others = [event for event in others if event.at <= turns[-1].at]
    # A notice that ended it was written in a turn that no agent ran, and that has no record.
    notices = [] if item.turn in {t.id for t in story.turns} else _posts_of(story, item.turn)
    ended = item.finished_at if not has_newer else None
    end = [Event(ended, "end", posts=notices)] if ended else []
    seen = _seen(watch, item.due_at, turns[-1].at if turns else None)
    return sorted([*others, *seen, *turns, *end], key=lambda event: event.at)


def _posts_of(story: Story, turn: str | None) -> list[OutboxPost]:
    return [post for post in story.posts if post.turn == turn]


def _seen(watch: Watch, woke_at: datetime, last_turn: datetime | None) -> list[Event]:
    if watch.outcome == "event":
        return [Event(woke_at, "heard", watch)]
    found = []
    for stretch in watch.history:
        first, last = (datetime.fromisoformat(stretch[end]) for end in ("first_at", "last_at"))
        # A turn is dated from just before the last look that it took.
        found.append(Event(min(first, last_turn or first), "check", {**stretch, "last_at": last}))
    return found
