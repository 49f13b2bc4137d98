"""Taking a model's reasoning out of its text, in each of the ways that models mark it."""

import re

from checkback.agents.model.replies.quoting import only_seems_quoted, outside_quotes

_TAG = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|analysis|scratchpad) ?"
_OPENS = (
    rf"<{_TAG}>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|START_THINKING)\|>|<\|channel>thought"
    r"|(?:<\|start\|>assistant)?<\|channel\|>analysis<\|message\|>"
)
_CLOSES = (
    rf"</{_TAG}>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|END_THINKING)\|>|<channel\|>"
    r"|(?:<\|end\|>)?(?:<\|start\|>assistant)?<\|channel\|>final<\|message\|>|assistantfinal"
)
_MARK = outside_quotes(f"(?P<opens>{_OPENS})|{_CLOSES}")
_OPENING = re.compile(_OPENS, re.IGNORECASE)
_CLOSING = re.compile(rf"(?:{_CLOSES})(?<!`</think>)|</think>(?!`)", re.IGNORECASE)
_AROUND_THE_ANSWER = re.compile(
    r"\A(?:<answer>|<\|(?:begin_of_solution|START_RESPONSE)\|>)"
    r"|(?:</answer>|<\|(?:end_of_solution|END_RESPONSE|return|end)\|>)\Z"
)
_FOLDED = re.compile(r'\A\s*<details type="reasoning".*?(?:</details>\s*|\Z)', re.DOTALL)
_SENTENCE_STARTS = re.compile(r"(?:\A\s*|\n {0,3}|[.!?] *)\Z")
_SENTENCE_GOES_ON = re.compile(r"[ \t]+[a-z(]|[.,;:!?)]|\s*\Z")


def without_reasoning(text: str, starts_in_it: bool = False) -> str:
    """A mark that the answer quotes, or names in the middle of a sentence, stays.

    With `starts_in_it`, the reasoning must end somewhere, even if each end looks quoted.
    An end that is quoted with its start is not that one.
    """
    answer = _without_marked(text)
    if answer == text and (end := _hidden_end(text, starts_in_it)):
        return _without_marked(text[end.start() :])
    return answer


def starts_unmarked(text: str) -> bool:
    """Whether it starts in reasoning that the chat template opened."""
    first = next((mark for mark in _MARK.finditer(text) if mark["found"]), None)
    opened = (first and first["opens"]) or _FOLDED.match(text)
    return not opened and without_reasoning(text) != text


def _hidden_end(text: str, starts_in_it: bool) -> re.Match[str] | None:
    """A stray backtick or quote in the reasoning pairs up with one in the answer."""
    for end in _CLOSING.finditer(text):
        before, after = text[: end.start()], text[end.end() :]
        if (starts_in_it and not _OPENING.search(before)) or only_seems_quoted(before, after):
            return end
    return None


def _without_marked(text: str) -> str:
    text = _FOLDED.sub("", text)
    kept, position, named, reasoned = "", 0, False, False
    while mark := _MARK.search(text, position):
        kept, position = kept + text[position : mark.start()], mark.end()
        if not mark["found"]:
            kept += mark[0]
        elif mark["opens"] and _SENTENCE_STARTS.search(kept[-80:]):
            closing = _CLOSING.search(text, position)
            position, reasoned = closing.end() if closing else len(text), True
        elif mark["opens"] or named or _is_named(kept, text, position):
            kept += mark[0]
            named = bool(mark["opens"]) and not text.startswith(" ", position)  # so its end stays
        else:  # the chat template opened the reasoning, so the reply has only its end
            kept, reasoned = "", True
    kept += text[position:]
    return _AROUND_THE_ANSWER.sub("", kept.strip()).strip() if reasoned else text


def _is_named(before: str, text: str, after: int) -> bool:
    mid_sentence = before.endswith((" ", "(")) and not _SENTENCE_STARTS.search(before[-80:])
    return mid_sentence and bool(_SENTENCE_GOES_ON.match(text, after))
