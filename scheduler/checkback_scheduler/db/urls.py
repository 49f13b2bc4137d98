"""A database's URL, as people paste it."""

import re
from urllib.parse import unquote

import sqlalchemy as sa

from checkback_scheduler.db.errors import DatabaseRefused

_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}
# Hosts' consoles also offer it as a command, as a line for .env, in quotes, or for Java.
_WRAPPED = re.compile(r"""(?:psql\s+(?:-d\s+)?|\w+=)?(['"]?)(?:jdbc:)?(.*)\1""")
_PASSWORD = re.compile(r"^(postgres[^:]*://[^:/]*:)([^/?]*)(?=@)")
# A password or a parameter may hold an @. The login ends at the first that an address follows.
_PARTS = re.compile(
    r"(?P<scheme>postgres[^:]*://)(?:(?P<login>.*?)@)??"
    r"(?P<address>(?:\[[^]@]*]|[^@/?:]*)(?::\d*)?/[^@?]*(?:\?\w+=.*)?)"
)


def parse(text: str) -> sa.URL:
    if wrapped := _WRAPPED.fullmatch(text.strip()):
        text = wrapped[2]
    try:
        url = sa.make_url(_escaped(text))
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (sa.exc.ArgumentError, KeyError, ValueError):
        raise DatabaseRefused(
            "the database URL must look like sqlite:///checkback.db or postgresql://user@host/name"
        ) from None
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise DatabaseRefused("SQLite needs a file, as in sqlite:///checkback.db")
    if url.password in ("[YOUR-PASSWORD]", "[YOUR_PASSWORD]"):
        raise DatabaseRefused(f"the database URL still says {url.password}. Put yours there.")
    return url.set(host=unquote(url.host)) if url.host else url  # libpq's way to name a socket


def _escaped(text: str) -> str:
    """Otherwise a piece of the password could be taken for the host, and be looked up and shown."""
    if not (parts := _PARTS.fullmatch(text)):
        return _PASSWORD.sub(lambda found: found[1] + found[2].replace("@", "%40"), text)
    login = parts["login"] or ""
    if "\N{REPLACEMENT CHARACTER}" in unquote(login):  # so its % signs are no escapes
        login = login.replace("%", "%25")
    pieces = (piece.replace("@", "%40") for piece in (login, parts["address"]))
    return parts["scheme"] + "@".join(filter(None, pieces))
