"""Block Kit pieces shared by posts, App Home and the slash command."""

import json
import re
from datetime import UTC
from typing import Any

from checkback_channels.markdown import protect_words
from checkback_channels.posts import TWO_LINES_ON_A_PHONE, FollowUpCard
from checkback_channels.slack.ids import DM_DESTINATION, Place
from checkback_channels.slack.mentions import escape
from checkback_channels.slack.plain_text import clip
from checkback_channels.values import Json

PREFIX = "checkback_"
"""Starts every action and block id, which keeps them apart from a host app's."""
ACTIVE = ("pending", "running", "held")
SNOOZE_MINUTES = 60

_UNTIL_THEN = "until then, "
_DATE = re.compile(r"<!date[^>]*>")
_LONGEST_USUAL_DATE = "Tomorrow at 12:00 PM"
_FEWEST_LETTERS = 16

_STATUS = {
    "running": "Running now",
    "held": "On hold",
    "done": "Done",
    "cancelled": "Cancelled",
    "blocked": "Blocked",
    "failed": "Failed",
}


def mrkdwn(text: str) -> Json:
    # Without `verbatim`, Slack turns a bare @here into a ping.
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def label(text: str) -> Json:
    return {"type": "plain_text", "text": clip(text, 75)}


def section(text: str, accessory: Json | None = None) -> Json:
    block = {"type": "section", "text": mrkdwn(text)}
    return {**block, "accessory": accessory} if accessory else block


def note(text: str, name: str | None = None) -> Json:
    block = {"type": "context", "elements": [mrkdwn(text)]}
    return {**block, "block_id": PREFIX + name} if name else block


def row(name: str, *elements: Json) -> Json:
    return {"type": "actions", "block_id": PREFIX + name, "elements": list(elements)}


def button(text: str, action: str, **value: Any) -> Json:
    return {
        "type": "button",
        "text": label(text),
        "action_id": PREFIX + action,
        "value": json.dumps(value, separators=(",", ":")),
    }


def when(card: FollowUpCard) -> str:
    """The follow-up's state, with its time in each viewer's own zone."""
    if card.status not in ("pending", "held"):
        return _STATUS.get(card.status, card.status)
    due, timing = _date(card, card.summary), escape(clip(card.timing, 150))
    if card.watching and timing.startswith(_UNTIL_THEN):
        # Its summary would say the condition a second time, and be cut off before the date.
        deadline = _date(card, f"{card.due_at.astimezone(UTC):%a %Y-%m-%d %H:%M} UTC")
        due, timing = f"{timing.removeprefix(_UNTIL_THEN)} until {deadline}", ""
    parts = [_STATUS.get(card.status), due, ", ".join(filter(None, [timing, card.condition]))]
    return " · ".join(part for part in parts if part)


def _date(card: FollowUpCard, fallback: str) -> str:
    fallback = escape(clip(fallback, 100)).replace("|", "/").replace("^", "")
    return f"<!date^{int(card.due_at.timestamp())}^{{date_short_pretty}} at {{time}}|{fallback}>"


def gist(card: FollowUpCard, most: int = 120) -> str:
    return escape(protect_words(clip(" ".join(card.instruction.split()), most)))


def link_to(thread: str) -> str:
    """To end a line with. Empty if the thread is not in Slack."""
    try:
        return f" · <{Place.parse(thread).link}|Open thread>"
    except LookupError:
        return ""


def listed(card: FollowUpCard) -> str:
    """A follow-up away from its thread."""
    return f"{gist(card)}\n{when(card)} · `{card.id}`{link_to(card.thread)}"


def confirmation(card: FollowUpCard, edition: str, named: bool = True) -> list[Json]:
    """Clicks on one edition of the buttons count as one click.

    It need not be `named` by its words if it stands alone, under the reply that says them.
    """
    line = note(f":alarm_clock: {_in_two_lines(card, named)}", f"when:{card.id}")
    if card.status not in ACTIVE or (card.status == "running" and not card.timing):
        return [line]
    value = {"id": card.id, "thread": card.thread, "edition": edition}
    buttons = [
        *(button(offer.title(), offer, **value) for offer in card.offers),
        button("Cancel", "cancel", **value),
    ]
    moves = [
        button("Snooze 1 hour", "snooze", **value),
        {**button("Run now", "run_now", **value), **(_ending_a_watch() if card.watching else {})},
    ]
    return [line, row(f"buttons:{card.id}", *buttons, *([] if "adopt" in card.offers else moves))]


def _in_two_lines(card: FollowUpCard, named: bool) -> str:
    """Where room is short the id gives way, since `list` has it and the buttons need none."""
    parts = [when(card)]
    if named:
        parts.append(gist(card, max(min(_room_after(parts), 40), _FEWEST_LETTERS)))
    if _room_after(parts) >= len(card.id):
        parts.append(f"`{card.id}`")
    return " · ".join(parts)


def _room_after(parts: list[str]) -> int:
    shown = _DATE.sub(_LONGEST_USUAL_DATE, " · ".join([*parts, ""])).replace("`", "")
    return TWO_LINES_ON_A_PHONE - len(f"⏰ {shown}")


def _ending_a_watch() -> Json:
    warning = (
        "Run now takes one last look and reports what it finds. The watch then ends, even if "
        "what it waits for has not happened."
    )
    dialog = {
        "title": label("End this watch?"),
        "text": {"type": "plain_text", "text": warning},
        "confirm": label("Report and end it"),
        "deny": label("Keep watching"),
    }
    return {"confirm": dialog}


def destination(name: str) -> str:
    if name == DM_DESTINATION:
        return "Direct messages"
    channel = name.removeprefix("slack:")
    is_channel = channel != name and channel.isalnum() and channel.isupper()
    return f"<#{channel}>" if is_channel else f"`{escape(clip(name, 80))}`"


def outcome(text: str) -> str:
    """The bot's answer to a control, with the channels in it shown by name."""
    return re.sub(r"\bslack:([CG][A-Z0-9]+)(?![\w:*])", r"<#\1>", escape(clip(text, 500)))
