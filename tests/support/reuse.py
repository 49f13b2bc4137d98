"""Each test has a new bot, which would prepare the same SQL and the same tool again."""

import threading
from collections import defaultdict
from functools import cache

import sqlalchemy as sa

from checkback.core import tool
from checkback.testing import testbed
from checkback_scheduler import Database, testing
from checkback_scheduler.db import statements
from checkback_scheduler.db.tables import metadata


def reuse_preparations():
    # Every engine's default. A listener that set it would slow each statement down.
    sa.Engine._execution_options = sa.util.immutabledict(compiled_cache=_ByDriver())
    statements._Compiled = _once_for_each_shape(statements._Compiled)
    testbed.ScratchDatabase = _HandedOn
    tool.create_model = _once_for_fetch_url(tool.create_model)
    tool._flat_schema = cache(tool._flat_schema)


class _ByDriver(dict):
    """SQLAlchemy's key starts with the dialect, of which each engine has its own."""

    def get(self, key):
        return super().get((type(key[0]), *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


def _once_for_each_shape(compile_anew):
    """Each worker builds statements for its lanes, and those go past SQLAlchemy's cache."""
    known = {}

    def compiled(clause, dialect):
        if (shape := clause._generate_cache_key()) is None:
            return compile_anew(clause, dialect)
        key = type(dialect), shape.key, repr([bound.value for bound in shape.bindparams])
        if key not in known:
            known[key] = compile_anew(clause, dialect)
        return known[key]

    return compiled


def _once_for_fetch_url(create_anew):
    known = {}

    def create_model(name, /, **fields):
        if name != "fetch_url":
            return create_anew(name, **fields)
        if (key := repr(fields)) not in known:
            known[key] = create_anew(name, **fields)
        return known[key]

    return create_model


_emptied = defaultdict(list)  # by thread, since a connection works only in its own


class _HandedOn(testing.ScratchDatabase):
    """Closing empties it for a later test, so that SQLite keeps the statements it has parsed."""

    def __init__(self):
        self._emptied = _emptied[threading.get_ident()]
        if self._emptied:
            Database.__init__(self, "sqlite:///never-opened.db")
            self._plain, self._connection = self._emptied.pop()
        else:
            super().__init__()

    async def close(self):
        if self._plain is None:
            return
        for table in metadata.tables:
            self._plain.exec_driver_sql(f"DELETE FROM {table}")
        self._emptied.append((self._plain, self._connection))
        self._plain = self._connection = None
