"""What a promise is made of, in any language."""

import re
from dataclasses import dataclass

START = r"(?:^|(?<=[,:;—–-] )|(?<=[—–]))"
CLOCK = r"\d\d?:\d\d"
_REACH = 160
"""How far from a verb the words that qualify it are sought."""


@dataclass(frozen=True)
class Signs:
    """Patterns for words that point to a return."""

    alone: str
    """Mean "later" by themselves: "I'll let you know"."""
    with_a_time: str = "(?!)"
    """Count only with a `later` near them: "I'll look"."""


@dataclass(frozen=True)
class Language:
    """The patterns by which promises are found in one language."""

    promise: Signs
    """Narrow: the speaker says that they will come back."""
    claim: Signs
    """Narrow: something is said to have been scheduled."""
    hint: Signs
    """Broad: anything else that may leave a person waiting."""
    later: str
    offer: str
    """Near the verb, makes it depend on the person: "if you like"."""
    denial: str
    """Just before the verb, denies it or puts it in another's mouth."""
    hearsay: str
    """Anywhere before the verb, may put it in another's mouth, or make it an example."""

    def shows(self, signs: Signs, sentence: str, *, unless_hearsay: bool = False) -> bool:
        for pattern in (signs.alone, signs.with_a_time):
            for found in re.finditer(rf"\b(?:{pattern})(?:\b|(?<=\W))", sentence):
                start = max(found.start() - _REACH, 0)
                before, near = (
                    sentence[start : found.start()],
                    sentence[start : found.end() + _REACH],
                )
                if (
                    (pattern is signs.alone or re.search(rf"\b(?:{self.later})\b", near))
                    and not re.search(rf"\b(?:{self.offer})\b", near)
                    and not re.search(rf"\b(?:{self.denial})$", before)
                    and not (unless_hearsay and re.search(rf"\b(?:{self.hearsay})\b", before))
                ):
                    return True
        return False
