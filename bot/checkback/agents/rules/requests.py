"""Works out what one message asks for."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from checkback.agents.rules.as_typed import COURTESIES, as_typed, tidied
from checkback.agents.rules.change_words import Change, read_cancel, read_move
from checkback.agents.rules.conditions import Condition, has_a_clause, take_condition
from checkback.agents.rules.links import take_link
from checkback.agents.rules.times import unread
from checkback.agents.rules.times.phrases import joined, masked, phrases, without
from checkback.agents.rules.times.subject import split_reminder
from checkback.agents.rules.times.tallies import spread
from checkback.agents.rules.times.timing import Timing, any_case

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
    "unread_condition",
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
    change: Change = field(default_factory=Change)
    urgent: bool = False


_POLITE = any_case(
    r"^(?:(?:<@\w+>|@[\w.-]+|hey|hi|hello|ok(?:ay)?|oh|so|and|also|actually|sorry|no|please|pls"
    r"|kindly|just|checkback|thanks|(?:can|could|would|will) you|i(?:'d like| need| want) you to"
    r"|wait,)[,:!.]? )+"
    rf"|(?<!\bsay),? (?:{COURTESIES})\W*$"
)
_URGENT = any_case(
    r"(?:[,;.:] ?| [-–—(] ?)(?:because |as |since )?i(?:'m| am) on[- ]call(?: tonight)?\W*$"
    r"|,? \(?(?:even (?:(?:at|in the|during the) night|overnight|(?:in|during)(?: my)? quiet hours"
    r"|if i(?:'m| am) asleep)|day or night)\W*$"
    r"|^(?:urgent|i(?:'m| am) on[- ]call(?: tonight)?)[,;.:!]+ (?:so )?"
)
_THE_MOMENT = any_case(r"\b(me|us|know) (?:the (?:moment|instant|second|minute)|immediately when) ")
_NEXT_REQUEST = any_case(r"(?:[,.;]? (?:and also|and|also)|[.;]) (?=remind me\b)")
_INSTEAD = any_case(r"(?:[,.;]? and|[,.;])(?: just)? (?=remind me|tell me|check |watch )")
_THANKS = any_case(r"(?:thanks?(?: you| a lot)?|thx|ty|cheers|great|perfect|cool|ok(?:ay)?|👍)\W*")
_HELP = any_case(
    r"(?:|hi|hello|hey|help(?: me)?|what can you do|who are you|what are you|how do you work)\W*"
)
_LIST = any_case(
    r"(?:(?:list|show)(?: me)?(?: all)?(?: my| the| your)? |(?:what|which|any|do i have)\b.{0,20})"
    r"(?:reminders|follow[- ]?ups|watches|pending|scheduled|watching)(?: \w+){0,4}\W*"
)
_REMIND = any_case(
    r"\b(?:remind (?:me|us)|remind(?= \S)|(?:set|create|add|make|schedule|send|give)(?: up| me)?"
    r" (?:an? )?(?:reminder|timer|alarm)|^reminder|i need a reminder|(?:don't|do not) let me forget"
    r"|(?:nudge|poke|ping|message|wake) (?:me|us)(?: up)?(?!.*\b(?:when|if|once)\b)"
    r"|^tell me(?=.*\bto\b)(?!.*\b(?:when|if|once|what|whether)\b))\b"
)
_CHECK = any_case(
    r"\b(?:(?:re-?)?check(?:ing)?(?: back| in| up)?(?: on| with me)?(?: about)?|ping(?= it\b)"
    r"|(?:take|have) (?:a|another) look(?: at)?|look(?: again)?(?: at| into)?"
    r"|fetch|poll|visit|watch|monitor|revisit|try(?= it| again)"
    r"|keep an eye on|(?:follow up|come back|circle back|get back)(?: to me| with me)?(?: on| to)?"
    r"|see(?= if| whether)|wait(?= until| till| for)|what(?= does it say|'s on it)"
    r"|(?:tell|ping|notify|alert|message) (?:me|us)|let (?:me|us) know"
    r"|remind (?:me|us)(?= (?:when|once|if|as soon as) (?!i\b)))\b"
)
_REMIND_WHEN = any_case(r"remind (?:me|us) (?:when|once(?! an? | per | every )|as soon as) ")
_HAS_A_SUBJECT = any_case(r"\bremind (?:me|us)\b.* (?:to|about|that) \S")
_WANTS_NEWS = any_case(r"\b(?:tell|let|ping|notify|alert|message) (?:me|us)(?: know)? if\b")
# After a colon or a dash, every word is the subject's.
_BEFORE_THE_SUBJECT = any_case(
    r"^(?:[\s,]|\.(?!\w)|(?:for|again|please|here|on|at|by)\b(?!-))*(?:[:–—-][\s,:–—-]*)?"
    r"(?:(?:to|that|about|of)(?: |[.…?!]*$))?"
)
_FULL_STOP = any_case(r"(?<=[^\s.])[.,!?]+$|(?<=[^\s.]) [!?]+$|[ ,]+$|^[ ,.!?]+$")
_ASKS = any_case(r"(?:what|how|about)\b|$")
_WATCH = any_case(r"\b(?:watch|monitor|keep an eye on|for changes)\b")
_REPORT = any_case(r"(?:[,;.]|\b(?:and|then|tell me|let me know|report back)\b).*")


def understand(typed: str, now: datetime) -> list[Request]:
    """One request, or several if the message joins reminders that each have their own time."""
    if len(typed) > LONGEST:
        return [Request("too_long")]
    typed = typed.replace("\0", "")
    text = tidied(typed)
    text, urgent = _URGENT.subn("", text)
    return [replace(each, urgent=bool(urgent)) for each in _requests(text, typed, now)]


def _requests(text: str, typed: str, now: datetime) -> list[Request]:
    requests = [_request(part, now) for part in _parts(text, now)]
    if requests[0].kind == "cancel" and (joint := _INSTEAD.search(text)):
        new = understand(text[joint.end() :], now)
        return _instead(_request(text[: joint.start()], now), [_in_full(r, typed) for r in new])
    timed = all(each.timing.has_start or each.timing.repeats for each in requests)
    if len(requests) > 1 and not timed:
        requests = [_request(text, now)]
    return [one for each in requests for one in at_each(_in_full(each, typed), spread(each.timing))]


def at_each(request: Request, timings: list[Timing]) -> list[Request]:
    if request.kind == "move" and len(timings) > 1:
        fault = "I can move it to only one time. Ask for the others separately."
        timings = [replace(request.timing, fault=fault)]
    return [replace(request, timing=timing) for timing in timings]


def _in_full(request: Request, typed: str) -> Request:
    if request.kind != "remind":
        return request
    return replace(request, subject=as_typed(request.subject, typed))


def _instead(cancel: Request, new: list[Request]) -> list[Request]:
    """A new time alone is a move: "never mind, remind me on Friday"."""
    if new[0].kind == "remind" and not new[0].subject:
        return [Request("move", cancel.subject, new[0].timing)]
    return [cancel, *new]


def _parts(text: str, now: datetime) -> list[str]:
    """A second reminder may leave out its verb: "… and in 30 minutes to take it out"."""
    for phrase in reversed(phrases(text, now)):
        joint = re.search(r"(?i),? (?:and(?: then| also)?|then) $", text[: phrase.start])
        goes_on = re.match(r"(?i) (?:to|about|that) ", text[phrase.stop :])
        # A day alone or an hour alone may lean on the first: "tomorrow at 9 … and at 5pm to …".
        timing = phrase.timing
        whole = timing.delay or (timing.has_clock and (timing.days or timing.repeats))
        if joint and goes_on and whole and _HAS_A_SUBJECT.search(text, 0, joint.start()):
            text = f"{text[: joint.start()]} and remind me {text[phrase.start :]}"
    return _NEXT_REQUEST.split(text)


def _request(text: str, now: datetime) -> Request:
    text = _POLITE.sub("", text)
    plain: tuple[tuple[Kind, re.Pattern[str]], ...]
    plain = (("thanks", _THANKS), ("help", _HELP), ("list", _LIST))
    for kind, pattern in plain:
        if pattern.fullmatch(text):
            return Request(kind)
    if cancel := read_cancel(text):
        return Request("cancel", cancel[0], change=cancel[1])
    remind, check = _REMIND.search(text), _CHECK.search(text)
    if not (remind and remind.start() == 0) and (move := read_move(text, now)):
        return Request("move", move[0], move[1], change=move[2])
    looks_first = check is not None and remind is not None and check.start() <= remind.start()
    if remind and not (looks_first and (take_link(text)[0] or _REMIND_WHEN.match(text))):
        return _reminder(text, remind, now)
    return _check(text, now)


def _reminder(text: str, verb: re.Match[str], now: datetime) -> Request:
    timing, before, after = split_reminder(text, verb, now)
    subject = _BEFORE_THE_SUBJECT.sub("", after)
    if verb[0].lower() == "remind":  # Someone else is to be reminded.
        subject = re.sub(r" (?:to|that|about) ", ": ", subject, count=1)
    subject = _FULL_STOP.sub("", subject).strip()
    if verb[0].lower().endswith(("reminder", "timer", "alarm")) and timing.has_start:
        subject = subject.removesuffix(" for") if f"{subject} " in text else subject
    if subject.lower() in ("", "it", "this", "that"):
        subject = re.sub(r"(?i)^[ ,]*(?:(?:and|then|please)\b[ ,]*)*", "", before).strip(" ,.;")
    return Request("remind", subject, timing)


def _timing_of_a_check(text: str, now: datetime) -> tuple[Timing, str]:
    found = phrases(text, now)
    timing, left = joined(found), masked(text, found)
    # What follows "until" or "if" is the condition's to read.
    plain = take_condition(left)[1]
    words = (
        unread.beside(plain, [phrase for phrase in found if phrase.stop <= len(plain)])
        or unread.anywhere(left)
        or unread.at_the_end(_REPORT.sub("", plain))
        or unread.limit_on_a_repeat(plain)
    )
    if words and not timing.fault:
        timing = replace(timing, fault=unread.as_fault(words))
    return timing, without(text, found)


def _check(text: str, now: datetime) -> Request:
    url, rest = take_link(_THE_MOMENT.sub(r"\1 when ", text))
    if url and take_link(rest)[0] not in (None, url):
        return Request("several_links")
    timing, rest = _timing_of_a_check(rest, now)
    verb = _CHECK.search(rest)
    if verb is None:
        if url and rest.strip(" .?") == "it" and timing.given:
            return Request("check", timing=timing, url=url)
        return Request("link", url=url) if url else Request("unknown", timing=timing)
    condition, before = take_condition(rest)
    if _has_an_unread_condition(masked(rest), condition, bool(url or timing.given)):
        return Request("unread_condition")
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
    wants_news = condition and condition.words and not timing.has_start and _WANTS_NEWS.search(rest)
    if condition and (timing.repeats or wants_news) and "still" not in rest.lower():
        condition = replace(condition, awaited=True)
    return Request("check", subject, timing, url, condition)


def _has_an_unread_condition(text: str, read: Condition | None, is_a_request: bool) -> bool:
    if re.search(r"(?i)\b(?:unless|as long as|provided|otherwise|(?:but|and|or) if)\b", text):
        return True
    if read is None:
        return is_a_request and has_a_clause(text)
    joins_another = r"(?i)\b(?:but|and (?:the|it|its|there|then(?! tell| let| stop)))\b"
    return bool(re.search(joins_another, text[len(take_condition(text)[1]) :]))
