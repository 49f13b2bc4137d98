"""Tells the words of a reminder that say when from the words that say what.

In "I'm off on Friday, remind me at noon to book a table for Monday", the *lead* comes before the
verb, the *head* ("at noon") between the verb and "to", and the *subject* after it. Every word of
the head must be read. The lead and the subject are the person's own, and may mention other times.
"""

import re
from dataclasses import replace
from datetime import datetime

from checkback.agents.rules.times import provisos, unread
from checkback.agents.rules.times.phrases import Phrase, joined, masked, phrases, without
from checkback.agents.rules.times.timing import DAY, ENDS, Timing, any_case

_MARK = any_case(r"\b(?:to|that|about|re)\b|:(?= )|(?<= )[-–—](?= \D)")
_FILLER = any_case(
    r"[\0,.;:!?()]|\b(?:for|again|please|pls|me|us|here|in th(?:is|e) (?:thread|channel)"
    r"|(?:my|local) time|and|then|on|at|by"
    r"|exactly|just|only|once|around|if you (?:can|could)|if possible)\b"
)
# "Remind me tomorrow go to the gym" has no mark of its own.
_STARTS_A_TASK = any_case(
    r"(?:i|we|of|the|my|our|go|talk|speak|write|reply|respond|send|give|take|bring|get|call|buy"
    r"|pay|move|add|drive|head|listen|push|submit|check|ask|tell|book|email|need|time)\b"
)
_STARTS_A_TIME = any_case(r" ?(?:on|in|at|by|next|this|last|every|each|after|before|during|when)\b")
_STARTS_A_TIME_FOR_SURE = any_case(r"(?:on|in|at|by) ")
_COULD_NAME_A_THING = any_case(r"\w+(?: \w+)?(?<![ap]m)")
_ENDS = any_case(ENDS)


def split_reminder(text: str, verb: re.Match[str], now: datetime) -> tuple[Timing, str, str]:
    """The timing, and what is left of the text before and after the verb."""
    found = [p for p in phrases(text, now) if p.stop <= verb.start() or p.start >= verb.end()]
    mark = _MARK.search(masked(text, found), verb.end())
    head_ends = mark.start() if mark else _end_of_first(text, verb.end(), found)
    stray = _stray_words(text, verb, head_ends, found) if mark else ""
    if mark and _STARTS_A_TASK.match(stray) and not unread.has_a_time_word(stray):
        if not any(p.timing.offset and p.start < head_ends for p in found):
            head_ends, mark = _end_of_first(text, verb.end(), found), None
        stray = ""
    lead = [p for p in found if p.stop <= verb.start()]
    head = [p for p in found if verb.end() <= p.start < head_ends]
    task = mark.end() if mark else head_ends
    inside = [p for p in found if p.start >= head_ends and not _names_a_thing(text, p)]
    inside = [p for p in inside if not _belongs_to_the_task(text[task : p.start], text, p, verb)]
    own = [*_from_lead(text, verb.start(), lead, head or inside), *head]
    is_task = not mark or mark[0].lower() == "to"
    taken, doubted = _from_subject(text, own, inside, is_task)
    read = own + taken
    timing, left = joined(read), masked(text, read)
    proviso = provisos.condition(left)
    if not timing.fault:
        # After the head comes its mark, so it has no neighbours to doubt.
        exposed = [p for p in read if not (mark and p in head)]
        # A condition can be waived, so the words around it still have to be read.
        rest = left.replace(proviso, " " * len(proviso), 1)
        subject = rest[task:].rstrip()
        words = (
            _without_a_condition(stray)
            or (text[doubted.start : doubted.stop] if doubted else "")
            or unread.beside(rest, exposed)
            or _unread_in_subject(subject, timing, has_mark=bool(mark), has_own=bool(own))
            or unread.anywhere(rest[: verb.start()])
            or unread.anywhere(rest[verb.end() :])
        )
        if words:
            timing = replace(timing, fault=unread.as_fault(words))
        elif timing.given:
            proviso = proviso or (provisos.event(subject) if is_task else "")
            timing = _with_any_day(timing, left[: verb.start()], subject if is_task else "")
    before = without(text[: verb.start()], [p for p in read if p in lead])
    after = without(text, [p for p in read if p not in lead])[verb.end() :]
    if stray and mark:  # They are no part of the subject, unless they are its condition.
        after = without(text, taken)[mark.start() :] + (f" {proviso}" * (proviso in stray))
    return replace(timing, proviso=proviso or None), before, after


def _without_a_condition(stray: str) -> str:
    condition = provisos.condition(stray)
    return stray.partition(condition)[0].strip(" ,") if condition else stray


def _with_any_day(timing: Timing, lead: str, task: str) -> Timing:
    """An hour alone means the next one, unless a name nearby is a day's."""
    if timing.days or timing.delay or timing.repeats:
        return timing
    name = unread.name_of_a_day(lead) or unread.name_of_a_day(task)
    return replace(timing, maybe_a_day=name or None)


def _end_of_first(text: str, start: int, found: list[Phrase]) -> int:
    """With no mark, the head is just the phrase that follows the verb."""
    first = next((phrase for phrase in found if phrase.start >= start), None)
    return first.stop if first and not _FILLER.sub("", text[start : first.start]).strip() else start


