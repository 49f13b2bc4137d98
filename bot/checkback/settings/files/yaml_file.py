"""Reading YAML. PyYAML only parses; values are built here, so no tag can construct anything."""

import re
from pathlib import Path
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from checkback.settings.files.text import (
    CURLY_QUOTES,
    CURLY_QUOTES_FIX,
    MAX_DEPTH,
    ODD_SPACE,
    ODD_SPACE_FIX,
    TOO_DEEP,
    FileError,
    KeyPath,
    fault,
    read_text,
)

MAX_VALUES = 100_000
"""Keys and values in a file, counting each use of an alias in full."""
MAX_EXPANDED_CHARACTERS = 10_000_000

_STANDARD = "tag:yaml.org,2002:"
_PLAIN = "plain"
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?")
_CURLY_QUOTED = re.compile(f"[{CURLY_QUOTES}][^“”„«»]*[{CURLY_QUOTES}]")
_QUOTE_IT = "Put the text in quotes."
_INDENT = "Line it up with its neighbours; if it is text with quotes or a colon, quote all of it."
# In our own words, because PyYAML's quote the file, which may hold a secret.
_FIXES = {
    "mapping values": "A colon is out of place. Quote text with ': ' in it, or fix the indent.",
    "expected ':'": "Write it as name: value, with a space after the colon.",
    "single document": "A second document starts here. Remove the --- line.",
    "escape": "Double each backslash, or use 'single quotes'.",
    "quoted scalar": "A quote is never closed. Close it.",
    "flow": f"A comma or a closing bracket is missing. If this is text: {_QUOTE_IT.lower()}",
    "duplicate anchor": "This &anchor is defined twice. Rename one.",
    "alias|anchor": f"* and & mark an alias and its earlier anchor. {_QUOTE_IT}",
    "cannot start|tag|block scalar": f"A value cannot start with this character. {_QUOTE_IT}",
}


class _Parser(yaml.SafeLoader):
    def __init__(self, text: str, path: str | Path) -> None:
        super().__init__(text)
        self._path = path
        self._depth = 0

    def resolve(self, kind: Any, value: Any, implicit: Any) -> str:
        """Leaves unquoted text alone, where YAML 1.1 reads 22:00 as 1320 and `no` as false."""
        return _PLAIN if kind is ScalarNode and implicit[0] else _STANDARD + "str"

    def compose_node(self, parent: Any, index: Any) -> Node:
        if self._depth > MAX_DEPTH:
            raise fault(self._path, _line(parent), TOO_DEEP)
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node


