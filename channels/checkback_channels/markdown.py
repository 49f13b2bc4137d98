"""Putting what someone typed into Markdown, so that it reads as it was typed.

A word that would be taken for markup, such as `__init__.py`, becomes code. Unlike a backslash, that
works in every platform's dialect, Slack's mrkdwn included, and the word can still be copied.
"""

import re
import string
from functools import partial

_FENCED = re.compile(r"(^```[^`\n]*\n(?:(?! *```).*\n)*```$)", re.MULTILINE)
_CODE = r"(?<![`\\])`[^`\n]+`(?!`)"
_CODE_OR_WORD = re.compile(rf"(?:{_CODE}|\S)+")
_PUNCTUATION = re.escape(string.punctuation)
_ESCAPE = re.compile(rf"\\([{_PUNCTUATION}])")
# An escape, a link, a definition, a tag or an entity. Slack's mentions, <@…>, are none of these.
_MARKUP = rf"`|\\(?:[{_PUNCTUATION}]|$)|\]\(|\]:|<[\w/?]|<![-\[]|&#?\w+;"
_EMPHASIS = (r"\*", "~", r"(?:(?<![^\W_])_|_(?![^\W_]))")
_OPENS_A_BLOCK = re.compile(r"(?m)^( {0,3}(?:\d{1,9}(?=[.)](?: |$)))?)([.)](?= |$)|[-+*_#>=|:~])")
_BLOCK_MARK = re.compile(r"[.)>]|[-+*#]+(?: |$)|[-*_=|: ]+$|~~~")
_INDENT = re.compile(r"(?m)^(?: {4,}| {0,3}\t)[ \t]*")
_ROOM_FOR_A_TABLE = 16_000
_TABLE_RULE = re.compile(r"(?m)^\|(?: ?:?-{2,}:? ?\|)+$")
_URL = re.compile(r"https?://[^\s<>`]+")
_LABELLED_LINK = re.compile(
    r"((?<![!\\`])\[[^\[\]<>`\n]+\]\((?:https?://[^\s()<>`]+|<https?://[^\s<>`]+>)\)(?!`))"
)


def as_markdown(typed: str, links: bool = False) -> str:
    """Code that they marked with backticks stays code, and addresses stay links.

    So do `links` with a label, for a platform whose editor stores them as Markdown.
    """
    parts = _FENCED.split(typed)
    return "".join(p if n % 2 else _lines_as_markdown(p, links) for n, p in enumerate(parts))


def protect_words(typed: str, links: bool = False) -> str:
    """As `as_markdown`, for text that goes in the middle of a line."""
    paired = [mark for mark in _EMPHASIS if _may_pair(mark, typed)]
    protect = partial(_protect, re.compile("|".join([_MARKUP, *paired])))
    parts = _LABELLED_LINK.split(typed) if links else [typed]
    return "".join(p if n % 2 else _CODE_OR_WORD.sub(protect, p) for n, p in enumerate(parts))


def cut_remark(text: str, most: int = 4000) -> str:
    """What is kept of a message that asks for no answer now. One with a table gets more room."""
    most = _ROOM_FOR_A_TABLE if len(text) > most and _TABLE_RULE.search(text) else most
    return text if len(text) <= most else text[: most - 1] + "…"


def unescape(prose: str) -> str:
    """Undo the backslashes with which an editor stores what was typed into it."""
    return _ESCAPE.sub(r"\1", prose)


def _lines_as_markdown(typed: str, links: bool) -> str:
    def escape(found: re.Match[str]) -> str:
        rest = found.string[found.start(2) :].partition("\n")[0]
        return f"{found[1]}\\{found[2]}" if _BLOCK_MARK.match(rest) else found[0]

    text = protect_words(typed, links)
    text = _INDENT.sub(lambda found: "\u00a0" * len(found[0].expandtabs(4)), text)
    return _OPENS_A_BLOCK.sub(escape, text)


def _may_pair(mark: str, text: str) -> bool:
    opener = re.search(rf"{mark}(?=\S)", text)
    return bool(opener and re.compile(rf"(?<=\S){mark}").search(text, opener.end()))


def _protect(markup: re.Pattern[str], found: re.Match[str]) -> str:
    if not markup.search(re.sub(_CODE, " ", found[0])):
        return found[0]
    word = found[0].rstrip(".,;!?")
    if markup.search(re.sub(_CODE, " ", word)) is None:
        word = found[0]
    after = found[0][len(word) :]
    if _URL.fullmatch(word):
        return f"<{word}>{after}"
    fence = "`" * (1 + max(map(len, re.findall("`+", word)), default=0))
    gap = " " if "`" in word else ""
    return f"{fence}{gap}{word}{gap}{fence}{after}"
