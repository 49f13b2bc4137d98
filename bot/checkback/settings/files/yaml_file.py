"""Reading YAML, without the types that it would guess: 22:00 is not 1320, nor `no` false."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from yaml import MappingNode, MarkedYAMLError, Node, ScalarNode, SequenceNode

from checkback.settings.files.text import (
    MAX_DEPTH,
    TOO_DEEP,
    KeyPath,
    fault,
    pasting_fix,
    read_text,
)

MAX_VALUES = 100_000
"""Keys and values in a file, counting each use of an alias in full."""
MAX_EXPANDED_CHARACTERS = 10_000_000

_TAG = "tag:yaml.org,2002:"
_UNQUOTED = "unquoted"
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?")
# YAML accepts these, but not as their writer meant them.
_PASTED_VALUE = re.compile("[\xa0\u2000-\u200b\u202f\u3000\ufeff]|[“”„‘’‚«»][^“”„«»]*[“”„‘’‚«»]$")
_FORM = "Write name: value, indent with spaces, and put text that has punctuation in quotes."


class _Loader(yaml.SafeLoader):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        if kind is ScalarNode and implicit[0]:
            return _UNQUOTED
        return super().resolve(kind, value, implicit)  # type: ignore[no-untyped-call]

    def flatten_mapping(self, node: MappingNode) -> None:
        """Every key but `<<` is text, whatever it looks like."""
        for index, (key, value) in enumerate(node.value):
            tag = "merge" if key.value == "<<" and key.tag == _UNQUOTED else "str"
            node.value[index] = ScalarNode(_TAG + tag, key.value), value
        super().flatten_mapping(node)

    def text(self, node: ScalarNode) -> str:
        """JSON writes an emoji as two escapes, and PyYAML leaves them as two halves."""
        text = self.construct_scalar(node)
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def unquoted(self, node: Node) -> object:
        if number := _NUMBER.fullmatch(node.value):
            value = float(node.value) if number[2] else int(node.value)
            return value if str(value) == node.value else node.value  # 3.10 is not 3.1
        return _WORDS.get(node.value.lower(), node.value)


_Loader.add_constructor(f"{_TAG}str", _Loader.text)
_Loader.add_constructor(_UNQUOTED, _Loader.unquoted)


def read_yaml(path: str | Path) -> tuple[dict[str, Any], dict[KeyPath, int]]:
    """The data, and the line of each key. Only null, true, false and plain numbers are typed."""
    text = read_text(path)
    loader = _Loader(text)
    try:
        root = loader.get_single_node()
        lines = _checked_lines(root, path) if root else {}
        data = loader.construct_document(root) if root else None
    except MarkedYAMLError as error:
        raise fault(path, *_describe(error, text.split("\n"))) from None
    except RecursionError:
        raise fault(path, None, TOO_DEEP) from None
    except (ValueError, OverflowError):  # an escape such as \UFFFFFFFF
        raise fault(path, loader.line + 1, "Double each backslash.") from None
    if not isinstance(data, dict | None):
        raise fault(path, 1, "The file must be lines of name: value, with a space after the colon.")
    return data or {}, lines


def _checked_lines(root: Node, path: str | Path) -> dict[KeyPath, int]:
    lines: dict[KeyPath, int] = {}
    characters = 0
    for count, (keys, node, starts) in enumerate(_walk(root, ()), start=1):
        line, characters = node.start_mark.line + 1, characters + len(node.value)
        if len(keys) > MAX_DEPTH:
            raise fault(path, line, f"{TOO_DEEP} An alias may not contain itself.")
        if count > MAX_VALUES or characters > MAX_EXPANDED_CHARACTERS:
            limits = f"{MAX_VALUES:,} values or {MAX_EXPANDED_CHARACTERS:,} characters"
            raise fault(path, line, f"With aliases written out, this is over {limits}. Use fewer.")
        if node.tag.removeprefix(_TAG) not in (_UNQUOTED, "str", "map", "seq"):
            raise fault(path, line, "A leading ! makes a tag, and tags are not read. Quote it.")
        if node.tag == _UNQUOTED and (pasted := _PASTED_VALUE.match(node.value)):
            raise fault(path, line, f"{pasting_fix(pasted[0][0])} To keep it, quote the text.")
        if starts and keys in lines:
            raise fault(path, line, f"This key is already set on line {lines[keys]}. Remove one.")
        if starts:
            lines[keys] = line
    return lines


def _walk(node: Node, keys: KeyPath, starts: bool = False) -> Iterator[tuple[KeyPath, Node, bool]]:
    """Every node, with its path and whether it starts that path's entry. Aliases are followed."""
    yield keys, node, starts
    if isinstance(node, SequenceNode):
        for index, item in enumerate(node.value):
            yield from _walk(item, (*keys, index), starts=True)
    elif isinstance(node, MappingNode):
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise MarkedYAMLError(
                    None, None, "a key must be a name, not brackets", key.start_mark
                )
            yield (*keys, key.value), key, True
            yield from _walk(value, (*keys, key.value))


def _describe(error: MarkedYAMLError, lines: list[str]) -> tuple[int, str]:
    """Of the file, PyYAML's words quote at most a character or a name, which may be a secret."""
    said = ", ".join(filter(None, [error.context, error.problem]))
    said = re.sub(r" '[^']{2,}'", "", said) if re.search("alias|anchor|handle", said) else said
    left_open = re.search("quoted scalar|simple key|flow", said)
    mark = (error.context_mark if left_open else error.problem_mark) or error.problem_mark
    line = min(mark.line + 1, len(lines)) if mark else 1
    # A key with no real space after it runs on, so the parser stumbles a line later.
    fix = pasting_fix(lines[line - 1]) or pasting_fix(lines[max(line - 2, 0)]) or _FORM
    return line, f"{said[:1].upper()}{said[1:]}. {fix}"
