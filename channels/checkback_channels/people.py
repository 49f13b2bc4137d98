"""Who can answer in a thread, and what they did there. For watches on a person's reply."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime

from checkback_channels.values import Json


@dataclass(frozen=True)
class Member:
    """Someone who could start a turn."""

    person: str
    name: str
    full_name: str = ""
    """If `name` is a handle."""
    state: Json = field(default_factory=dict)
    """Added to `people` in the thread's `CatchUp.state` at the wake, so they can be mentioned."""

    def is_called(self, text: str, whole: bool = False) -> bool:
        """By their id, by a name, or unless `whole` by some of a name's words."""
        if text in (self.person, self.person.partition(":")[2]):
            return True
        given = _words(text)
        return bool(given) and any(
            given == words or (not whole and set(given) <= set(words))
            for words in map(_words, (self.name, self.full_name))
        )


@dataclass(frozen=True)
class Reply:
    """A message or a reaction in a thread, from someone who could start a turn."""

    id: str
    """A message's is as in `Message.id`."""
    person: str
    name: str
    text: str
    """A reaction's is its emoji."""
    at: datetime
    """For a reaction that the platform does not date, the time of its message."""
    reaction: bool = False


def _words(name: str) -> list[str]:
    """`@José.García` and `jose garcia` are the same."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
