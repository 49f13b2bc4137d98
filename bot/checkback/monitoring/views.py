"""Follow-ups as `--json` prints them. What `privacy` has taken out is null."""

from datetime import datetime
from typing import Any

from checkback.monitoring.privacy import Hidden
from checkback.watches.state import Watch
from checkback_scheduler import FollowUp, Json, Thread, TurnRecord
from checkback_scheduler.reports.story import Story

View = dict[str, Any]
_APPROVAL = "id created_at person tool arguments status reason decided_by decided_at result"


def summary(item: FollowUp, thread: Thread) -> View:
    return {
        **_fields(item, "id thread status due_at person agent set_by reason"),
        **_fields(item, "every_minutes cron until created_at instruction key"),
        "expected_at": item.expected_at,
        "standing": bool(item.standing),
        "kind": kind(item),
        "destination": thread.destination,
        "hidden": isinstance(item.instruction, Hidden),
    }


def kind(item: FollowUp) -> str:
    return "watch" if item.watch or item.event else "repeat" if item.repeats else "once"


def whole(story: Story, link: str | None) -> View:
    item, watch = story.follow_up, Watch.of(story.follow_up)
    posts = [post for post in story.posts if post.role != "cleanup"]
    return summary(item, story.thread) | {
        "link": link,
        **_fields(item, "check_at event"),
        "watch": _fields(watch, "url check argument words condition reply_from")
        if kind(item) == "watch"
        else None,
        "checks": [_check(stretch) for stretch in watch.history],
        "holds": [_fields(hold, "at reason") for hold in story.holds],
        "asked": [_fields(message, "created_at person text") for message in story.asked],
        "turns": [_turn(turn) for turn in story.turns],
        "posts": [_fields(p, "id turn created_at status attempts reason text") for p in posts],
        "actions": [_fields(action, "created_at actor action") for action in story.actions],
        "approvals": [_fields(each, _APPROVAL) for each in story.approvals],
        "cost": vars(story.cost),
    }


def _check(stretch: Json) -> View:
    """Checks in a row that saw the same thing."""
    times = {name: datetime.fromisoformat(stretch[name]) for name in ("first_at", "last_at")}
    return times | _keys(stretch, "times result text")


def _turn(turn: TurnRecord) -> View:
    facts = _fields(turn, "id created_at outcome model late_seconds dollars tokens detail")
    facts |= _fields(turn, "cache_read_tokens cache_write_tokens")
    return facts | {"calls": [_keys(call, "name ok arguments result") for call in turn.calls]}


def _fields(row: object, names: str) -> View:
    return _keys(vars(row), names)


def _keys(values: Json, names: str) -> View:
    found = {name: values.get(name) for name in names.split()}
    return {name: None if isinstance(value, Hidden) else value for name, value in found.items()}
