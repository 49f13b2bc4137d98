"""Finds words that bear on when, but that no phrase took. They bring a question, never a guess.

Each function is given text in which links, quotes and the phrases that were read are masked, and
returns the words at fault, or nothing.
"""

import difflib
import re
from collections.abc import Sequence

from checkback.agents.rules.times.dates import MONTH, ORDINAL
from checkback.agents.rules.times.days import WEEKDAY
from checkback.agents.rules.times.durations import NUMBER_WORD, UNIT
from checkback.agents.rules.times.hours import PART
from checkback.agents.rules.times.phrases import Phrase
from checkback.agents.rules.times.timing import any_case
from checkback.text import shorten
from checkback.times import WEEKDAYS

_OCCASIONS = (
    "breakfast|brunch|lunch|dinner|supper|bedtime|dawn|dusk|sunrise|sunset|payday|holiday"
    "|birthday|anniversary|spring|summer|autumn|fall|winter|christmas|xmas|easter|eve|thanksgiving"
    "|halloween|diwali|eid|ramadan|hanukkah|passover|juneteenth|lent|quarter|decade|q[1-4]"
    "|purim|rosh hashanah?|sukkot|holi|navratri|nowruz|vesak|kwanzaa|pentecost|epiphany|solstice"
    "|equinox"
)
_NOUN = (
    rf"(?:(?:{WEEKDAY}|{MONTH}|{UNIT}|{PART}|{_OCCASIONS}|week(?:day|end|night)|noon|midnight)"
    r"(?:'?s|time)?|today|tomorrow|tonight|yesterday|overnight|o'?clock|[ap]\.?m\.?|time"
    r"|(?-i:[A-Z]{1,3}[SDE]T))"
)
_NUMBER = (
    rf"(?:[+-]?\d[\d:./-]*(?:[ap]m?|h|ish|{UNIT})?|{ORDINAL}|{NUMBER_WORD}|half|twice|once"
    "|hundred|thousand)"
)
_LEADS = (
    "on|at|in|by|during|before|after|until|till|next|last|every|each|this|around|early|late|mid"
)
_SHIFTS = (
    "before|after|past|prior to|ahead of|following|preceding|next|last|previous|every|each"
    "|early|late|mid|except|excluding|not|than|or|between|until|till|within|during|(?:end|start"
    "|middle|beginning|week|eve) of|half|quarter"
)
_GLUE = (
    rf"(?:{_LEADS}|{_SHIFTS}|other|the|an?|of|and|from|then|again|ago|earlier|later|that|same|good)"
)
_WORD = rf"(?:{_NOUN}|{_NUMBER})"
_RUN = rf"(?:{_GLUE},? ){{0,4}}{_WORD}(?:,? (?:{_GLUE} ){{0,4}}{_WORD}){{0,3}}"


_TIME_WORD = any_case(rf"(?<![\w'])(?:{_WORD})(?![\w'])")
# "On labor day" is a time, though its middle word is unknown.
_LED = (
    rf"(?<![\w'])(?:(?:{_LEADS}) {_RUN}"
    rf"|(?:on|next|this) (?:[\w.']+ ){{1,3}}(?:day|eve|birthday|anniversary|new year|kippur))"
)
_ONLY_SOUNDS_SO = r"(?:[oi]n time|\w+ \w+'s hours|\w+ (?-i:HR))\b"
_ENDS_IN_A_TIME = any_case(rf"(?!{_ONLY_SOUNDS_SO}){_LED}(?=[ ,.!?]*$)")
_LEADS_ON = any_case(
    rf"(?<![\w'])(?:(?:{_SHIFTS}|every other)(?: the)?"
    rf"|{_WORD} (?:from|of|and|on)|{ORDINAL}(?: of)?"
    r"|(?:on|next|this) (?:black|cyber|good|holy|ash|palm|shrove|maundy|whit|super|\w+'s)"
    rf"|(?<![./-])\d\d?[/:-]\d[\d/:-]*|(?:after|before) (?:the |my |our )?\w+"
    rf"|{MONTH} \d+|(?:mon|tues|wednes|thurs|fri|satur|sun)days?)(?=[ ,]*$)"
)
_GOES_ON = any_case(
    rf"[ ,(]*({_RUN}(?= *(?:$|[\0,.!?)]|(?:to|about|that|and|at|on|for)\b))"
    rf"|'?\d\S*|{_WORD}(?![\w']|\.\w)(?<! time)|for \d\d?(?::\d\d| ?[ap]m\b)\w*"
    r"|(?:before|after|when|once|until|till|as soon as|except|ago|earlier|later|or|each|every|next"
    r"|last|early|late)\b[^\0,.]*|(?:on|of) (?:[\w.']+ ){1,3}(?:day|eve)\b)"
)
_EXCEPTION = any_case(
    r"\b(?:except|excluding|but not|not on|apart from|other than|skip(?:ping)?"
    rf"|only (?:on|in|during)) (?:[\w']+ ){{0,3}}?{_WORD}(?![\w'])"
)
_AGAIN = any_case(
    r"\b(?:and|then) (?:(?:then )?again\b|remind (?:me|us) (?:to|about|that)\b).*"
    r"|\b(?:and|then|also) (?:cancel|delete|snooze|move) (?:the|my|all) .*\breminders?\b.*"
    r"|(?<=[.;] )also,? (?:cancel|snooze) .*"
)
_SECOND_THOUGHT = (
    "sorry|no|oops|wait|actually|i meant?|make (?:it|that)|rather|repeat(?:ing)?|too|as well|off"
    "|only"
)
_AFTERTHOUGHT = any_case(
    rf"(?:[,.;] |\(| [-–—] )((?:(?:{_SECOND_THOUGHT}|{_GLUE}|{_WORD}|done"
    r"|(?:hour|dai|week|month)ly)\b[ ,]*){2,8})[ ).!?]*$"
)
_ZONE_AT_THE_END = re.compile(
    r"(?:(?:, |\()((?:[A-Z]\w+ ){1,2}time|[A-Z]{1,3}[SDE]T)|(?<!\bto )(?<!\bin )\b(UTC|GMT))\W*$"
)
_REPEAT_LIMIT = any_case(
    r"\b(?:(?:until|till|while|except) [^\0,.]+|(?:(?:\d+|two|three|four|five) times|twice)(?=\W*$)"
    r"|(?:during|throughout) the (?:day|night|week)\b|overnight)"
)
# Any name may be a holiday's, unless it is a well-known service or the "on" is a verb's.
_ON_A_NAME = re.compile(
    r"(?P<verb>\w+ )?\b[Oo]n (?P<name>(?:[A-Z][a-z'.-]+)(?: (?:of |de |al-)?[A-Z][a-z'.-]+){0,3})"
    r"(?=[ ,.!?]*(?:\0|$))"
)
_TAKES_ON = any_case(
    r"(?:work|check|focus|comment|up|in|turn|switch|put|log|sign|click|feedback|notes|report"
    r"|decide|vote|agree|update|talk|chapter|article|book|essay|paper|post|research|progress) "
)
_SERVICE = any_case(
    r"(?:zoom|slack|teams|(?:google )?meet|skype|discord|signal|telegram|whatsapp|github|gitlab"
    r"|linear|jira|notion|figma|facebook|instagram|twitter|reddit|amazon|ebay|netflix|spotify"
    r"|venmo|hulu|trello|asana|confluence|craigslist|etsy|airbnb|duolingo|steam|twitch|messenger"
    r"|windows|linux|mac|android|chrome|safari|firefox|staging|prod(?:uction)?|.* (?:st|street|road"
    r"|avenue))\.?"
)
_OFTEN_MISTYPED = (*WEEKDAYS, "tomorrow", "tonight", "morning", "afternoon", "evening")
_LOOK_BACK = 80


