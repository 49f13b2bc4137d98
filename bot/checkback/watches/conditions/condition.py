"""A watch's `condition`: an RFC 9535 filter, in those of its forms that have a linear cost."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import jsonpath_rfc9535
from jsonpath_rfc9535 import filter_expressions as node
from jsonpath_rfc9535.segments import JSONPathChildSegment
from jsonpath_rfc9535.selectors import FilterSelector, NameSelector

from checkback.text import one_line
from checkback.watches.conditions.paths import compiled

MAX_CHARS = 500
_EXAMPLE = "Write it as @.state == 'done' && @.merged == true."


@dataclass(frozen=True)
class Test:
    """One path that a condition reads, from the document's root, and what it does with it."""

    path: str
    operator: str = ""
    """Empty if only its presence is tested."""
    literal: tuple[Any, ...] = ()
    """The value that it is compared with, if that is a constant."""


class Condition:
    """Made by `conditions.parse`."""

    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARS:
            raise ValueError(f"condition is over {MAX_CHARS} characters. Shorten it.")
        try:
            self._query = compiled(f"$[?{text}]")
        except (jsonpath_rfc9535.JSONPathError, ArithmeticError, RecursionError) as error:
            problem = one_line(str(error.args[0]), 100)
            raise ValueError(f"condition is not a JSONPath filter: {problem}. {_EXAMPLE}") from None
        match self._query.segments:
            case [JSONPathChildSegment(selectors=[FilterSelector() as only])]:
                self._root = only.expression.expression
            case _:
                raise ValueError(f"condition must be one filter. {_EXAMPLE}")
        self.tests = list(_tests(self._root, "$"))

    def holds(self, data: list[Any]) -> bool:
        """`data` is the JSON value in a list, or an empty list."""
        return self._query.find_one(data) is not None

    @cached_property
    def holds_for_nothing(self) -> bool:
        return self.holds([{}])

    @property
    def paths(self) -> list[str]:
        """What to show of a document. Of a list that it filters, only the items that pass."""
        return list(dict.fromkeys(_shown(self._root, "$")))

    @property
    def required(self) -> list[tuple[str, Any]]:
        """Paths, each with a value that a document must have there for this to hold."""
        return _required(self._root, "$")


def _tests(expression: node.Expression, at: str) -> Iterator[Test]:
    """Raises ValueError for a costly form."""
    match expression:
        case node.LogicalExpression(left=left, right=right):
            yield from _tests(left, at)
            yield from _tests(right, at)
        case node.PrefixExpression(right=inner):
            yield from _tests(inner, at)
        case node.FilterQuery():
            yield from _reads(expression, at)
        case node.ComparisonExpression(left=left, operator=operator, right=right):
            for side, other in ((left, right), (right, left)):
                literal = (other.value,) if isinstance(other, node.FilterExpressionLiteral) else ()
                yield from _operand(side, at, operator, literal)
        case _:
            yield from _operand(expression, at, "()", ())


def _operand(
    expression: node.Expression, at: str, operator: str, literal: tuple[Any, ...]
) -> Iterator[Test]:
    if isinstance(expression, node.FunctionExtension):
        if expression.name in ("match", "search"):
            raise ValueError(f"condition cannot use {expression.name}(). Use == or contains.")
        for argument in expression.args:
            yield from _operand(argument, at, "()", ())
    elif isinstance(expression, node.FilterQuery):
        yield from _reads(expression, at, operator, literal)


def _reads(
    query: node.FilterQuery, at: str, operator: str = "", literal: tuple[Any, ...] = ()
) -> Iterator[Test]:
    for path, inner in _filters(query, at):
        yield from _tests(inner, path)
    if operator or query.query.singular_query():
        yield Test(_path(query, at), operator, literal)


def _steps(query: node.FilterQuery) -> Iterator[Any]:
    if isinstance(query, node.RootFilterQuery):
        raise ValueError(f"In condition, start each path with @ and not with $. {_EXAMPLE}")
    for segment in query.query.segments:
        if not isinstance(segment, JSONPathChildSegment) or len(segment.selectors) > 1:
            raise ValueError("condition cannot use .. or [a,b], which are slow. Write each path.")
        yield segment.selectors[0]


def _written(step: Any, with_filter: bool = False) -> str:
    if isinstance(step, NameSelector) and re.fullmatch(r"[A-Za-z_]\w*", step.name, re.ASCII):
        return f".{step.name}"
    # The library writes `!(a == b)` back without its brackets, so such a filter is left out.
    if isinstance(step, FilterSelector) and (not with_filter or re.search("!(?!=)", str(step))):
        return "[*]"
    return f"[{step}]"


def _path(query: node.FilterQuery, at: str, with_filters: bool = False) -> str:
    return at + "".join(_written(step, with_filters) for step in _steps(query))


def _filters(query: node.FilterQuery, at: str) -> Iterator[tuple[str, node.Expression]]:
    """Each filter inside a path, with the path of the items that it tests."""
    for step in _steps(query):
        at += _written(step)
        if isinstance(step, FilterSelector):
            yield at, step.expression.expression


def _shown(expression: node.Expression, at: str) -> Iterator[str]:
    match expression:
        case node.LogicalExpression() | node.ComparisonExpression():
            yield from _shown(expression.left, at)
            yield from _shown(expression.right, at)
        case node.PrefixExpression(right=inner):
            yield from _shown(inner, at)
        case node.FunctionExtension(args=arguments):
            for argument in arguments:
                yield from _shown(argument, at)
        case node.FilterQuery():
            path = _path(expression, at, with_filters=True)
            if isinstance(last := [None, *_steps(expression)][-1], FilterSelector):
                yield from _shown(last.expression.expression, path)
            else:
                yield path


def _required(expression: node.Expression, at: str) -> list[tuple[str, Any]]:
    match expression:
        case node.LogicalExpression(left=left, operator=operator, right=right):
            first, second = _required(left, at), _required(right, at)
            if operator == "&&":
                return first + second
            both = set(map(repr, second))  # `true` is not 1
            return [pair for pair in first if repr(pair) in both]
        case node.FilterQuery():
            filters = _filters(expression, at)
            return [pair for path, inner in filters for pair in _required(inner, path)]
        case node.ComparisonExpression(left=left, operator="==", right=right):
            return [
                (_path(query, at), literal.value)
                for query, literal in ((left, right), (right, left))
                if isinstance(query, node.FilterQuery)
                and isinstance(literal, node.FilterExpressionLiteral)
            ]
    return []
