"""`contains`: the words that a watch waits for, and finding them in a text."""

import re
from collections.abc import Sequence

from checkback.watches.reading import readable

MAX_CONTAINS_CHARS = 500

_LIKE_A_PATTERN = re.compile(r"\.[*+]|\\[bdsw.]|\(\?|\([^)]*\|[^(]*\)")
# Thai to Myanmar, Khmer, and the scripts of China, Japan and Korea, which joins its nouns.
_NO_SPACES = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]"
)
_NOT = (
    r"not|\w+n't|cannot|never|non?|neither|nor|without|yet to|un|nicht|nie|kein(?:e[mnrs]?)?"
    r"|(?:is|was|has|are|does|did)nt|out of|pas|n'est plus|jamais|aucune?|não|niet|geen|не|нет"
)
_BETWEEN = (
    r"yet|longer|be|been|being|get|got|have|quite|now|even|all|an?|the|to be|seem|(?!only)\w+ly"
    r"|known|active|open|new|ongoing|current|recent|reported|more|further|other|major|critical"
    r"|mehr|encore|été|est[áa]n?|es|hay|ha|sido|se|è|ancora|foi"
)
_NEGATES = re.compile(
    rf"(?:(?<![^\W_])(?:{_NOT})(?:[ _-](?:{_BETWEEN})){{0,3}}[ \t_-]*|[不未没沒無无非미]|ไม่)\Z",
    re.IGNORECASE,
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# A line that ends so goes on. One that ends in "no" has given its answer.
_LINE_GOES_ON = re.compile(r"(\bnot|n't) ?\r?\n ?", re.IGNORECASE)
# As in `"merged": false`, `failed=0` and a table's "Merged No", but not "Ready: no errors".
_DENIED = re.compile(
    r"""\w*["']?\s{0,9}[:=]\s{0,9}["']?
        (?:(?:false|null)\b|0(?![\w.:/-])|(?:none|no)["']?[ \t]*(?:[,;})\]\r\n]|\Z))
      | \w*\s(?:no|false)[ \t]*(?:[\r\n]|\Z)""",
    re.IGNORECASE | re.VERBOSE,
)
_ZERO_IS_NEWS = re.compile(r"(?:exit(?:ed)?|code|status)[\"']?\s?[:=]\s?0\Z", re.IGNORECASE)
_ZERO_OF_THEM = re.compile(
    r"(?<![\w.,])0 (?:fail|error|incident|available|in stock)(?!\w*\s?[:=]\s?[1-9])", re.IGNORECASE
)
_NEGATION_CHARS = 48


def parse(contains: str) -> list[str]:
    if len(contains) > MAX_CONTAINS_CHARS:
        raise ValueError(f"contains is over {MAX_CONTAINS_CHARS} characters. Shorten it.")
    words = [" ".join(word.split()) for word in contains.split("|") if word.strip()]
    if not words or _LIKE_A_PATTERN.search(contains):
        raise ValueError("contains is plain text, not a pattern. Write it as succeeded|failed.")
    return words


def find_anywhere(words: Sequence[str], text: str) -> int | None:
    """Where the first of them starts. Letter case and the kind of white space do not matter."""
    found = re.search(_pattern([*words, *map(readable, words)]), text, re.IGNORECASE)
    return found.start() if found else None


def find_as_word(words: Sequence[str], text: str) -> int | None:
    """Likewise, but it must start where a word does, and not be negated."""
    pattern = _pattern(list(map(readable, words))).replace(r":\s+", ":").replace(":", r":\s*")
    for found in re.finditer(f"(?=({pattern}))", text, re.IGNORECASE):
        start, end = found.span(1)
        if _begins_a_word(text, start) and not _is_negated(text, start, end):
            return start
    return None


def _pattern(words: Sequence[str]) -> str:
    parts = (word.split() for word in dict.fromkeys(words))
    return "|".join(r"\s+".join(map(re.escape, each)) for each in parts if each)


def _begins_a_word(text: str, at: int) -> bool:
    before, first, after = text[at - 1 : at] if at else "", text[at : at + 1], text[at + 1 : at + 2]
    if first.isdigit():  # not inside 1200 or 1.5
        return not re.search(r"\d[.,]?\Z", text[max(at - 2, 0) : at])
    if not (before.isalpha() and first.isalpha()) or _NO_SPACES.search(before + first):
        return True
    return first.isupper() and (before.islower() or after.islower())  # isReady, HTTPReady


def _is_negated(text: str, start: int, end: int) -> bool:
    before = _HUMP.sub(" ", text[max(start - _NEGATION_CHARS, 0) : start])
    before = _LINE_GOES_ON.sub(r"\1 ", re.sub(r"[ \t]+", " ", before))
    denial = _DENIED.match(text, end)
    return bool(
        _NEGATES.search(before)
        or (denial and not _ZERO_IS_NEWS.search(text, start, denial.end()))
        or (start > 1 and _ZERO_OF_THEM.match(text, start - 2))
    )
