"""What a promise is made of, in any language."""

import re
from dataclasses import dataclass

START = r"(?:^|(?<=[,:;—–-] )|(?<=[—–]))"
CLOCK = r"\d\d?:\d\d"
_REACH = 160
"""How far from a verb the words that qualify it are sought."""
_SHORT = 140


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
    """Near the verb, may put it in another's mouth, or make it an example."""
    agreement: str
    """Opens a reply that grants a request: "Got it"."""
    negation: str

    def shows(self, signs: Signs, sentence: str, *, unless_hearsay: bool = False) -> bool:
        for pattern in (signs.alone, signs.with_a_time):
            if pattern is not signs.alone and not _has(self.later, sentence):
                break  # Or a time would be sought anew near each of a long sentence's verbs.
            for found in re.finditer(rf"\b(?:{pattern})(?:\b|(?<=\W))", sentence):
                start = max(found.start() - _REACH, 0)
                near = sentence[start : found.end() + _REACH]
                if (
                    (pattern is signs.alone or _has(self.later, near))
                    and not _has(self.offer, near)
                    and not re.search(rf"\b(?:{self.denial})$", sentence[start : found.start()])
                    and not (unless_hearsay and _has(self.hearsay, near))
                ):
                    return True
        return False

    def agrees_to_a_time(self, reply: str) -> bool:
        """A short yes with a time in it confirms a request: "Got it. Tomorrow at 9"."""
        return (
            len(reply) <= _SHORT
            and bool(re.match(rf"\W*(?:{self.agreement})\b", reply))
            and _has(self.later, reply)
            and not _has(f"{self.negation}|{self.offer}", reply)
            and "?" not in reply
        )


def _has(words: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:{words})\b", text))
