"""What someone is waiting for: "until it is issued", "when it says done or failed"."""

import re
from dataclasses import dataclass

_CLAUSE = re.compile(
    r"\b(until|till?|when(?:ever)?|once|as soon as|if|whether)\b(?! I\b| you\b(?! see)|\W*$)", re.I
)
_TAIL = re.compile(
    r"[,;]? (?:and |then |and then )?(?:tell|ping|notify|alert|let|remind) (?:me|us)\b.*"
    r"|,? (?:please|thanks|yet|again|or not)\b\W*$|,? and (?:then )?stop\W*$|[,.!?]+$|[,.!?] .*",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"\"([^\"]+)\"|`([^`]+)`|(?<!\w)'([^']+)'(?!\w)")
_CHANGE = re.compile(
    r"\b(?:chang(?:es?|ed)|updates|(?:is|gets|been) updated|different|(?:any|some)thing new)"
    r"(?: (?:on|at|in) it| there)?$"
    r"|\b(?:is|comes|goes|it's) (?:back(?: up| online)?|up(?: again)?|down|online|offline)$"
    r"|\b(?:returns|responds with) (?:HTTP |an? )?[1-5]\d\d$",
    re.IGNORECASE,
)
_SAYS = re.compile(
    r"\b(?:says?|saying|shows?|showing|contains?|reads|includes|mentions|reports|returns|displays"
    r"|(?:changes|switches|flips|moves) to|you see)(?: that)?(?: it is| it's)?:? (.+)",
    re.IGNORECASE,
)
_IS = re.compile(r"(?:\b(?:is|are|was|gets|goes|turns|becomes|has|been)|'s)(?: been)? (.+)", re.I)
_APPEARS = re.compile(r"(.+?) (?:appears|shows up|is (?:on|in))\b", re.IGNORECASE)
_NEGATED = re.compile(r"\b(?:no longer|not|stops?|any ?more|unblocked)\b|n't\b", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:still|now|finally|already|no longer|not|any ?more|marked(?: as)?)\b")
_THE_WORD = re.compile(r"^(?:the|a) (?:words?|text|phrase|string|message|status):? ", re.I)
_ONLY = re.compile(r"\bonly\b(?: \w+){0,3} $", re.IGNORECASE)
_ENDED = ("finished", "completed", "succeeded", "done", "failed")
_VERBS = {
    "finish(?:es|ed)|complete[sd]|ends|is (?:over|done)|it's done": _ENDED,
    "succeeds|passes": ("succeeded", "passed", "failed"),
    "(?<!is )(?<!'s )(?:succeeded|passed)": ("succeeded", "passed"),
    "fail(?:s|ed)?|breaks|broke": ("failed",),
}


@dataclass(frozen=True)
class Condition:
    """The words whose presence, or absence, ends a wait."""

    words: tuple[str, ...] = ()
    """Any one of them will do. None at all means any change."""
    absent: bool = False
    """Whether it holds when the words are gone."""
    awaited: bool = True
    """False for a question to answer either way: "tell me if it is still blocked"."""
    only: bool = False
    """Whether even a single check stays silent otherwise: "only tell me if it failed"."""

    def __str__(self) -> str:
        return " or ".join(f'"{word}"' for word in self.words)

    def seen_in(self, text: str) -> list[str]:
        return [word for word in self.words if _states(text, word)]

    def holds(self, text: str) -> bool:
        return bool(self.seen_in(text)) != self.absent


def _states(text: str, word: str) -> bool:
    """Neither "not yet issued" nor "unblocked" states the word in it."""
    for found in re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE):
        before = text[max(found.start() - 30, 0) : found.start()].lower()
        if not re.search(r"(?:\bnot|n't|\bno longer|\bbeing|\bbe)(?: yet| been)* $", before):
            return True
    return False


def take_condition(text: str) -> tuple[Condition | None, str]:
    """The condition in a request whose link and times are gone, and the text before it."""
    clause = _CLAUSE.search(text)
    if clause is None:
        return None, text
    before, words = text[: clause.start()], text[clause.end() :].strip()
    quoted = tuple("".join(groups) for groups in _QUOTED.findall(words))
    words = _TAIL.sub("", _QUOTED.sub("…", words)).strip()
    only = bool(_ONLY.search(before))
    awaited = only or clause[1].lower() not in ("if", "whether")
    if not quoted and _CHANGE.search(words):
        happens = re.search("chang|goes|comes|updates|new", words, re.IGNORECASE)
        return Condition(awaited=awaited or bool(happens), only=only), before
    wanted = tuple(word.replace('"', "").strip() for word in quoted or _wanted(words))
    if not any(wanted):
        return None, text
    # In "says Not Found", the "not" is one of the words sought.
    says = _SAYS.search(words)
    absent = bool(_NEGATED.search(words[: says.start(1)] if says else words))
    if only and wanted == ("succeeded", "passed", "failed"):
        wanted = wanted[:2]
    return Condition(tuple(filter(None, wanted)), absent, awaited, only), before


def has_a_clause(text: str) -> bool:
    return bool(_CLAUSE.search(text))


def _wanted(clause: str) -> tuple[str, ...]:
    if appears := _APPEARS.match(clause):
        return (_THE_WORD.sub("", appears[1]),)
    if says := _SAYS.search(clause):
        said = re.sub(r" (?:any ?more|now)$", "", _THE_WORD.sub("", says[1]))
        return tuple(re.split(r" or |\|", said))
    for verbs, words in _VERBS.items():
        if re.search(rf"\b(?:{verbs})$", clause, re.IGNORECASE):
            return words
    found = _IS.search(clause.replace("isn't", "is not"))
    words_said = found[1] if found else clause if " " not in clause else ""
    plain = " ".join(_FILLER.sub("", words_said).replace("unblocked", "blocked").split())
    return tuple(re.split(r" or |\|", plain))
