"""What hearing someone's reply, or waiting for it, needs of the bot's own rows."""

from datetime import datetime

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import FOLLOW_UPS, INBOX, OUTBOX
from checkback_scheduler.db.tables import follow_ups, inbox, outbox, passes, threads, transcript
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.values import InboxItem, OutboxPost


async def messages_since(database: Database, thread: str, since: datetime) -> list[InboxItem]:
    """What people have said to the bot there, oldest first."""
    query = INBOX.select.where(
        inbox.c.thread == thread, inbox.c.kind == "message", inbox.c.created_at >= since
    )
    async with database.read() as connection:
        return await INBOX.read(connection, query.order_by(inbox.c.position))


async def posts_for(
    database: Database, thread: str, person: str, since: datetime
) -> list[OutboxPost]:
    """What answered or reminded them since then. Nothing, if someone has said `stop` last."""
    c = outbox.c
    # An answer can be quicker than the record that its question was delivered.
    out = ((c.status == "done") & (c.finished_at >= since)) | (
        c.finished_at.is_(None) & c.first_sent_at.is_not(None)
    )
    listening = sa.exists().where(threads.c.id == thread, ~threads.c.stopped)
    async with database.read() as connection:
        posts = await OUTBOX.where(connection, c.thread == thread, out, listening)
        if not posts:
            return []
        theirs = sa.select(inbox.c.turn).where(inbox.c.thread == thread, inbox.c.person == person)
        turns = set(await connection.scalars(theirs.where(inbox.c.kind == "message"))) - {None}
    return [p for p in posts if person in (p.person, *p.data.get("askers", ())) or p.turn in turns]


async def writers(database: Database, thread: str) -> dict[str, str]:
    """The names of those who wrote there, by their id."""
    said = sa.select(inbox.c.person, inbox.c.name).where(inbox.c.thread == thread)
    entry = transcript.c
    remarked = sa.select(entry.person, entry.name).where(
        entry.thread == thread, entry.source.in_(["person", "remark"])
    )
    return await _names(database, sa.union(said, remarked))


async def called(database: Database, channel: str, name: str) -> dict[str, str]:
    """Those on a channel who wrote anywhere, or may sign in, under exactly this name or id."""
    queries = [
        sa.select(table.c.person, table.c.name).where(
            table.c.person.startswith(f"{channel}:", autoescape=True),
            (sa.func.lower(table.c.name) == sa.func.lower(name))
            | table.c.person.in_([name, f"{channel}:{name}"]),
        )
        for table in (inbox, passes)
    ]
    return await _names(database, sa.union(*queries))


async def waiting(database: Database, source: str, place: str) -> list[FollowUp]:
    """The watches on a source, in the thread `place` or in those whose ids go on from it."""
    c = follow_ups.c
    within = (c.thread == place) | c.thread.startswith(f"{place}:", autoescape=True)
    async with database.read() as connection:
        return await FOLLOW_UPS.where(
            connection, c.source == source, c.finished_at.is_(None), within
        )


async def _names(database: Database, query: sa.CompoundSelect[str, str]) -> dict[str, str]:
    async with database.read() as connection:
        rows = [row for row in await connection.execute(query) if row[0]]
    return dict(sorted((id, name) for id, name in rows))  # an empty name sorts first, and loses
