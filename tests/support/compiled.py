"""Each test has a new engine, and would spend a tenth of its time compiling the same SQL again."""

import sqlalchemy as sa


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
