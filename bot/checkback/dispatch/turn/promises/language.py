"""What a promise is made of, in any language."""

import re
from dataclasses import dataclass

START = r"(?:^|(?<=[,:—–-] )|(?<=[—–]))"
CLOCK = r"\d\d?:\d\d"
_REACH = 160
"""How far from a verb the words that qualify it are sought."""


@dataclass(frozen=True)
class Language:
    """The patterns by which promises are found in one language."""

    promise: str
    """Means "later" on its own: "I'll let you know"."""
    act: str
    """Is a promise only with a `later` near it: "I'll look"."""
    later: str
    offer: str
    """Near the verb, makes it depend on the person: "if you like"."""
    denial: str
    """Just before the verb, denies it or puts it in another's mouth."""

    def promises(self, sentence: str) -> bool:
        for found in re.finditer(rf"\b(?:(?P<plain>{self.promise})|{self.act})\b", sentence):
            start = max(found.start() - _REACH, 0)
            near = sentence[start : found.end() + _REACH]
            if (
                (found["plain"] or re.search(rf"\b(?:{self.later})\b", near))
                and not re.search(rf"\b(?:{self.offer})\b", near)
                and not re.search(rf"\b(?:{self.denial})$", sentence[start : found.start()])
            ):
                return True
        return False
