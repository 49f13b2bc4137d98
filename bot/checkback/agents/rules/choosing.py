"""Finds the follow-ups that a person means, or asks which."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from itertools import takewhile

from checkback.agents.rules.change_words import WHICH
from checkback.agents.rules.dialogue import WELCOME, exchanges, is_a_question, requests_in
from checkback.agents.rules.follow_up_tools import FollowUpTools, Refused
from checkback.agents.rules.instructions import NO_SUBJECT, REMINDER, title
from checkback.agents.rules.links import take_link
from checkback.agents.rules.requests import Request
from checkback.agents.rules.times.phrases import split
from checkback.agents.rules.times.timing import Timing, Unclear
from checkback.core.turn import Line
from checkback.times import WALL_TIME
from checkback_channels.markdown import protect_words
from checkback_scheduler import FollowUp

MOVED = "Moved: "
_NOTHING = "Nothing is scheduled in this thread."
_JUST_NOW = timedelta(hours=1)
_CONFIRMS = re.compile(r"I'll (?:remind|check|watch)|can only remind")
_POINTS_AT_NOTHING = re.compile(
    r"\b(?:it|that|this|these|those|the|my|me|a|to|for|by|of|on|at|about|one|any ?more|now|all"
    r"|both|them|back|every\w*|please|then|remind\w*|check\w*|watch\w*|follow[- ]?ups?)\b"
)
# After a comma comes a reason, not a name: "never mind, I did it myself".
_BEFORE_A_REASON = ",.!-—"
_KEEPS_IT = re.compile(r"\b(?:keep|leave)\b", re.IGNORECASE)
# Unlike "it" and "that reminder", these do not point at the latest one.
_AS_IF_THE_ONLY_ONE = re.compile(r"(?:about )?(?:my|the|an?)\b", re.IGNORECASE)
_LATEST = re.compile(r"\b(?:last|latest)\b")
_SEVERAL = re.compile(
    r"\b(?:all|both|everything|them|reminders|checks|watches|follow[- ]?ups)\b", re.IGNORECASE
)
_KINDS: dict[str, Callable[[FollowUp], bool]] = {
    "remind": lambda each: each.post_as_is,
    "watch": lambda each: not each.post_as_is,
    "check": lambda each: not each.post_as_is,
}


def due(follow_up: FollowUp, now: datetime) -> datetime:
    return follow_up.expected_at.astimezone(now.tzinfo)


def name(follow_up: FollowUp) -> str:
    return protect_words(title(follow_up.instruction))


def listing(tools: FollowUpTools, follow_ups: Sequence[FollowUp] | None = None) -> str:
    now = tools.turn.now
    if follow_ups is None:
        follow_ups = sorted(tools.pending, key=lambda each: due(each, now))
    rows = [f"- `{each.id}`, {due(each, now):%a {WALL_TIME}}: {name(each)}" for each in follow_ups]
    return "\n".join(rows) or _NOTHING


def naming_words(subject: str) -> list[str]:
    if subject.startswith(tuple(_BEFORE_A_REASON)):
        return []
    return re.findall(r"\w+", _POINTS_AT_NOTHING.sub("", _LATEST.sub("", subject.lower())))


def meant(
    tools: FollowUpTools, request: Request, earlier: Sequence[Line], person: str | None
) -> list[FollowUp]:
    """Words reach anyone's follow-up, as `cancel ID` does. "It" reaches only the person's own."""
    if not tools.pending:
        raise Refused(_NOTHING)
    subject, now = request.subject, tools.turn.now
    if picked := [each for each in tools.pending if each.id in request.change.ids]:
        return picked
    own = [each for each in tools.pending if each.person == person]
    several = subject[:1].isalnum() and bool(_SEVERAL.search(subject))
    if naming_words(subject):
        named = _named(tools.pending, subject, now)
        found = [each for each in named if each in own] or named
    elif _it_has_ended(tools.pending, earlier) and not (several or _LATEST.search(subject.lower())):
        found = _of_the_kind(own, subject) if _AS_IF_THE_ONLY_ONE.match(subject) else []
    elif request.change.undo and not several:
        found = _just_set(own, earlier, person, now) or _just_posted(own, earlier)
        several = True
    else:
        found = _of_the_kind(own, subject)
        if _LATEST.search(subject.lower()):
            found = found[-1:]
        elif not several and len(found) > 1 and not _AS_IF_THE_ONLY_ONE.match(subject):
            found = _in_view(found, earlier, person, now) or found
    if _reason_disagrees(subject, found, tools.pending):
        found = []
    if len(found) == 1 or (found and several):
        return found
    raise which(tools, request, found or tools.pending)


def which(tools: FollowUpTools, request: Request, among: Sequence[FollowUp]) -> Unclear:
    return Unclear(
        f"I changed nothing yet. {WHICH} Name the one to {request.kind}.\n{listing(tools, among)}"
    )


def _reason_disagrees(subject: str, found: list[FollowUp], pending: list[FollowUp]) -> bool:
    """As "never mind, I paid the rent" does, if the rent is not what was just set."""
    if naming_words(subject):
        return False
    words = [word for word in naming_words(subject.lstrip(_BEFORE_A_REASON)) if len(word) > 2]
    mentioned = (_having(pending, [word]) for word in words)
    return bool(_KEEPS_IT.search(subject)) or any(
        those and not any(each in found for each in those) for those in mentioned
    )


def _having(pending: list[FollowUp], words: list[str]) -> list[FollowUp]:
    patterns = [re.compile(rf"\b{re.escape(word)}(?:s|ing|ed)?\b", re.I) for word in words]
    return [f for f in pending if all(p.search(f"{f.id} {f.instruction}") for p in patterns)]


def _named(pending: list[FollowUp], subject: str, now: datetime) -> list[FollowUp]:
    """By its words or, failing that, by its time: "the 5pm reminder"."""
    if by_words := _having(pending, naming_words(subject)):
        return _of_the_kind(by_words, subject) or by_words
    timing, rest = split(re.sub(r"(?i)\b(?:the|my) |'s\b", "", subject), now)
    if not (timing.days or timing.clocks):
        return []
    # "Cancel tomorrow's" does not mean a repeat's every run.
    at_that_time = (f for f in _having(pending, naming_words(rest)) if _is_at(due(f, now), timing))
    return [each for each in at_that_time if not (each.repeats and timing.days)]


def _is_at(moment: datetime, timing: Timing) -> bool:
    clock = moment.time().replace(second=0, microsecond=0)
    return moment.date() in (timing.days or [moment.date()]) and clock in (timing.clocks or [clock])


def _of_the_kind(follow_ups: list[FollowUp], subject: str) -> list[FollowUp]:
    fits = next((test for word, test in _KINDS.items() if word in subject.lower()), None)
    return list(filter(fits, follow_ups))


def _just_set(
    own: list[FollowUp], earlier: Sequence[Line], person: str | None, now: datetime
) -> list[FollowUp]:
    """By the person's last message, if that was a moment ago."""
    line, reply = next(exchanges(person, earlier), (None, ""))
    if line is None or now - line.at > _JUST_NOW:
        return []
    said = [each for each in reply.split("\n") if _CONFIRMS.search(each)]
    return _confirmed(own, line, _once_for_each(said, line, earlier, now))


