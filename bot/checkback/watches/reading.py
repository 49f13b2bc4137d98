"""Text as a person reads it, and what it says once the ways of writing it are taken away."""

import html
import json
import re
import unicodedata
from typing import Any
from urllib.parse import unquote_plus

from checkback_scheduler import storable

_STARTS_AS_JSON = re.compile(r'\s*[\[{"]')
_JSON_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])+')
_UNICODE_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")
_FORM = re.compile(r"[\w.\[\]%-]{1,200}=\S*\s?")
# Only with its semicolon: in a URL, `&copy=1` is no copyright sign.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z0-9]{2,31});", re.IGNORECASE)
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_PLAINER = {"‘": "'", "’": "'", "“": '"', "”": '"', "‐": "-"}
_TYPOGRAPHIC = re.compile(f"[{''.join(_PLAINER)}]")

_AMOUNT = (
    r"(?:\d{1,4}(?:\.\d{1,3})?|an?|(?:a )?few|a couple of|several|half an"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty)"
)
_CLOCK_UNIT = r"(?:ms|s|m|h|(?:sec|second|min|minute|moment|hr|hour)s?\.?)"
_UNIT = rf"(?:{_CLOCK_UNIT}|d|w|mo|y|(?:day|wk|week|mo|month|yr|year)s?\.?)"
_ROUGHLY = r"(?:(?:about|almost|nearly|over|under|less than|more than) ?)?"
_IN_WORDS = [
    rf"{_ROUGHLY}(?:{_AMOUNT} ?{_UNIT}(?:,| and)? ?){{1,4}}ago",
    # Not "in 3 days": that is more often a delivery's estimate than a countdown.
    rf"in {_ROUGHLY}{_AMOUNT} ?{_CLOCK_UNIT}(?: {_AMOUNT} ?{_CLOCK_UNIT})?",
    r"(?:moment|second|minute)s ago|(?:just|right) now|yesterday|today|last (?:week|month|year)",
    r"(?:vor|il y a|hace|há) (?:\d{1,4}|eine[mr]|une?|una|uma?|wenigen|quelques|unos) "
    r"(?:se[kcg]|min|st(?:d|und)|h(?:eur|or|\b)|tag|jour|d[ií]a|woche|sema|mo[ni]|m[eê]s|jahr"
    r"|a[nñ]o?s?\b)\w*",
    r"(?<=updated )(?:now|\d{1,4}[smhd](?! ago| \d))",
    r"\d{1,4} (?:sec|min|or[ae]|uur|giorn|dag|сек|мин|час|дн|ден)\w* (?:fa|geleden|назад)",
    r"gerade eben|gestern|heute|à l'instant|aujourd'hui|ayer|hoy",
]
_WITHOUT_SPACES = r"\d{1,4} ?(?:秒|分钟|分鐘|分|小时|小時|時間|天|日|초|분|시간|일) ?[前전]"
_RELATIVE_TIME = re.compile(
    rf"(?:[<~] ?)?\b(?:{'|'.join(_IN_WORDS)})(?!\w)|{_WITHOUT_SPACES}", re.IGNORECASE
)


def readable(text: str) -> str:
    """Without escapes, invisible marks and the several ways to write one letter."""
    if _FORM.fullmatch(text) and "%" in text:
        text = unquote_plus(text)
    escapes = _JSON_ESCAPES if _STARTS_AS_JSON.match(text) else _UNICODE_ESCAPES
    text = escapes.sub(lambda found: json.loads(f'"{found[0]}"'), text)
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), text)
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", storable(text)))
        text = _TYPOGRAPHIC.sub(lambda found: _PLAINER[found[0]], text)
    return text


def json_in(text: str) -> list[Any]:
    """Its one JSON value in a list, or an empty list. 1.0 is read as 1."""
    try:
        return [json.loads(text, parse_float=_number)]
    except (ValueError, RecursionError):
        return []


def meaning(text: str) -> str:
    """The same for two texts that differ only in layout, escapes, key order or "5 minutes ago"."""
    for value in json_in(text):
        if isinstance(value, dict | list):  # a version such as 1.10 is no number
            text = json.dumps(value, sort_keys=True, ensure_ascii=False)
    return _RELATIVE_TIME.sub("(time)", " ".join(readable(text).split()))


def _number(text: str) -> float:
    number = float(text)
    return int(number) if number.is_integer() else number