def _stray_words(text: str, verb: re.Match[str], head_ends: int, found: list[Phrase]) -> str:
    head = masked(text, found)[verb.end() : head_ends]
    if verb[0].lower() == "remind":  # "Remind the team tomorrow": first comes who.
        who, _, rest = head.partition("\0")
        head = head if unread.has_a_time_word(who) else rest
    stretches = (each.strip(" ,") for each in head.split("\0"))
    return " ".join(each for each in stretches if _FILLER.sub("", each).strip())


def _names_a_thing(text: str, phrase: Phrase) -> bool:
    """As in "send weekly figures" and "look at 3 options"."""
    words = text[phrase.start : phrase.stop]
    certain = re.match(r"(?i)to(?:day|night|m)|tmr|on |in |next |this |every |each ", words)
    noun_follows = re.match(r" \w", text[phrase.stop :]) and not _ENDS.match(text, phrase.stop)
    return bool(noun_follows and not certain and _COULD_NAME_A_THING.fullmatch(words))


def _belongs_to_the_task(before: str, text: str, phrase: Phrase, verb: re.Match[str]) -> bool:
    """As in "move it to Friday" and "prepare for Friday", but not "set a reminder … for Friday"."""
    if phrase.timing.repeats or _STARTS_A_TIME_FOR_SURE.match(text, phrase.start):
        return False
    ends = (" to ", " for ", " of ") if verb[0].lower().startswith("remind ") else (" to ",)
    return before.lower().endswith(ends)


def _from_lead(text: str, verb: int, lead: list[Phrase], later: list[Phrase]) -> list[Phrase]:
    """In "I fly at 3pm, remind me at noon", the first time is part of the story."""
    story = _FILLER.sub("", masked(text[:verb], lead)).strip()
    if not (story and lead and later):
        return lead
    told, asked = joined(lead), joined(later)
    is_relative = text[: later[0].stop].lower().endswith("later")  # Than now, or than that?
    if asked.offset or told.repeats or is_relative:
        return lead
    if told.days and not (asked.days or asked.delay or asked.repeats):
        fault = "I can't tell which day you mean."
        return [replace(lead[0], stop=lead[0].start, timing=Timing(fault=fault))]
    return []


def _from_subject(
    text: str, own: list[Phrase], inside: list[Phrase], is_task: bool
) -> tuple[list[Phrase], Phrase | None]:
    """The subject's phrases that say when, and one that may or may not."""
    free = [p for p in inside if not text[: p.start].lower().endswith((" for ", " of "))]
    if not own:
        if not any(p.timing.repeats for p in inside):  # "Extend the trial until Friday".
            inside = [p for p in inside if p.timing.has_start or not p.timing.end]
        firm = [p for p in free if p.timing.has_start or p.timing.repeats or p.timing.fault]
        own = [p for p in firm if p.timing.repeats][-1:] or firm[-1:]
        own = own or [p for p in inside if p.timing.span is None][-1:]
        rest = [p for p in free if p not in own]
        taken = own + [p for p in rest if p.timing.offset and p not in firm]
        taken += [p for p in rest if p not in taken and _bounds(joined(own), p.timing)]
        return taken, next((p for p in firm if p not in taken), None)
    first = joined(own)
    if second := next(
        (p for p in free if _is_a_second_request(text[own[-1].stop : p.start], p)), None
    ):
        return [], second
    bounds = [phrase for phrase in free if _bounds(first, phrase.timing)]
    last = free[-1] if free else None
    if bounds or last is None or text[last.stop :].strip(" .!?)"):
        return bounds, None
    if _completes(first, last.timing, is_task):
        return [last], None
    return [], last if is_task and (last.timing.repeats or last.timing.offset) else None


def _is_a_second_request(words_before: str, phrase: Phrase) -> bool:
    """As in "… and at 5pm to leave", "… and to leave at 5pm" and "… then leave in an hour"."""
    if not (phrase.timing.has_start or phrase.timing.repeats):
        return False
    joint = r"\b(?:and|then)\b" if phrase.timing.delay else r"\b(?:and|then) (?:to|about)\b"
    return bool(re.search(rf"(?i){joint}|(?<!day )\b(?:and|then|also|again|or),? $", words_before))


def _bounds(first: Timing, other: Timing) -> bool:
    """Whether it limits a repeat: "except Friday", "until May", "for 3 days"."""
    limits = other.end or other.fault or other.skipped or other.starting
    return first.repeats and bool(limits or (other.span or 0) > (first.every or DAY))


def _completes(first: Timing, last: Timing, is_task: bool) -> bool:
    """Whether "at 5pm" adds to "tomorrow" in "remind me tomorrow to call Ada at 5pm"."""
    if first.offset and not first.has_start:
        return last.has_start
    if not is_task or first.delay is not None or first.given.keys() & last.given.keys():
        return False
    if first.repeats:
        return last.has_clock or bool(last.days or last.weekdays)
    if first.days:
        return last.has_clock and not last.repeats
    return bool(last.days or last.repeats or last.offset or last.fault or last.delay)


def _unread_in_subject(subject: str, timing: Timing, has_mark: bool, has_own: bool) -> str:
    if not has_mark and _STARTS_A_TIME.match(subject):
        return subject
    names_no_day = not (timing.days or timing.delay or timing.repeats)
    return (
        unread.at_the_start(subject)
        or unread.wish_for_news(subject)
        or unread.afterthought(subject)
        or (unread.zone_at_the_end(subject) if timing.has_clock else "")
        or (unread.limit_on_a_repeat(subject) if timing.repeats else "")
        or (unread.at_the_end(subject) if timing.given and (names_no_day or not has_own) else "")
    )
