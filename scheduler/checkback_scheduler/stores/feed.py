"""What the web channel has shown. Rows are added under the thread's lock, so in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from checkback_scheduler.db.batcher import Batcher
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import FOLLOW_UPS, THREADS, WEB_MESSAGES
from checkback_scheduler.db.statements import ForEach
from checkback_scheduler.db.tables import shown
from checkback_scheduler.mailbox import threads
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.values import Thread, WebMessage

_t = THREADS.table.c
_f = FOLLOW_UPS.table.c
_ADD = ForEach(WEB_MESSAGES.columns, lambda new: new.inserted_into(shown).on_conflict_do_nothing())


@dataclass(frozen=True)
class ThreadListing:
    """A line in a person's list of threads."""

    id: str
    title: str
    unread: int
    waiting: bool
    """It has a follow-up ahead."""
    paused: bool


class Feed:
    """The web chat's messages and its lists of threads."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.add = Batcher(self._add_all)

    async def _add_all(self, messages: Sequence[WebMessage]) -> list[None]:
        """Adding the same id again changes nothing."""
        async with self._database.write("shown") as connection:
            locked = await threads.lock(connection, {message.thread for message in messages})
            await _ADD.run(connection, [vars(message) for message in messages])
            await threads.touch(connection, locked)
        return [None] * len(messages)

    async def after(self, thread: str, position: int, limit: int) -> list[tuple[int, WebMessage]]:
        query = sa.select(shown.c.position, *WEB_MESSAGES.columns).where(
            shown.c.thread == thread, shown.c.position > position
        )
        async with self._database.read() as connection:
            rows = await connection.execute(query.order_by(shown.c.position).limit(limit))
            return [(row[0], WebMessage(*row[1:])) for row in rows]

    async def threads(self, owner: str | None, offset: int, limit: int) -> list[Thread]:
        """Web threads, the newest first: everyone's, or one person's."""
        c = THREADS.table.c
        query = THREADS.select.where(c.channel == "web", *([c.owner == owner] if owner else []))
        query = query.order_by(c.created_at.desc(), c.id).offset(offset).limit(limit)
        async with self._database.read() as connection:
            return await THREADS.read(connection, query)

    async def listed(self, owner: str, limit: int, only: str | None = None) -> list[ThreadListing]:
        """A person's web threads, the one with the latest message first; or `only` one of them."""
        here = shown.c.thread == _t.id
        latest = sa.select(sa.func.max(shown.c.position)).where(here).scalar_subquery()
        unread = sa.select(sa.func.count()).where(
            here, shown.c.position > sa.func.coalesce(_t.read_up_to, 0), shown.c.role != "person"
        )
        waiting = sa.exists().where(_f.thread == _t.id, _f.finished_at.is_(None))
        paused = _t.paused_at.is_not(None)
        wanted = _t.id == only if only else latest.is_not(None) | waiting
        query = sa.select(_t.id, _t.title, unread.scalar_subquery(), waiting, paused).where(
            _t.owner == owner, _t.channel == "web", wanted
        )
        query = query.order_by(sa.func.coalesce(latest, 0).desc(), _t.id).limit(limit)
        async with self._database.read() as connection:
            return [ThreadListing(*row) for row in await connection.execute(query)]

    async def mark_read(self, thread: str, position: int) -> None:
        seen = sa.select(sa.func.max(shown.c.position)).where(
            shown.c.thread == thread, shown.c.position <= position
        )
        update = THREADS.table.update().values(read_up_to=seen.scalar_subquery())
        behind = sa.func.coalesce(_t.read_up_to, 0) < position
        async with self._database.write("shown") as connection:
            await connection.execute(update.where(_t.id == thread, behind))

    async def is_working(self, thread: str) -> bool:
        """Whether a message waits for its turn, a turn runs, or a post is on its way."""
        busy = sa.or_(*(c.is_not(None) for c in (_t.message_at, _t.turn_token, _t.send_at)))
        async with self._database.read() as connection:
            return bool(await connection.scalar(sa.select(busy).where(_t.id == thread)))

    async def finished(self, thread: str, limit: int) -> list[FollowUp]:
        """The latest first."""
        query = FOLLOW_UPS.select.where(_f.thread == thread, _f.finished_at.is_not(None))
        async with self._database.read() as connection:
            return await FOLLOW_UPS.read(
                connection, query.order_by(_f.finished_at.desc()).limit(limit)
            )

    async def next_due(self, after: datetime) -> datetime | None:
        """The next turn or check in any thread."""
        soonest = [
            sa.select(sa.func.min(column)).where(column > after).scalar_subquery()
            for column in (_t.wake_at, _t.message_at, _f.check_at)
        ]
        async with self._database.read() as connection:
            times = (await connection.execute(sa.select(*soonest))).one()
        return min(filter(None, times), default=None)
