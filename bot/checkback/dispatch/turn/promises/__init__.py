"""Whether a reply says that the agent itself will come back later.

Covers English, German, French and Spanish. Every gap in a pattern is bounded, so the time taken
is linear in the length of the reply.
"""

import re

from checkback.dispatch.turn.promises.english import ENGLISH
from checkback.dispatch.turn.promises.french import FRENCH
from checkback.dispatch.turn.promises.german import GERMAN
from checkback.dispatch.turn.promises.spanish import SPANISH

_NOT_THE_AGENTS_WORDS = re.compile(
    r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|`[^`\n]*`|^ {0,3}>[^\n]*|\"[^\"\n]*\"|„[^„“”\n]*[“”]"
    r"|“[^“”\n]*”|«[^«»]*»|(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,300}'(?!\w)",
    re.MULTILINE | re.DOTALL,
)
_SENTENCE_END = re.compile(r"(?<=[.!?…;])(?<![ap]\.m\.) |\n")


def promises_to_return(text: str) -> bool:
    """Offers, questions, denials, reports of the past, advice, quotes and code do not count."""
    own = _NOT_THE_AGENTS_WORDS.sub("it", text.replace("’", "'").replace("‘", "'"))
    statements = {_statement(sentence) for sentence in _SENTENCE_END.split(own.lower())}
    languages = (ENGLISH, GERMAN, FRENCH, SPANISH)
    return any(language.promises(each) for each in statements for language in languages)


def _statement(sentence: str) -> str:
    """Without markup, and without the part that asks: "I'll check at five, okay?"."""
    words = " ".join(re.sub(r"[*_~]|^[^\w¿]+", "", sentence).split())
    if not words.endswith("?"):
        return words
    return words[: max(words.rfind(mark) for mark in ",—–¿") + 1]
