"""The database, which is only read: it is not created, upgraded or marked as in use."""

import asyncio
import os
from dataclasses import dataclass
from typing import Literal

from checkback.cli.doctor.finding import Finding, fault, ok, warning
from checkback_scheduler import (
    FINISH_THE_COPY,
    LET_IT_CREATE,
    REVISIONS,
    UNFINISHED_COPY,
    Database,
    DatabaseRefused,
    DatabaseUnavailable,
    Store,
)
from checkback_scheduler.reports import checkup

_SUBJECT = "Database"
_SECONDS = 20
_OTHER = "Point CHECKBACK_DATABASE_URL at another database."


@dataclass(frozen=True)
class Stored:
    """The finding about the database, and whether later checks can read from it."""

    finding: Finding
    state: Literal["current", "empty", "unreadable"] = "unreadable"


async def examine(store: Store, dev: bool) -> Stored:
    database = store.database
    where = checkup.location(database)
    try:
        async with asyncio.timeout(_SECONDS):
            return await _look(store, dev, where)
    except (DatabaseUnavailable, DatabaseRefused, TimeoutError) as error:
        fix = (
            "Check the file, its permissions and CHECKBACK_DATABASE_URL."
            if database.is_sqlite
            else "Check that the server runs, and the user, password and name in "
            "CHECKBACK_DATABASE_URL. `createdb` makes a missing database."
        )
        return Stored(fault(_SUBJECT, f"cannot use {where}: {str(error) or 'no answer'}", fix))


def connection(database: Database) -> list[Finding]:
    return [
        warning(_SUBJECT, remark.text, remark.fix) if remark.fix else ok(_SUBJECT, remark.text)
        for remark in checkup.remarks(database)
    ]


async def _look(store: Store, dev: bool, where: str) -> Stored:
    database = store.database
    if problem := _unwritable(database):
        return Stored(problem)
    revision = await checkup.revision(database)
    if revision is None:
        if database.is_sqlite or await checkup.may_create_tables(database):
            return Stored(ok(_SUBJECT, f"{where} is new; the first start sets it up"), "empty")
        detail = f"the user may not create tables in {where}"
        return Stored(fault(_SUBJECT, detail, LET_IT_CREATE), "empty")
    if revision == UNFINISHED_COPY:
        return Stored(fault(_SUBJECT, f"{where} holds an unfinished copy", FINISH_THE_COPY))
    if revision not in REVISIONS:
        detail = f"{where} has format {revision}, from a newer release"
        return Stored(fault(_SUBJECT, detail, "Upgrade Checkback, or restore a backup."))
    if revision != REVISIONS[-1]:
        detail = f"{where} has format {revision}; the next start upgrades it to {REVISIONS[-1]}"
        return Stored(warning(_SUBJECT, detail, "Back it up first."))
    return Stored(await _right_mode(store, dev, where), "current")


def _unwritable(database: Database) -> Finding | None:
    """SQLite also writes two files beside its own."""
    if file := checkup.sqlite_file(database):
        if not file.parent.is_dir():
            fix = "Create it, or correct CHECKBACK_DATABASE_URL."
            return fault(_SUBJECT, f"there is no folder {file.parent}", fix)
        for path in (file.parent, file):
            if path.exists() and not os.access(path, os.W_OK):
                return fault(_SUBJECT, f"cannot write to {path}", "Give it to the bot's user.")
    return None


async def _right_mode(store: Store, dev: bool, where: str) -> Finding:
    stored = (await store.state.read()).get("mode")
    mode = stored.value if stored else {}
    if dev and mode.get("served"):
        return fault(_SUBJECT, f"`serve` has used {where}, so `dev` refuses it", _OTHER)
    if not dev and mode.get("clock_offset_seconds"):
        return fault(_SUBJECT, f"`dev` moved the clock of {where}, so `serve` refuses it", _OTHER)
    return ok(_SUBJECT, f"{where}, format {REVISIONS[-1]}")
