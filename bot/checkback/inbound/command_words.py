"""Recognising a command. Only a whole message is one: "stop the deploy" is for the agent."""

import re
from dataclasses import dataclass

from checkback.inbound.pause_words import says_how_long
from checkback.policy.quiet import is_range_of_hours
from checkback.times import parse_span
from checkback.zones import names_a_zone

NO_QUIET_HOURS = ("off", "none", "clear")
AUTOMATIC_ZONE = ("auto", "automatic", "default", "reset", "clear", "off")

_ID = r"(?: (?P<id>f\d[a-z0-9]{2,12}))?"
_YES = r"(?:(?:yes|ok|okay) )?(?:i )?"
_NO = r"(?:no )?(?:i )?"
_REQUEST = r"(?: it| this| that| request)?(?: #?(?P<id>a\d[a-z0-9]{2,12}))?(?: please| thanks)?"
_EITHER_ID = r"(?: (?P<id>[af]\d[a-z0-9]{2,12}))?"
# An agent sees only its own thread, and could only pretend to do these.
_ALL = r"(?: (?P<argument>all)(?: please)?)?"
_PLEASE_ALL = r"(?:please (?=\w+ all))?"
_DURATION = r"(?:(?: for| by)? (?P<argument>[\dp].*))?"
_SET = r"(?:please )?(?:(?:set|change) )?(?:my )?"
_ARGUMENT = r" (?P<argument>.+?)(?: please)?"
_FORMS = {
    "list": rf"{_PLEASE_ALL}list{_ALL}",
    "cancel": rf"cancel(?: (?P<argument>all)|{_EITHER_ID})",
    "snooze": rf"snooze{_ID}{_DURATION}",
    "run_now": rf"run now{_ID}",
    "renew": rf"renew{_ID}",
    "keep": rf"(?:please )?keep{_ID}(?: please)?",
    "adopt": rf"(?:please )?(?:i )?adopt(?: it| this)?{_ID}(?: please)?",
    "pause": rf"(?:please (?=pause .))?pause(?:(?: for| by)?{_ARGUMENT})?",
    "resume": "resume|unpause",
    "stop": rf"{_PLEASE_ALL}stop{_ALL}",
    "quiet": rf"{_SET}quiet(?: hours)?(?:(?: to| are)?{_ARGUMENT})?",
    "timezone": rf"{_SET}time[ -]?zone(?:(?: to| is| =)?{_ARGUMENT})?",
    "approve": rf"{_YES}approve{_REQUEST}",
    "deny": rf"{_NO}deny{_REQUEST}",
    "help": "help",
}
# These may be a decision, or may not. A model that got them could only pretend to take it.
_WHICH = r"(?: (?:#?\d+|#?[af]\d\w*|all|both|them|it|the|first|second|last|one|and|please))*"
_NEARLY = {
    "approve": rf"(?:please )?{_YES}(?:ap+ro+v+ed?|approv){_WHICH}",
    "deny": rf"(?:please )?{_NO}(?:deny|denied|reject(?:ed)?|declined?){_WHICH}",
}
_NOT_AS_A_QUESTION = ("approve", "deny", "keep", "adopt")
_LONGEST = 120
# Marks around the words, and Markdown's within them. Those inside a time or a zone stay.
_STRAY = re.compile(r"^[\W_]+|[\W_]+$|[`*,!?\"“”]|[:.;](?=\s)")


@dataclass(frozen=True)
class Command:
    """A command as it was typed: its name, a follow-up's or a request's id, and the rest."""

    name: str
    id: str | None = None
    argument: str | None = None
    unclear: bool = False
    """It is only nearly a decision, and is answered with the words for one."""


def parse_command(text: str) -> Command | None:
    words, asking = bare_words(text), bool(re.search("[?\uff1f]", text))
    for name, form in _FORMS.items():
        if found := re.fullmatch(form, words):
            if asking and name in _NOT_AS_A_QUESTION:
                return None
            parts = found.groupdict()
            command = Command(name, parts.get("id"), parts.get("argument"))
            return (
                command if not command.argument or _takes(name, command.argument, words) else None
            )
    for name, form in _NEARLY.items():
        if not asking and re.fullmatch(form, words):
            return Command(name, unclear=True)
    return None


def bare_words(text: str) -> str:
    """In lower case and without stray marks. Empty if the text is too long for a command."""
    return " ".join(_STRAY.sub(" ", text.lower()).split()) if len(text) <= _LONGEST else ""


def _takes(name: str, argument: str, words: str) -> bool:
    """Whether the rest is of the command's kind. A wrong value is for the command to refuse."""
    match name:
        case "snooze":
            return parse_span(argument) is not None
        case "pause":
            return says_how_long(argument)
        case "quiet":
            return argument in NO_QUIET_HOURS or is_range_of_hours(argument)
        case "timezone":
            one_word = re.fullmatch(r"time ?zone \S+", words)  # perhaps a misspelt zone
            return bool(one_word) or argument in AUTOMATIC_ZONE or names_a_zone(argument)
    return True
