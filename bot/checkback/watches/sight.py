"""What a page, a check or an event said, whether that is what a watch waits for, and its quote."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from checkback.fetch.visible_text import SEAM
from checkback.text import shorten
from checkback.watches import conditions, reading, words
from checkback.watches.state import Watch

EXCERPT_CHARS = 800
_VALUES_CHARS = 4_000
_LONG_CHARS = 50_000

T = TypeVar("T")


@dataclass(frozen=True)
class Sight:
    """One answer or one event's body. It is decoded once, however many watches test it."""

    text: str
    status: int | None = None
    kind: str | None = None
    """An event's."""
    fields: Sequence[str] = ()
    """The JSONPaths that its event or its check declares."""
    seamed: str = ""
    """A page's text, with a `SEAM` wherever markup may or may not part two words."""

    @cached_property
    def readable(self) -> str:
        return reading.readable(self.text)

    @cached_property
    def data(self) -> list[Any]:
        """Its JSON value in a list, which is empty if it has none."""
        found = reading.json_in(self.text)
        if found and self.kind and isinstance(found[0], dict):
            found[0][conditions.KIND] = self.kind
        return found

    @property
    def is_error(self) -> bool:
        return (self.status or 200) >= 400

    async def aside(self, work: Callable[[], T]) -> T:
        """Do some work on it. On a long text that takes seconds, which webhooks cannot wait."""
        return await asyncio.to_thread(work) if len(self.text) > _LONG_CHARS else work()

    def find(self, watch: Watch) -> int | None:
        """Where its words start, or 0 if it has none. None if they or its condition fail."""
        if watch.condition and not conditions.parse(watch.condition).holds(self.data):
            return None
        if not watch.words:
            return 0
        if watch.whole_words:
            return self._find_as_word(watch.words)
        at = words.find_anywhere(watch.words, self.readable)
        return words.find_anywhere(watch.words, self.text) if at is None else at

    def _find_as_word(self, wanted: Sequence[str]) -> int | None:
        """`<b>Status</b><b>ready</b>` reads as one word or as two, by the page's styles."""
        at = words.find_as_word(wanted, self.readable)
        if at is None and self.seamed:
            seamed = reading.readable(self.seamed)
            if at := words.find_as_word(wanted, seamed.replace(SEAM, " ")):
                at -= seamed.count(SEAM, 0, at)
        return at

    def quote(self, at: int = 0, length: int = EXCERPT_CHARS) -> str:
        status = f"HTTP {self.status}\n" if self.status else ""
        return status + (excerpt(self.readable, at, length) or "(no text)")

    def values(self, condition: str = "") -> str:
        """A line for each of its fields and of the values that the condition tests."""
        if not (self.fields or condition) or not self.data:
            return ""
        tested = conditions.parse(condition).paths if condition else []
        return conditions.show([*tested, *self.fields], self.data[0])

    def evidence(self, watch: Watch, at: int = 0, length: int | None = None) -> str:
        """For the agent: the values where there are any, and the text around the awaited words."""
        kind = f"Kind: {self.kind}" if self.kind else ""
        values = shorten(self.values(watch.condition), length or _VALUES_CHARS)
        status = f"HTTP {self.status}" if self.status else ""
        most = min(length or EXCERPT_CHARS, EXCERPT_CHARS)
        # With no fields declared, the tested values alone may say that a run ended but not how.
        whole = not self.fields and len(self.readable) <= most
        if values and not (watch.words or whole):
            parts = [status, kind, values]
        else:
            room = most if values else length
            parts = [kind, self.quote(at, room or EXCERPT_CHARS), values]
        return "\n".join(filter(None, parts))


def excerpt(text: str, at: int = 0, length: int = EXCERPT_CHARS) -> str:
    start = max(min(at - length // 4, len(text) - length), 0)
    end = start + length
    return "…" * bool(start) + text[start:end].strip() + "…" * (end < len(text))
