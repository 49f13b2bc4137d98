"""Follow-ups as lines for a terminal."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo

from checkback.messaging.running_channels import APP
from checkback.monitoring import timeline, views, words
from checkback.monitoring.privacy import Hidden
from checkback.proactivity.describe.rhythm import rhythm_of
from checkback.text import one_line, printable
from checkback.times import WALL_TIME
from checkback.watches.state import Watch
from checkback_scheduler import FollowUp, OutboxPost, TurnRecord
from checkback_scheduler.reports.search import Listed
from checkback_scheduler.reports.story import Story

_HOW_TO_REVEAL = "Private text, as from DMs, is hidden. --reveal shows it, and is logged."
_LINE_CHARS = 300


def table(found: Sequence[Listed], more: bool, zone: tzinfo) -> Iterator[str]:
    if not found:
        yield "No follow-ups match. --status all includes finished ones."
        return
    rows = [["ID", f"DUE ({zone})", "STATUS", "KIND", "WHERE", "INSTRUCTION"]]
    for row in found:
        item, where = row.follow_up, row.thread.destination
        where = where if where and where != APP else printable(row.thread.id)
        due, status = _time(item.expected_at, zone), one_line(_status(item), 40)
        rows.append([item.id, due, status, views.kind(item), where, _words(item.instruction, 60)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for cells in rows:
        yield "  ".join(map(str.ljust, cells, widths)).rstrip()
    if more:
        yield f"There are more than these {len(found)}. Raise --limit, or add a filter."
    if any(isinstance(row.follow_up.instruction, Hidden) for row in found):
        yield _HOW_TO_REVEAL


def story(told: Story, link: str | None, zone: tzinfo) -> Iterator[str]:
    for name, value in _facts(told, link, zone).items():
        if value:
            yield f"{name:<12} {value}"
    yield ""
    if has_older := told.cost.turns > len(told.turns):
        yield f"Only the latest {len(told.turns)} turns are shown."
    for event in timeline.events(told, has_older, has_newer=False):
        for line in _lines(event, told):
            yield f"{_time(event.at, zone)}  {line}"
    if isinstance(told.follow_up.instruction, Hidden):
        yield from ("", _HOW_TO_REVEAL)


def _facts(told: Story, link: str | None, zone: tzinfo) -> dict[str, object]:
    item, cost, watch = told.follow_up, told.cost, Watch.of(told.follow_up)
    return {
        "Follow-up": f"{item.id} ({views.kind(item)})",
        "Instruction": _words(item.instruction, 10_000),
        "Key": item.key,
        "Status": _status(item),
        "Due": f"{_time(item.expected_at, zone)} {zone}",
        "Next step": item.active and item.due_at < item.expected_at and _time(item.due_at, zone),
        "Repeats": item.repeats and rhythm_of(item),
        "Until": item.until and _time(item.until, zone),
        "Watches": " ".join(filter(None, [item.event, watch.url, watch.check, watch.argument])),
        "Waits for": " or ".join(watch.words),
        "Next check": item.check_at and _time(item.check_at, zone),
        "Thread": item.thread,
        "Where": told.thread.destination,
        "Link": link,
        "Person": item.person,
        "Agent": item.agent,
        "Cost": f"${cost.dollars:.4f} (tokens: {cost.tokens:,}, turns: {cost.turns})",
        "Note": told.thread.destination == APP and not cost.requests and words.HOSTS_SPEND,
    }


def _lines(event: timeline.Event, told: Story) -> Iterator[str]:
    value = event.value
    match event.kind:
        case "set":
            yield from (f"{asked.person} asked: {_words(asked.text)}" for asked in told.asked)
            yield "set by code" if told.follow_up.set_by == "code" else "set by the agent"
        case "check":
            yield f"{value['times']} × check {value['result']}: {_words(value['text'])}"
        case "heard":
            yield f"the event arrived: {_words(value.found)}"
        case "hold":
            yield f"held: {value.reason}"
        case "approval":
            shown = (
                value.arguments
                if isinstance(value.arguments, Hidden)
                else json.dumps(value.arguments)
            )
            yield f"{value.person or 'the agent'} asked for approval: {value.tool} {_words(shown)}"
            decided = f", decided by {value.decided_by}" if value.decided_by else ""
            result = (
                f": {_words(value.result)}" if value.result is not None and value.started_at else ""
            )
            yield f"request {value.id} {value.status}{decided}{result}"
        case "action":
            yield f"{value.action} by {value.actor}"
        case "turn":
            yield from _turn(value)
        case "end":
            yield f"ended: {_status(told.follow_up)}"
    yield from (f"post {_status(post)}: {_words(post.text)}" for post in event.posts)


def _turn(turn: TurnRecord) -> Iterator[str]:
    if turn.erased_at:
        yield f"turn {turn.outcome}; its text went when someone who shared it was forgotten"
        return
    for call in turn.calls:
        yield f"called {call['name']}{'' if call['ok'] else ' (failed)'}: {_words(call['result'])}"
    yield f"turn {turn.outcome}" + (f": {_words(turn.detail)}" if turn.detail else "")


def _status(row: FollowUp | OutboxPost) -> str:
    return f"{row.status} ({row.reason})" if row.reason else row.status


def _words(text: str, length: int = _LINE_CHARS) -> str:
    return "(hidden)" if isinstance(text, Hidden) else one_line(text, length)


def _time(moment: datetime, zone: tzinfo) -> str:
    return f"{moment.astimezone(zone):{WALL_TIME}}"
