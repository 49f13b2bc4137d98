"""Whether a reply leaves a person expecting the agent to come back, judged by its phrases.

A promise is sure when the agent says so in its own voice. Such a reply may be altered, so those
patterns are narrow. A reply that only might be one is doubtful, and costs one more request, so
those patterns are broad. Covers English, German, French and Spanish. Every gap in a pattern is
bounded, so the time taken is linear in the length of the reply.
"""

import re

from checkback.dispatch.turn.promises import voices
from checkback.dispatch.turn.promises.english import ENGLISH
from checkback.dispatch.turn.promises.french import FRENCH
from checkback.dispatch.turn.promises.german import GERMAN
from checkback.dispatch.turn.promises.spanish import SPANISH

_LANGUAGES = (ENGLISH, GERMAN, FRENCH, SPANISH)
_SENTENCE_END = re.compile(r"(?<=[.!?…;])(?<![ap]\.m\.)(?<!e\.g\.) |\n")


def promises_to_return(reply: str, request: str = "") -> bool:
    """A sure promise. `request` is what the person wrote, which may ask for a draft."""
    return not voices.asks_for_a_text(request) and any(
        language.shows(language.promise, statement, unless_hearsay=True)
        for statement in _statements(voices.surely_own(reply))
        for language in _LANGUAGES
    )


def claims_to_have_scheduled(reply: str) -> bool:
    """The plainest kind of doubtful reply: "Your reminder is set"."""
    return any(
        language.shows(language.claim, statement, unless_hearsay=True)
        for statement in _statements(voices.surely_own(reply))
        for language in _LANGUAGES
    )


def may_promise(reply: str) -> bool:
    """At least doubtful. Offers, questions, denials, quotations and plain drafts are not."""
    own = voices.perhaps_own(reply)
    return any(language.agrees_to_a_time(own) for language in _LANGUAGES) or any(
        language.shows(signs, statement)
        for statement in _statements(own)
        for language in _LANGUAGES
        for signs in (language.promise, language.claim, language.hint)
    )


def _statements(text: str) -> set[str]:
    return {_statement(sentence) for sentence in _SENTENCE_END.split(text)}


def _statement(sentence: str) -> str:
    """Without markup, and without the part that asks: "I'll check at five, okay?"."""
    words = " ".join(re.sub(r"[*_~]|^[^\w¿]+", "", sentence.replace("\ufffc", "it")).split())
    if not words.endswith("?"):
        return words
    return words[: max(words.rfind(mark) for mark in ",—–¿") + 1]
