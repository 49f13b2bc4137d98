"""Finds the link in a message, however the platform or the person wrapped it."""

import re

_URL = r"https?://[^\s<>|\"`]+"
_WRAPPED = re.compile(
    rf"\[[^\[\]]*\]\(<?({_URL})>?\)|<({_URL})(?:\|[^<>]*)?>|`({_URL})`", re.IGNORECASE
)
_PATH = r"(?:/[^\s<>|\"`]*)?"
_LOCAL = re.compile(rf"(?<!\S)(?:localhost|\d{{1,3}}(?:\.\d{{1,3}}){{3}}):\d+{_PATH}")
_DOMAIN = re.compile(rf"(?<!\S)(?:[a-z0-9-]+\.)+(?:com|org|net|io|dev|gov|edu)\b(?![.@-]\w){_PATH}")


def unwrapped(text: str) -> str:
    return _WRAPPED.sub(lambda found: found[1] or found[2] or found[3], text)


def take_link(text: str) -> tuple[str | None, str]:
    """The first link, and the text with "it" in its place."""
    text = unwrapped(text)
    for pattern, scheme in ((_URL, ""), (_LOCAL, "http://"), (_DOMAIN, "https://")):
        if found := re.search(pattern, text):
            link = _without_punctuation(found[0])
            return scheme + link, text.replace(link, "it", 1)
    return None, text


def _without_punctuation(link: str) -> str:
    link = link.rstrip(".,;:!?'*")
    extra = link.count(")") - link.count("(")
    return link.removesuffix(")").rstrip(".,;:!?") if extra > 0 else link
