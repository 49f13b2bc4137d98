"""A database's URL, as people paste it."""

import re

import sqlalchemy as sa

from checkback_scheduler.db.errors import DatabaseRefused

_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}
# Hosts' consoles also offer it as a command, in quotes, or for Java.
_WRAPPED = re.compile(r"""(?:psql\s+)?(['"]?)(?:jdbc:)?(.*)\1""")
_PASSWORD = re.compile(r"^(postgres[^:]*://[^:/]*:)([^/?]*)(?=@)")


def parse(text: str) -> sa.URL:
    if wrapped := _WRAPPED.fullmatch(text.strip()):
        text = wrapped[2]
    text = _PASSWORD.sub(lambda found: found[1] + found[2].replace("@", "%40"), text)
    try:
        url = sa.make_url(text)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (sa.exc.ArgumentError, KeyError, ValueError):
        raise DatabaseRefused(
            "the database URL must look like sqlite:///checkback.db or postgresql://user@host/name"
        ) from None
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise DatabaseRefused("SQLite needs a file, as in sqlite:///checkback.db")
    if url.password == "[YOUR-PASSWORD]":
        raise DatabaseRefused("the database URL still says [YOUR-PASSWORD]. Put yours there.")
    return url
