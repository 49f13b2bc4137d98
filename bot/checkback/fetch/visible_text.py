"""From a response's bytes to the words that a person would see."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from w3lib.encoding import html_to_unicode

# html.parser takes quadratic time on some broken pages and raises on others. Here every
# alternative ends at the end of the text if not before, so nothing is scanned twice.
_MARKUP = re.compile(
    r"""<!--.*?(?:(?<=--)>|\Z)
      | <(?:script|style|iframe)(?=[\s/>]).*?(?:</(?:script|style|iframe)\s*>|\Z)
      | <[!?][^>]*>?
      | <(?P<end>/?)(?P<name>[a-z][^\s/>]*)
         (?P<attributes>(?:[^>=]+|=\s*"[^"]*"?|=\s*'[^']*'?|=)*)>?""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:\s*=\s*("[^"]*"?|'[^']*'?|\S*))?""")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BLOCK = re.compile(
    "address|article|aside|blockquote|br|caption|d[dlt]|details|div|fieldset|figcaption|figure"
    "|footer|form|h[1-6r]|header|li|main|nav|[ou]l|option|p|pre|section|summary|table|title|tr"
)
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_ENDED_BY_A_SIBLING = {"dd", "dt", "li", "option", "p", "td", "th", "tr"}
_SPACED = {"button", "label", "td", "th"}
SEAM = "\ufdd0"  # Unicode keeps it for a program's own use
_IDLE_SEAMS = re.compile(rf"(?<!\w){SEAM}|{SEAM}(?!\w)")


def decode(raw: bytes, charset: str | None) -> str:
    """As browsers do: by the byte order mark, else the header, else the meta tag, else a guess."""
    # Servers say ASCII of what is UTF-8, and browsers would garble it.
    named = charset and "ascii" not in charset.lower()
    return html_to_unicode(f"text/html; charset={charset}" if named else None, raw)[1]


def with_seams(page: str) -> str:
    """A line for each block, without markup, scripts or hidden elements.

    It has `SEAM` where only a tag stands between two letters, since styles often set those apart.
    """
    text = _IDLE_SEAMS.sub("", re.sub(f"{SEAM}+", SEAM, "".join(_pieces(page))))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n".join(filter(None, lines))


def _pieces(page: str) -> Iterator[str]:
    elements = _OpenElements()
    position = 0
    for markup in _MARKUP.finditer(page):
        yield elements.show(page[position : markup.start()])
        position = markup.end()
        if not markup["name"]:
            continue
        name, was_hidden = markup["name"].lower(), elements.hidden
        if markup["end"]:
            elements.close(name)
        else:
            elements.open(name, markup["attributes"])
        if not (was_hidden and elements.hidden):
            yield "\n" if _BLOCK.fullmatch(name) else " " if name in _SPACED else SEAM
    yield elements.show(page[position:])


class _OpenElements:
    def __init__(self) -> None:
        self._stack: list[tuple[str, bool]] = []
        self._counts: Counter[str] = Counter()

    @property
    def hidden(self) -> bool:
        return bool(self._stack) and self._stack[-1][1]

    def open(self, name: str, attributes: str) -> None:
        if _VOID.fullmatch(name) or attributes.endswith("/"):
            return
        if name in _ENDED_BY_A_SIBLING and self._stack and self._stack[-1][0] == name:
            self.close(name)
        self._stack.append((name, self.hidden or _hides(name, attributes)))
        self._counts[name] += 1

    def close(self, name: str) -> None:
        closed = None
        while self._counts[name] and closed != name:
            closed, _ = self._stack.pop()
            self._counts[closed] -= 1

    def show(self, text: str) -> str:
        if self.hidden or not text:
            return ""
        text = html.unescape(re.sub(r"&#[0-9]{20,};?", "", text))  # int() refuses long numbers.
        return text if self._counts["pre"] else text.replace("\n", " ")


def _hides(name: str, attributes: str) -> bool:
    if name in ("html", "body"):  # Hidden only until the page's scripts have run.
        return False
    values = {key.lower(): value for key, value in _ATTRIBUTE.findall(attributes)}
    styled_away = _HIDING_STYLE.search(values.get("style", ""))
    return name == "template" or "hidden" in values or bool(styled_away)