class _Builder:
    def __init__(self, path: str | Path) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._path = path
        self._values = self._characters = 0

    def build(self, node: Node, keys: KeyPath = (), depth: int = 0) -> Any:
        self._admit(node, depth)
        if isinstance(node, MappingNode):
            return self._mapping(node, keys, depth + 1)
        if isinstance(node, SequenceNode):
            self.lines |= {(*keys, index): _line(item) for index, item in enumerate(node.value)}
            return [self.build(item, (*keys, i), depth + 1) for i, item in enumerate(node.value)]
        text = self._text(node)
        return _plain_value(text) if node.tag == _PLAIN else text

    def _admit(self, node: Node, depth: int) -> None:
        self._values += 1
        self._characters += len(node.value)
        if depth > MAX_DEPTH:
            raise self._fault(node, f"{TOO_DEEP} An alias may not contain itself.")
        if self._values > MAX_VALUES or self._characters > MAX_EXPANDED_CHARACTERS:
            limits = f"{MAX_VALUES:,} values or {MAX_EXPANDED_CHARACTERS:,} characters"
            raise self._fault(node, f"With aliases written out, this is over {limits}. Use fewer.")
        if node.tag not in (_PLAIN, _STANDARD + "str", _STANDARD + "map", _STANDARD + "seq"):
            raise self._fault(node, f"A leading ! makes a tag, and tags are not read. {_QUOTE_IT}")

    def _mapping(self, node: Node, keys: KeyPath, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        first_lines: dict[str, int] = {}
        for key, value in node.value:
            if not isinstance(key, ScalarNode):
                raise self._fault(key, f"A key must be a name, not brackets. {_QUOTE_IT}")
            self._admit(key, depth)
            name = self._text(key)
            if name in first_lines:
                words = f"{name[:80]!r} is already set on line {first_lines[name]}. Remove one."
                raise self._fault(key, words)
            first_lines[name] = self.lines[(*keys, name)] = _line(key)
            built = self.build(value, (*keys, name), depth)
            if name == "<<" and key.tag == _PLAIN:
                merged = self._merge(key, built)
            else:
                own[name] = built
        return merged | own

    def _merge(self, key: Node, built: Any) -> dict[str, Any]:
        sources = built if isinstance(built, list) else [built]
        if not all(isinstance(source, dict) for source in sources):
            raise self._fault(key, "<< merges keys and values. Give it an alias of some.")
        return {name: value for source in reversed(sources) for name, value in source.items()}

    def _text(self, node: Node) -> str:
        """Refuses what YAML would accept, but not as its writer meant it."""
        if node.tag == _PLAIN and ODD_SPACE.match(node.value):
            raise self._fault(node, ODD_SPACE_FIX)
        if node.tag == _PLAIN and _CURLY_QUOTED.fullmatch(node.value):
            raise self._fault(node, f"{CURLY_QUOTES_FIX} To keep them, add straight ones around.")
        # JSON writes an emoji as two escapes, and PyYAML leaves them as two halves.
        return str(node.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def _fault(self, node: Node, words: str) -> FileError:
        return fault(self._path, _line(node), words)


def read_yaml(path: str | Path) -> dict[str, Any]:
    """Only null, true, false and plain decimal numbers are typed; the rest, and keys, are text."""
    return _load(read_text(path), path)[0]


def yaml_lines(text: str) -> dict[KeyPath, int]:
    return _load(text, "")[1]


def _load(text: str, path: str | Path) -> tuple[dict[str, Any], dict[KeyPath, int]]:
    parser, builder = _Parser(text, path), _Builder(path)
    try:
        root = parser.get_single_node()
    except yaml.MarkedYAMLError as error:
        raise fault(path, *_describe(error, text)) from None
    except (ValueError, OverflowError):  # An escape such as \UFFFFFFFF.
        raise fault(path, parser.line + 1, _FIXES["escape"]) from None
    data = builder.build(root) if root else None
    if root and not isinstance(data, dict | None):
        words = "The file must be lines of name: value, with a space after each colon."
        raise fault(path, _line(root), words)
    return data or {}, builder.lines


def _plain_value(text: str) -> object:
    if number := _NUMBER.fullmatch(text):
        value = float(text) if number[2] else int(text)
        return value if str(value) == text else text  # version 3.10 is not version 3.1
    return _WORDS.get(text.lower(), text)


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


def _describe(error: yaml.MarkedYAMLError, text: str) -> tuple[int, str]:
    said = f"{error.context} {error.problem}"
    left_open = re.search("quoted scalar|simple key|flow (seq|map)", said) and "escape" not in said
    mark = (error.context_mark if left_open else error.problem_mark) or error.problem_mark
    index = mark.index if mark else 0
    line = text.count("\n", 0, index) + 1
    source = text.split("\n")[line - 1]
    if "'\\t'" in said:
        return line, "YAML does not allow a tab here. Replace it with spaces."
    if re.search(rf"(^|[:\[,-])\s*[{CURLY_QUOTES}]|[{CURLY_QUOTES}]$", source[:1000]):
        return line, CURLY_QUOTES_FIX
    if ODD_SPACE.search(source):
        return line, ODD_SPACE_FIX
    # A key with no real space after it runs on, so the parser stumbles a line later.
    if line > 1 and re.match(rf"[\w -]+:{ODD_SPACE.pattern}", text.split("\n")[line - 2]):
        return line - 1, ODD_SPACE_FIX
    fixes = (fix for sign, fix in _FIXES.items() if re.search(sign, said))
    return line, next(fixes, f"This line does not fit here. {_INDENT}")
