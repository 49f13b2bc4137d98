"""What has lately ended badly."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import FOLLOW_UPS, OUTBOX
from checkback_scheduler.db.tables import ENDED_ODDLY, follow_ups, inbox, outbox, threads
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.values import OutboxPost, Thread
from checkback_scheduler.reports.backlog import AT_MOST
from checkback_scheduler.reports.search import threads_by_id


@dataclass(frozen=True)
class Trouble:
    """Rows of one kind that ended the same way."""

    kind: str
    """`follow_up`, `message`, `notification`, or `reply` for a post with no failed follow-up."""
    status: str
    reason: str
    count: int
    last_at: datetime
    confidential: bool
    """Whether any of them is in a confidential thread."""


async def troubles(database: Database, since: datetime, at_most: int = AT_MOST) -> list[Trouble]:
    """The latest first, out of the last `at_most` of each table."""
    sources = [
        _ended_badly(follow_ups, since).add_columns(sa.literal("follow_up").label("kind")),
        _ended_badly(inbox, since).add_columns(inbox.c.kind),
    ]
    latest = [sa.select(query.limit(at_most).subquery()) for query in sources]
    c = sa.union_all(*latest, _lost_replies(since, at_most)).subquery().c
    same, last_at = (c.kind, c.status, c.reason), sa.func.max(c.finished_at)
    private = sa.func.max(sa.cast(threads.c.confidential, sa.Integer)) > 0
    query = sa.select(*same, sa.func.count(), last_at, private).where(threads.c.id == c.thread)
    query = query.group_by(*same).order_by(last_at.desc())
    async with database.read() as connection:
        return [Trouble(*row) for row in await connection.execute(query)]


@dataclass(frozen=True)
class Cause:
    """Why some follow-ups were blocked or failed."""

    reason: str
    count: int
    example: str
    """One of their ids. It stands for the reason, whose words may be private."""
    confidential: bool
    """Whether all of them are in confidential threads."""


async def causes(database: Database, status: str) -> list[Cause]:
    """The commonest first, out of the last `AT_MOST` follow-ups that ended so."""
    latest = _ended_badly(follow_ups).where(follow_ups.c.status == status)
    c = latest.add_columns(follow_ups.c.id).limit(AT_MOST).subquery().c
    private = sa.func.min(sa.cast(threads.c.confidential, sa.Integer)) > 0
    query = sa.select(c.reason, sa.func.count(), sa.func.min(c.id), private).group_by(c.reason)
    query = query.where(threads.c.id == c.thread).order_by(sa.func.count().desc(), c.reason)
    async with database.read() as connection:
        return [Cause(*row) for row in await connection.execute(query)]


async def ended_like(database: Database, item: FollowUp) -> list[FollowUp]:
    """Those with its status and reason, itself among them, the latest first."""
    c = follow_ups.c
    query = _ended_badly(follow_ups).with_only_columns(*FOLLOW_UPS.columns)
    async with database.read() as connection:
        same = query.where(c.status == item.status, c.reason == item.reason)
        return await FOLLOW_UPS.read(connection, same)


async def failed_posts(database: Database, limit: int) -> list[tuple[OutboxPost, Thread]]:
    """The latest first."""
    query = _ended_badly(outbox).with_only_columns(*OUTBOX.columns)
    query = query.where(outbox.c.status == "failed", outbox.c.role != "cleanup").limit(limit)
    async with database.read() as connection:
        posts = await OUTBOX.read(connection, query)
        homes = await threads_by_id(connection, [post.thread for post in posts])
    return [(post, homes[post.thread]) for post in posts]


async def refusals(database: Database, channel: str, since: datetime) -> Trouble | None:
    """The channel's posts that have failed since then, with the latest one's reason."""
    latest = _ended_badly(outbox, since).add_columns(outbox.c.role).limit(AT_MOST).subquery().c
    query = sa.select(latest.reason, latest.finished_at, threads.c.confidential).where(
        threads.c.id == latest.thread,
        threads.c.channel == channel,
        latest.status == "failed",
        latest.role != "cleanup",
    )
    async with database.read() as connection:
        rows = (await connection.execute(query.order_by(latest.finished_at.desc()))).all()
    if not rows:
        return None
    reason, last_at, confidential = rows[0]
    return Trouble("reply", "failed", reason, len(rows), last_at, confidential)


def _lost_replies(since: datetime, at_most: int) -> sa.Select[str, str, datetime, str, str]:
    """A post that took its follow-up down with it is counted there."""
    posts = _ended_badly(outbox, since).add_columns(outbox.c.turn)
    c = posts.where(outbox.c.role != "cleanup").limit(at_most).subquery().c
    counted = sa.exists().where(
        follow_ups.c.thread == c.thread,
        follow_ups.c.finished_at == c.finished_at,
        follow_ups.c.turn == c.turn,
    )
    query = sa.select(c.status, c.reason, c.finished_at, c.thread, sa.literal("reply"))
    return query.where(c.status == "failed", ~counted)


def _ended_badly(
    table: sa.Table, since: datetime | None = None
) -> sa.Select[str, str, datetime, str]:
    c = table.c
    query = sa.select(c.status, c.reason, c.finished_at, c.thread).where(
        sa.text(ENDED_ODDLY), c.status.in_(["failed", "blocked"])
    )
    if since:
        query = query.where(c.finished_at >= since)
    return query.order_by(c.finished_at.desc(), c.id.desc())
