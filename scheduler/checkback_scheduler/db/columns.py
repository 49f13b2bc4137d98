"""Column types that behave the same on SQLite and PostgreSQL."""

import json
import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """PostgreSQL refuses NUL, and a lone surrogate is not UTF-8. Both become U+FFFD."""
    return text if text.isascii() and "\x00" not in text else _UNSTORABLE.sub("\ufffd", text)


def _to_milliseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def _from_milliseconds(count: int) -> datetime:
    return _EPOCH + count * _MILLISECOND


class Text(sa.TypeDecorator[str]):
    """Text in which what a database would refuse has been replaced."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and storable(value)


class Instant(sa.TypeDecorator[datetime]):
    """Milliseconds since 1970, in UTC."""

    impl = sa.BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> int | None:
        return None if value is None else _to_milliseconds(value)

    def process_result_value(self, value: int | None, dialect: sa.Dialect) -> datetime | None:
        return None if value is None else _from_milliseconds(value)


class Document(sa.TypeDecorator[Any]):
    """JSON as ASCII text, since PostgreSQL's JSONB refuses an escaped NUL too."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        return None if value is None else json.dumps(value)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else json.loads(value)


class Texts(sa.TypeDecorator[Iterable[str]]):
    """A list as one parameter: an array on PostgreSQL, JSON on SQLite."""

    impl = sa.Text
    cache_ok = True

    def load_dialect_impl(self, dialect: sa.Dialect) -> sa.types.TypeEngine[Any]:
        return sa.Text() if dialect.name == "sqlite" else sa.ARRAY(sa.Text)

    def process_bind_param(self, value: Iterable[str] | None, dialect: sa.Dialect) -> Any:
        texts = [storable(text) for text in value or ()]
        return json.dumps(texts) if dialect.name == "sqlite" else texts


Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
NOW = sa.bindparam("now", type_=Instant)
ONE: sa.ColumnElement[int] = sa.literal_column("1")
"""As a limit that the planner can see."""

Convert = Callable[[Any], Any]
_ENCODERS: dict[type, Convert] = {Text: storable, Instant: _to_milliseconds, Document: json.dumps}
_DECODERS: dict[type, Convert] = {
    Instant: _from_milliseconds,
    Document: json.loads,
    sa.Boolean: bool,
}


def encoder_of(kind: sa.types.TypeEngine[Any], dialect: sa.Dialect) -> Convert | None:
    """What turns a value other than None into what the driver takes, if anything must."""
    if isinstance(kind, Texts):
        return lambda texts: kind.process_bind_param(texts, dialect)
    return _ENCODERS.get(type(kind))


def decoder_of(kind: sa.types.TypeEngine[Any]) -> Convert | None:
    return _DECODERS.get(type(kind))


class _Among(sa.FunctionElement[bool]):
    inherit_cache = True


@compiles(_Among)
def _among(element: _Among, compiler: Any, **options: Any) -> str:
    column, texts = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({texts}))"
    return f"{column} = ANY({texts})"


def among(column: sa.ColumnElement[str], name: str = "ids") -> sa.ColumnElement[bool]:
    """`IN` the list of that name. The SQL is the same whatever its length."""
    return _Among(column, sa.bindparam(name, type_=Texts))


def one_of(column: sa.ColumnElement[str], texts: Iterable[str]) -> sa.ColumnElement[bool]:
    """`IN`, for a list that may be longer than a statement's limit on parameters."""
    return _Among(column, sa.bindparam(None, list(texts), type_=Texts))


def mentions(document: sa.ColumnElement[Any], text: str) -> sa.ColumnElement[bool]:
    """Whether a `Document`'s stored JSON has this text in it. SQLite ignores ASCII case."""
    return sa.type_coerce(document, sa.Text).contains(text, autoescape=True)


def unindexed(column: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
    """The same number, but a planner will not walk a whole index for its sake."""
    return column + sa.literal_column("0")


class RealNow(sa.FunctionElement[int]):
    """The database's own time in milliseconds. Leases go by it, so replicas need not agree."""

    type = sa.BigInteger()
    inherit_cache = True


@compiles(RealNow, "postgresql")
def _real_now_postgresql(*_: Any, **__: Any) -> str:
    return "CAST(extract(epoch FROM statement_timestamp()) * 1000 AS BIGINT)"


@compiles(RealNow, "sqlite")
def _real_now_sqlite(*_: Any, **__: Any) -> str:
    return "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)"
