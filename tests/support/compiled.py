"""Each test has a new engine, and would spend a tenth of its time compiling the same SQL again."""

import sqlalchemy as sa

from checkback_scheduler.db import statements


class _ByDriver(dict):
    """SQLAlchemy's key starts with the dialect, of which each engine has its own."""

    def get(self, key):
        return super().get((type(key[0]), *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


def share_compiled_statements():
    shared = _ByDriver()

    @sa.event.listens_for(sa.Engine, "engine_connect")
    def use_it(connection):
        connection.execution_options(compiled_cache=shared)

    _share_the_schedulers_own()


def _share_the_schedulers_own():
    """Each worker builds statements for its lanes, and those go past SQLAlchemy's cache."""
    compile_anew, shared = statements._Compiled, {}

    def compile_once(clause, dialect):
        if (shape := clause._generate_cache_key()) is None:
            return compile_anew(clause, dialect)
        key = type(dialect), shape.key, repr([bound.value for bound in shape.bindparams])
        if key not in shared:
            shared[key] = compile_anew(clause, dialect)
        return shared[key]

    statements._Compiled = compile_once
