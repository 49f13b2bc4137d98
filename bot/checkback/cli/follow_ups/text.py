"""Follow-ups as lines for a terminal."""

from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo

from checkback.monitoring.views import View
from checkback.text import one_line
from checkback.times import WALL_TIME

_HIDDEN = "(hidden)"
_HOW_TO_REVEAL = "Private text, as from DMs, is hidden. --reveal shows it, and is logged."
_LINE_CHARS = 300


def table(items: Sequence[View], more: bool, zone: tzinfo) -> Iterator[str]:
    if not items:
        yield "No follow-ups match. --status all includes finished ones."
        return
    rows = [["ID", f"DUE ({zone})", "STATUS", "KIND", "WHERE", "INSTRUCTION"]]
    for item in items:
        due, status = _time(item["due_at"], zone), one_line(_status(item), 40)
        where = item["destination"] or item["thread"]
        rows.append([item["id"], due, status, item["kind"], where, _words(item["instruction"], 60)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
    if more:
        yield f"There are more than these {len(items)}. Raise --limit, or add a filter."
    if any(item["hidden"] for item in items):
        yield _HOW_TO_REVEAL


def story(view: View, zone: tzinfo) -> Iterator[str]:
    for name, value in _facts(view, zone).items():
        if value:
            yield f"{name:<12} {value}"
    if events := sorted(_events(view), key=lambda event: event[0]):
        yield ""
    if view["cost"]["turns"] > len(view["turns"]):
        yield f"Only the latest {len(view['turns'])} turns are shown."
    for at, what in events:
        yield f"{_time(at, zone)}  {what}"
    if view["hidden"]:
        yield from ("", _HOW_TO_REVEAL)


def _facts(view: View, zone: tzinfo) -> dict[str, object]:
    cost, minutes = view["cost"], view["every_minutes"]
    watch = view["watch"] or {}
    watched = [view["event"], *map(watch.get, ("url", "check", "argument"))]
    return {
        "Follow-up": f"{view['id']} ({view['kind']})",
        "Instruction": _words(view["instruction"], 10_000),
        "Key": view["key"],
        "Status": _status(view),
        "Due": f"{_time(view['due_at'], zone)} {zone}",
        "Repeats": f"every {minutes} minutes" if minutes else view["cron"],
        "Until": view["until"] and _time(view["until"], zone),
        "Watches": " ".join(filter(None, watched)),
        "Waits for": " or ".join(watch.get("words") or ()),
        "Next check": view["check_at"] and _time(view["check_at"], zone),
        "Thread": view["thread"],
        "Where": view["destination"],
        "Link": view["link"],
        "Person": view["person"],
        "Agent": view["agent"],
        "Cost": f"${cost['dollars']:.4f} (tokens: {cost['tokens']:,}, turns: {cost['turns']})",
    }


def _events(view: View) -> Iterator[tuple[datetime, str]]:
    for message in view["asked"]:
        yield message["created_at"], f"{message['person']} asked: {_words(message['text'])}"
    yield view["created_at"], "set by code" if view["set_by"] == "code" else "set by the agent"
    for check in view["checks"]:
        yield (
            check["first_at"],
            f"{check['times']} × check {check['result']}: {_words(check['text'])}",
        )
    for hold in view["holds"]:
        yield hold["at"], f"held: {hold['reason']}"
    for turn in view["turns"]:
        at, detail = turn["created_at"], turn["detail"]
        for call in turn["calls"]:
            failed = "" if call["ok"] else " (failed)"
            yield at, f"called {call['name']}{failed}: {_words(call['result'])}"
        yield at, f"turn {turn['outcome']}" + (f": {_words(detail)}" if detail else "")
    for post in view["posts"]:
        yield post["created_at"], f"post {_status(post)}: {_words(post['text'])}"
    for action in view["actions"]:
        yield action["created_at"], f"{action['action']} by {action['actor']}"


def _status(row: View) -> str:
    return f"{row['status']} ({row['reason']})" if row["reason"] else str(row["status"])


def _words(text: str | None, length: int = _LINE_CHARS) -> str:
    return _HIDDEN if text is None else one_line(text, length)


def _time(moment: datetime, zone: tzinfo) -> str:
    return f"{moment.astimezone(zone):{WALL_TIME}}"
