"""The policy's keys as the fields of a form."""

import re
from dataclasses import dataclass
from typing import Any

from checkback.policy.policy import Policy
from checkback.settings.built_in_channels import (
    EXAMPLE_DESTINATIONS,
    EXAMPLE_PERSON,
    EXAMPLE_SPELLINGS,
)
from checkback.text import either

_EXAMPLE_APPROVERS = f"{EXAMPLE_DESTINATIONS[-1]} = {EXAMPLE_PERSON}, web:ada"
_WORDS = {
    "enabled": (
        "Allow follow-ups",
        "The master switch. While it is off, agents set none, and theirs are held.",
    ),
    "paused": ("Pause everything", "Hold all unprompted work, the application's own included."),
    "allowed_agent_ids": ("Allowed agents", ""),
    "allowed_destinations": (
        "Allowed destinations",
        f"One per line: {either([*EXAMPLE_DESTINATIONS, *EXAMPLE_SPELLINGS])}. A * matches any, "
        "except channels that are shared with another organisation.",
    ),
    "notices": ("Notices", "Tell a thread when its follow-up fails, is delayed or runs out."),
    "allow_external_people": ("People from other organisations", "Answer them in shared channels."),
    "hear_replies": (
        "Hear replies without a mention",
        "For an hour, from the person whom the bot last spoke to in a thread.",
    ),
    "mention_groups": ("Groups that agents may mention", "User groups' ids, one per line."),
    "approvers": (
        "Approvers",
        f"One destination per line, as in {_EXAMPLE_APPROVERS}. Where nobody is named, admins "
        "decide, and the asker unless they are a guest.",
    ),
    "quiet_hours": (
        "Default quiet hours",
        "Such as 22:00-07:00, in each person's own zone. Blank for none. People can set their own.",
    ),
    "quiet_hours_exempt": ("Destinations without quiet hours", "One per line."),
    "max_dollars_per_day": ("Dollars per day", ""),
    "max_tokens_per_day": ("Tokens per day", ""),
    "max_requests_per_day": ("Requests per day", ""),
    "max_unprompted_dollars_per_day": ("Unprompted dollars per day", ""),
    "max_unprompted_tokens_per_day": ("Unprompted tokens per day", ""),
    "max_unprompted_requests_per_day": ("Unprompted requests per day", ""),
    "max_dollars_per_thread": ("Dollars per thread", "Since a person last wrote"),
    "max_tokens_per_thread": ("Tokens per thread", "Since a person last wrote"),
    "max_turns_per_thread": ("Turns per thread", "Since a person last wrote"),
    "max_turns_per_outsider": ("Turns per outsider", "A day, where anyone can write"),
    "max_dollars_per_turn": ("Dollars per turn", ""),
    "max_tokens_per_turn": ("Tokens per turn", ""),
    "max_requests_per_turn": ("Requests per turn", ""),
    "max_active_per_thread": ("Follow-ups per thread", ""),
    "max_active_per_person": ("Follow-ups per person", ""),
    "max_active_per_agent": ("Follow-ups per agent", ""),
    "max_delay_days": ("Longest delay, in days", ""),
    "max_repeat_days": ("Longest repeat, in days", ""),
    "max_messages_per_minute": ("Messages a minute from one person", ""),
    "max_instruction_chars": ("Characters in an instruction", ""),
    "max_key_chars": ("Characters in a key", ""),
}
_KINDS: dict[Any, str] = {bool: "switch", int: "count", float: "amount"}


@dataclass(frozen=True)
class Field:
    """One key of the policy: its words, and its value as a form's text and back."""

    name: str
    label: str
    hint: str
    kind: str

    def write(self, value: Any) -> str:
        if self.kind == "switch":
            return "on" if value else ""
        if self.kind == "lines":
            return "\n".join(value)
        if self.kind == "table":
            return "\n".join(f"{place} = {', '.join(people)}" for place, people in value.items())
        return "" if value is None else str(value).removesuffix(".0")

    def read(self, text: str) -> Any:
        """The policy checks the value. Raises ValueError if a number is none."""
        if self.kind == "switch":
            return bool(text)
        if self.kind == "lines":
            return list(dict.fromkeys(re.findall(r"[^\s,]+", text)))
        if self.kind == "table":
            return _read_table(self.name, text)
        if self.kind == "text":
            return text or None
        try:
            return int(text) if self.kind == "count" else float(text)
        except ValueError:
            wanted = "a whole number" if self.kind == "count" else "a number"
            raise ValueError(f"{self.name}: give {wanted}.") from None


def _read_table(name: str, text: str) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for line in filter(str.strip, text.splitlines()):
        place, equals, people = line.partition("=")
        if not (equals and place.strip()):
            raise ValueError(f"{name}: write each line as {_EXAMPLE_APPROVERS}")
        table.setdefault(place.strip(), []).extend(re.findall(r"[^\s,]+", people))
    return table


def _field(name: str) -> Field:
    """A key that has no words here yet can be edited all the same."""
    label, hint = _WORDS.get(name, (name.replace("_", " ").capitalize(), ""))
    annotation = Policy.model_fields[name].annotation
    is_list = isinstance(Policy.model_fields[name].default, list)
    if isinstance(Policy.model_fields[name].default, dict):
        return Field(name, label, hint, "table")
    return Field(name, label, hint, "lines" if is_list else _KINDS.get(annotation, "text"))


FIELDS = {name: _field(name) for name in [*_WORDS, *Policy.model_fields]}
SPENDING = [name for name in FIELDS if re.search(r"_(dollars|tokens|requests|turns)_", name)]
# The template places these by name. Every other key appears under its limits.
_PLACED = ["enabled", "paused", "allowed_agent_ids", "allowed_destinations", "mention_groups"]
_PLACED += ["notices", "allow_external_people", "quiet_hours", "quiet_hours_exempt", *SPENDING]
_PLACED += ["approvers", "hear_replies"]
LIMITS = [name for name in FIELDS if name not in _PLACED]


def describe_change(name: str, before: Any, after: Any) -> str:
    label = FIELDS[name].label if name in FIELDS else name
    return f"{label}: {_in_words(name, before)} → {_in_words(name, after)}"


def _in_words(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list):
        return ", ".join(value) or ("every agent" if name == "allowed_agent_ids" else "none")
    if isinstance(value, dict):
        return "; ".join(f"{place} = {', '.join(ids)}" for place, ids in value.items()) or "none"
    if isinstance(value, int | float):
        return f"{value:,}".removesuffix(".0")
    return str(value or "none")
