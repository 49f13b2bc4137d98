"""Finds the link in a message, however the platform or the person wrapped it."""

import re

_URL = r"https?://[^\s<>|\"`]+"
WRAPPED = re.compile(
    rf"\[[^\[\]]*\]\(<?({_URL})>?\)|<({_URL})(?:\|[^<>]*)?>|`({_URL})`", re.IGNORECASE
)
_PATH = r"(?:/[^\s<>|\"`]*)?"
_LOCAL = re.compile(rf"(?<!\S)(?:localhost|\d{{1,3}}(?:\.\d{{1,3}}){{3}}):\d+{_PATH}")
# With no scheme, only an ending that no common file has tells a site from `main.py`.
_ENDINGS = (
    "com|org|net|io|dev|gov|edu|app|ai|co|info|biz|cloud|tech|xyz|eu|uk|us|ca|au|nz|ie|de|at|ch|fr"
    "|es|it|nl|be|se|no|dk|fi|jp|br"
)
_HOST = rf"(?:[a-z0-9-]+\.)+(?:(?:{_ENDINGS})\b|[a-z]{{2,}}(?=/))|www(?:\.[a-z0-9-]+){{2,}}"
_DOMAIN = re.compile(rf"(?<!\S)(?:{_HOST})(?![.@-]?\w)(?::\d+)?{_PATH}")


def unwrapped(text: str) -> str:
    return WRAPPED.sub(lambda found: found[1] or found[2] or found[3], text)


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
