"""Recognising a command. Only a whole message is one: "stop the deploy" is for the agent."""

import re
from dataclasses import dataclass

from checkback.times import parse_duration

_ID = r"(?: (?P<id>f\d[a-z0-9]{2,12}))?"
_DURATION = r"(?:(?: for| by)? (?P<argument>[\dp].*))?"
_FORMS = {
    "list": "list",
    "cancel": rf"cancel(?: (?P<argument>all)|{_ID})",
    "snooze": rf"snooze{_ID}{_DURATION}",
    "run_now": rf"run now{_ID}",
    "renew": rf"renew{_ID}",
    "pause": rf"pause{_DURATION}",
    "resume": "resume",
    "stop": "stop",
    "quiet": r"quiet(?: hours)?(?: (?P<argument>off|\d[\d: ]*(?:-|–|—|to)[\d: ]+))?",
    "timezone": r"time ?zone(?: (?P<argument>\S+))?",
    "help": "help",
}
_LONGEST = 120
# Marks around the words, and Markdown's within them. Those inside a time or a zone stay.
_STRAY = re.compile(r"^[\W_]+|[\W_]+$|[`*,!?\"“”]|[:.;](?=\s)")


@dataclass(frozen=True)
class Command:
    """A command as it was typed: its name, a follow-up's id, and the rest."""

    name: str
    id: str | None = None
    argument: str | None = None


def parse_command(text: str) -> Command | None:
    if len(text) > _LONGEST:
        return None
    words = " ".join(_STRAY.sub(" ", text.lower()).split())
    for name, form in _FORMS.items():
        if found := re.fullmatch(form, words):
            command = Command(name, **found.groupdict())
            takes_duration = name in ("snooze", "pause") and command.argument
            if takes_duration and parse_duration(command.argument or "") is None:
                return None
            return command
    return None
