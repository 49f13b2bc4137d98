"""A bounded digest of tool calls: what a turn keeps of its own, and gets of earlier ones."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from checkback.core.tool import REQUEST_APPROVAL, SCHEDULING_NAMES, WAITING_FOR_APPROVAL
from checkback.core.turn import ToolCall
from checkback.text import one_line, shorten
from checkback.times import short_local
from checkback_scheduler import Json, TranscriptEntry, storable

MAX_CHARS = 6_000
_CHARS_A_TURN = 4_000
_CHARS_A_RESULT = 2_000
_CALLS_A_TURN = 8
_ANSWERS_A_CALL = 3
_ARGUMENT_CHARS = 200
# The briefing lists what these have left pending.
_NOT_FINDINGS = (*SCHEDULING_NAMES, REQUEST_APPROVAL)
_TROUBLE = re.compile(r"error|fail|exception|fatal|panic|denied|timed? ?out", re.IGNORECASE)


def kept(calls: Iterable[ToolCall], people_only: Collection[str]) -> list[Json] | None:
    """For the `calls` of the turn's entry. A call that was made twice keeps its later result."""
    latest: dict[tuple[str, str], ToolCall] = {}
    for call in calls:
        if call.name not in _NOT_FINDINGS and WAITING_FOR_APPROVAL not in call.result[:40]:
            spelt = json.dumps(call.arguments, ensure_ascii=False, default=str)
            latest.pop((call.name, spelt), None)
            latest[call.name, spelt] = call
    chosen = list(latest.items())[-_CALLS_A_TURN:]
    room = _share([len(call.result) for _, call in chosen])
    return [
        {
            "name": one_line(call.name),
            "arguments": storable(shorten(spelt, _ARGUMENT_CHARS)),
            "result": storable(_gist(call.result if call.ok else f"Error: {call.result}", room)),
            "people_only": call.name in people_only,
        }
        for (_, spelt), call in chosen
    ] or None


def recalled(
    entries: Sequence[TranscriptEntry],
    withheld: Collection[str] | None,
    now: datetime,
    zone: ZoneInfo,
) -> list[str]:
    """The latest that fit, oldest first. `withheld` names an unprompted turn's people-only tools.

    A call is listed with its last few different answers, so that checking does not grow this.
    """
    lines: dict[tuple[str, str, str], str] = {}
    room = MAX_CHARS
    for entry in reversed(entries):
        for call in reversed(entry.calls or ()):
            key = name, arguments, result = call["name"], call["arguments"], call["result"]
            is_private = withheld is not None and (call["people_only"] or name in withheld)
            answers = sum(other[:2] == key[:2] for other in lines)
            if is_private or key in lines or answers >= _ANSWERS_A_CALL:
                continue
            line = f"{short_local(entry.created_at, now, zone)}, {name} {arguments} gave: {result}"
            if (room := room - len(line)) < 0:
                return list(reversed(lines.values()))
            lines[key] = line
    return list(reversed(lines.values()))


def _share(lengths: list[int]) -> int:
    """The room for each result. Short ones leave theirs to the long."""
    left = _CHARS_A_TURN
    for place, length in enumerate(sorted(lengths)):
        if length > (fair := left // (len(lengths) - place)):
            return min(fair, _CHARS_A_RESULT)
        left -= length
    return _CHARS_A_RESULT


def _gist(result: str, room: int) -> str:
    """Its start and its end, and from between them the lines that speak of trouble."""
    if len(result) <= room:
        return result
    third = room // 3
    between = result[third:-third].splitlines()
    found = ((line, _TROUBLE.search(line)) for line in between)
    around = (line[max(at.start() - 80, 0) : at.end() + 160] for line, at in found if at)
    trouble = shorten("\n".join(dict.fromkeys(around)), third)
    edge = (room - len(trouble)) // 2 - 3
    return "\n…\n".join(filter(None, [result[:edge], trouble, result[-edge:]]))
