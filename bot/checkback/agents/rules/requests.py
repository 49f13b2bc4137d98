"""Works out what one message asks for."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from checkback.agents.rules.conditions import Condition, take_condition
from checkback.agents.rules.links import take_link, unwrapped
from checkback.agents.rules.times.answers import only_timing
from checkback.agents.rules.times.phrases import split
from checkback.agents.rules.times.timing import Timing

LONGEST = 1800
"""Leaves room, within an instruction's limit, for the words put around the person's."""

Kind = Literal[
    "remind",
    "check",
    "cancel",
    "move",
    "dropped",
    "list",
    "help",
    "thanks",
    "link",
    "several_links",
    "too_long",
    "unknown",
]


@dataclass(frozen=True)
class Request:
    """One message, understood: what to do, about what, and when."""

    kind: Kind
    subject: str = ""
    """What to remind of or to check, or which follow-up to change."""
    timing: Timing = field(default_factory=Timing)
    url: str | None = None
    condition: Condition | None = None
    shift: int = 0
    """Minutes by which to move a follow-up."""


def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(words, re.IGNORECASE)


_POLITE = _pattern(
    r"^(?:(?:<@\w+>|@[\w.-]+|hey|hi|hello|ok(?:ay)?|oh|so|and|also|actually|sorry|no|please|pls"
    r"|kindly|just|checkback|thanks|(?:can|could|would|will) you|i(?:'d like| need| want) you to"
    r"|wait,)[,:!.]? )+|,? (?:please|pls|thanks|thank you|instead)\W*$"
)
_NEXT_REQUEST = _pattern(r"(?:[,.;]? (?:and also|and|also)|[.;]) (?=remind me\b)")
_THANKS = _pattern(r"(?:thanks?(?: you| a lot)?|thx|ty|cheers|great|perfect|cool|ok(?:ay)?|👍)\W*")
_HELP = _pattern(
    r"(?:|hi|hello|hey|help(?: me)?|what can you do|who are you|what are you|how do you work)\W*"
)
_LIST = _pattern(
    r"(?:(?:list|show)(?: me)?(?: all)?(?: my| the| your)? |(?:what|which|any|do i have)\b.{0,20})"
    r"(?:reminders|follow[- ]?ups|watches|pending|scheduled|watching)(?: \w+){0,4}\W*"
)
_CANCEL = _pattern(
    r"(?:never ?mind|nvm|forget(?: about)?|scratch|cancel|call off|no need(?: to)?"
    r"|(?:delete|remove|drop|clear|stop)(?=.*\b(?:remind|check|watch|follow)| (?:it|that)\W*$)"
    r"|(?:don't|do not)(?: bother| worry(?: about)?|(?= remind| check)))(?!\w)(.*)"
)
_MOVE = _pattern(r"(move|reschedule|postpone|push|delay|change|make|snooze|shift|bring)\b(.*)")
_REMIND = _pattern(
    r"\b(?:remind (?:me|us)|remind(?= \S)|(?:set|create|add|make|schedule|send|give)(?: up| me)?"
    r" (?:an? )?(?:reminder|timer|alarm)|^reminder|i need a reminder|(?:don't|do not) let me forget"
    r"|(?:nudge|poke|ping|message|wake) (?:me|us)(?: up)?(?!.*\b(?:when|if|once)\b)"
    r"|^tell me(?=.*\bto\b)(?!.*\b(?:when|if|once|what|whether)\b))\b"
)
_CHECK = _pattern(
    r"\b(?:(?:re-?)?check(?:ing)?(?: back| in| up)?(?: on| with me)?(?: about)?|ping(?= it\b)"
    r"|(?:take|have) (?:a|another) look(?: at)?|look(?: again)?(?: at| into)?"
    r"|fetch|poll|visit|watch|monitor|revisit|try(?= it| again)"
    r"|keep an eye on|(?:follow up|come back|circle back|get back)(?: to me| with me)?(?: on| to)?"
    r"|see(?= if| whether)|wait(?= until| till| for)|what(?= does it say|'s on it)"
    r"|(?:tell|ping|notify|alert|message) (?:me|us)|let (?:me|us) know"
    r"|remind (?:me|us)(?= (?:when|once|if|as soon as) (?!i\b)))\b"
)
_REMIND_WHEN = _pattern(r"remind (?:me|us) (?:when|once(?! an? | per | every )|as soon as) ")
_ASKS = _pattern(r"(?:what|how|about)\b|$")
_WATCH = _pattern(r"\b(?:watch|monitor|keep an eye on|for changes)\b")
_REPORT = _pattern(r"(?:[,;.]|\b(?:and|then|tell me|let me know|report back)\b).*")


def understand(text: str, now: datetime) -> list[Request]:
    """One request, or several if the message joins reminders that each have their own time."""
    if len(text) > LONGEST:
        return [Request("too_long")]
    text = text.translate(str.maketrans("“”‘’", "\"\"''", "\0"))
    text = " ".join(unwrapped(text).split())
    parts = _NEXT_REQUEST.split(text)
    if len(parts) > 1:
        requests = [_request(part, now) for part in parts]
        if all(request.timing.has_start or request.timing.repeats for request in requests):
            return requests
    return [_request(text, now)]


def _request(text: str, now: datetime) -> Request:
    text = _POLITE.sub("", text)
    plain: tuple[tuple[Kind, re.Pattern[str]], ...]
    plain = (("thanks", _THANKS), ("help", _HELP), ("list", _LIST))
    for kind, pattern in plain:
        if pattern.fullmatch(text):
            return Request(kind)
    if cancel := _CANCEL.match(text):
        return Request("cancel", cancel[1].strip())
    remind, check = _REMIND.search(text), _CHECK.search(text)
    if not (remind and remind.start() == 0) and (move := _move(text, now)):
        return move
    looks_first = check is not None and remind is not None and check.start() <= remind.start()
    if remind and not (looks_first and (take_link(text)[0] or _REMIND_WHEN.match(text))):
        return _reminder(text, now)
    return _check(text, now)


def _move(text: str, now: datetime) -> Request | None:
    found = _MOVE.match(text)
    if found is None:
        return None
    words = found[2].rstrip(" .!?")
    earlier = re.search(r"\b(?:earlier|sooner|forward|up)\b", words)
    relative = earlier or re.search(r"\b(?:by|back|later)\b", words)
    words = re.sub(r" (?:earlier|sooner|forward|up|back|later)\b", "", words)
    for gap in list(re.finditer(" ", words))[:12]:
        timing = only_timing(words[gap.end() :], now)
        if timing is None:
            continue
        subject = words[: gap.start()].strip()
        length = timing.delay or timing.span
        if length and (relative or found[1].lower() in ("postpone", "delay", "push")):
            return Request("move", subject, shift=-length if earlier else length)
        return Request("move", subject, timing if timing.repeats else timing.end or timing)
    return Request("move", words.strip()) if re.fullmatch(" it| that", words) else None


def _reminder(text: str, now: datetime) -> Request:
    timing, rest = split(text, now, has_subject=True)
    verb = _REMIND.search(rest)
    before, after = (rest[: verb.start()], rest[verb.end() :]) if verb else ("", rest)
    subject = re.sub(
        r"(?i)^(?:[\s,:-]|(?:for|again|please)\b)*(?:(?:to|that|about|of) )?", "", after
    )
    if verb and verb[0].lower() == "remind":  # Someone else is to be reminded.
        subject = re.sub(r" (?:to|that|about) ", ": ", subject, count=1)
    subject = subject.strip(" ,.!?")
    if subject.lower() in ("", "it", "this", "that"):
        subject = re.sub(r"(?i)^[ ,]*(?:(?:and|then|please)\b[ ,]*)*", "", before).strip(" ,.;")
    return Request("remind", subject, timing)


def _check(text: str, now: datetime) -> Request:
    url, rest = take_link(text)
    if url and take_link(rest)[0] not in (None, url):
        return Request("several_links")
    timing, rest = split(rest, now)
    verb = _CHECK.search(rest)
    if verb is None:
        if url and rest.strip(" .?") == "it" and timing.given:
            return Request("check", timing=timing, url=url)
        return Request("link", url=url) if url else Request("unknown", timing=timing)
    condition, before = take_condition(rest)
    if condition is None and _WATCH.search(rest):
        sought = re.search(r"\bfor (?!(?:any )?changes|me\b)(.+)", rest)
        condition = take_condition(f"until it says {sought[1]}")[0] if sought else Condition()
    subject = _REPORT.sub("", before[verb.end() :])
    subject = re.sub(r"(?i)\b(?:again|(?:right )?now|for me)\b", "", subject).strip(" ?!")
    only_asks = verb[0].lower().startswith(("tell", "let", "look")) and not verb[0].endswith("at")
    if only_asks and not (url or condition or timing.given):  # Tell me a joke.
        return Request("unknown")
    if verb[0].lower().startswith("tell") and not (url or condition or _ASKS.match(subject)):
        return Request("remind", subject.removeprefix("that "), timing)
    if condition and timing.repeats and "still" not in rest.lower():
        condition = replace(condition, awaited=True)
    return Request("check", subject, timing, url, condition)