def _once_for_each(
    said: list[str], asked: Line, earlier: Sequence[Line], now: datetime
) -> list[str]:
    """One sentence confirms both repeats of "twice a day"."""
    before = list(takewhile(lambda line: line is not asked, earlier))
    requests = requests_in(asked, before, asked.at.astimezone(now.tzinfo))
    count = sum(each.kind in ("remind", "check") for each in requests)
    return said * max(count, 1) if len(said) == 1 else said


def _last_post(earlier: Sequence[Line]) -> str:
    """Empty if someone has written since."""
    last = next((line for line in reversed(earlier) if line.source in ("agent", "person")), None)
    return last.text if last and last.source == "agent" else ""


def _just_posted(own: list[FollowUp], earlier: Sequence[Line]) -> list[FollowUp]:
    post = _last_post(earlier)
    return [each for each in own if each.post_as_is and post.startswith(each.instruction)]


def _it_has_ended(pending: list[FollowUp], earlier: Sequence[Line]) -> bool:
    """Just after a one-off is posted, "it" is that one, and no other."""
    return _last_post(earlier).startswith(REMINDER) and not _just_posted(pending, earlier)


def _in_view(
    own: list[FollowUp], earlier: Sequence[Line], person: str | None, now: datetime
) -> list[FollowUp]:
    """What "it" stands for: the one just posted, set or moved. Questions since don't count."""
    if posted := _just_posted(own, earlier):
        return posted
    for line, reply in exchanges(person, earlier):
        said = [each for each in reply.split("\n") if _CONFIRMS.search(each) or MOVED in each]
        if said or not (is_a_question(reply) or reply == WELCOME):
            return _confirmed(own, line, _once_for_each(said, line, earlier, now))
    return []


def _confirmed(own: list[FollowUp], asked: Line, sentences: list[str]) -> list[FollowUp]:
    found: list[FollowUp] = []
    for sentence in sentences:
        fitting = (
            each
            for each in reversed(own)
            if each.created_at >= asked.at and each not in found and _is_in(sentence, each)
        )
        found += list(fitting)[:1]
    return found


def _is_in(sentence: str, follow_up: FollowUp) -> bool:
    return _gist(follow_up).replace("`", "") in sentence.replace("`", "")


def _gist(follow_up: FollowUp) -> str:
    """Words that its confirmation has."""
    if follow_up.instruction == REMINDER + NO_SUBJECT:
        return "you."
    if follow_up.post_as_is:
        return f": {title(follow_up.instruction).removeprefix(REMINDER)[:60]}"
    return (
        take_link(follow_up.instruction)[0]
        or title(follow_up.instruction).removeprefix("Check ")[:60]
    )