def as_fault(words: str) -> str:
    shown = shorten(" ".join(re.sub("[\0`]", " ", words).split()).strip(" ,."), 60)
    return f"I couldn't read `{shown}` as part of the time, so I set nothing."


def has_a_time_word(words: str) -> bool:
    return bool(_TIME_WORD.search(words))


def beside(text: str, found: Sequence[Phrase]) -> str:
    """Words that touch a phrase and may change it: "the eve of Friday", "tomorrow after work"."""
    for phrase in found:
        left = text[max(phrase.start - _LOOK_BACK, 0) : phrase.start]
        right = text[phrase.stop :]
        if before := _ENDS_IN_A_TIME.search(left) or _LEADS_ON.search(left):
            return before[0]
        if after := _GOES_ON.match(right):
            return after[1]
        for word in [*left.split()[-1:], *re.sub(r"^ on ", "", right).split()[:1]]:
            if _is_mistyped(word.strip(",.!?").lower()):
                return word
    return ""


def _is_mistyped(word: str) -> bool:
    close = difflib.get_close_matches(word, _OFTEN_MISTYPED, n=1, cutoff=0.8)
    return bool(close) and close[0] not in word and close[0][0] == word[0]


def at_the_end(text: str) -> str:
    found = _ENDS_IN_A_TIME.search(text[-_LOOK_BACK:])
    return found[0] if found else ""


def at_the_start(text: str) -> str:
    """A time where the subject should begin: "tomorrow to Friday to stretch"."""
    found = re.match(rf" ?({_RUN})(?= to )", text, re.IGNORECASE)
    return found[1] if found else ""


def anywhere(text: str) -> str:
    """An exception, or a second request."""
    found = _EXCEPTION.search(text) or _AGAIN.search(text)
    return found[0] if found else ""


def wish_for_news(text: str) -> str:
    """In a reminder, "and tell me when…" is a request of its own."""
    found = re.search(r"(?i)\band (?:tell me|let me know) (?:when|if|once)\b.*", text)
    return found[0] if found else ""


def afterthought(text: str) -> str:
    """A last clause that amends the time: "…, sorry, 10am", "…. Weekends off"."""
    found = _AFTERTHOUGHT.search(text[-_LOOK_BACK:])
    words = found[1] if found else ""
    amends = re.search(rf"(?i)\b(?:{_SECOND_THOUGHT})\b", words)
    return words if amends and re.search(rf"(?i)\b{_NOUN}\b|\d[ap]m|\d:\d|\brepeat", words) else ""


def zone_at_the_end(text: str) -> str:
    """Apart from its hour: "at 5pm to call Ada (London time)"."""
    found = _ZONE_AT_THE_END.search(text[-_LOOK_BACK:])
    return found[1] or found[2] if found else ""


def limit_on_a_repeat(text: str) -> str:
    found = _REPEAT_LIMIT.search(text)
    return found[0] if found else ""


def name_of_a_day(text: str) -> str:
    """Perhaps a holiday that it has never heard of: "to call Ada on Purim"."""
    for found in _ON_A_NAME.finditer(text):
        if not (_TAKES_ON.fullmatch(found["verb"] or "") or _SERVICE.fullmatch(found["name"])):
            return found["name"].rstrip(".")
    return ""
