"""Follow-ups as `--json` prints them. Text is hidden here, so that no output can show it."""

from datetime import datetime
from typing import Any

from checkback.watches.state import Watch
from checkback_scheduler import FollowUp, Json, OutboxPost, Thread, TurnRecord, reason_code
from checkback_scheduler.reports.story import Story

View = dict[str, Any]


def summary(item: FollowUp, thread: Thread, reveal: bool) -> View:
    hidden = thread.confidential and not reveal
    return {
        **_fields(item, "id thread status due_at person agent set_by"),
        "reason": _reason(item.reason, hidden),
        **_fields(item, "every_minutes cron until created_at"),
        **_fields(item, "instruction key", hidden),
        "kind": "watch" if item.watch or item.event else "repeat" if item.repeats else "once",
        "destination": thread.destination,
        "hidden": hidden,
    }


def whole(story: Story, link: str | None, reveal: bool) -> View:
    view = summary(story.follow_up, story.thread, reveal)
    hidden, is_watch, watch = view["hidden"], view["kind"] == "watch", Watch.of(story.follow_up)
    return view | {
        "link": link if link and "://" in link else None,  # the web chat's is relative to a page
        **_fields(story.follow_up, "check_at"),
        **_fields(story.follow_up, "event", hidden),
        "watch": _fields(watch, "url check argument words", hidden) if is_watch else None,
        "checks": [_check(stretch, hidden) for stretch in watch.history],
        "holds": [_fields(hold, "at reason") for hold in story.holds],
        "asked": [
            _fields(message, "created_at person") | _fields(message, "text", hidden)
            for message in story.asked
        ],
        "turns": [_turn(turn, hidden) for turn in story.turns],
        "posts": [_post(post, hidden) for post in story.posts if post.role != "cleanup"],
        "actions": [_fields(action, "created_at actor action") for action in story.actions],
        "cost": vars(story.cost),
    }


def _check(stretch: Json, hidden: bool) -> View:
    """Checks in a row that saw the same thing."""
    times = {name: datetime.fromisoformat(stretch[name]) for name in ("first_at", "last_at")}
    text = None if hidden else stretch["text"]
    return times | {"times": stretch["times"], "result": stretch["result"], "text": text}


def _turn(turn: TurnRecord, hidden: bool) -> View:
    calls = [
        {"name": call.get("name"), "ok": call.get("ok")}
        | {part: None if hidden else call.get(part) for part in ("arguments", "result")}
        for call in turn.calls
    ]
    # A model writes the reason for a silence, and an agent's error may quote the prompt.
    detail = _fields(turn, "detail", hidden and turn.outcome != "capped")
    facts = _fields(turn, "id created_at outcome late_seconds dollars tokens")
    return facts | detail | {"calls": calls}


def _post(post: OutboxPost, hidden: bool) -> View:
    facts = _fields(post, "id turn created_at status attempts")
    return facts | {"reason": _reason(post.reason, hidden)} | _fields(post, "text", hidden)


def _reason(reason: str | None, hidden: bool) -> str | None:
    """A platform's words for refusing a post may quote it."""
    return (reason_code(reason) or "hidden") if reason and hidden else reason


def _fields(row: object, names: str, hidden: bool = False) -> View:
    return {name: None if hidden else getattr(row, name) for name in names.split()}
