"""A post's way through the outbox: claimed, marked as being sent, and settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import NOW, among, unindexed
from checkback_scheduler.db.rows import OUTBOX, THREADS
from checkback_scheduler.db.statements import ForEach, Statement
from checkback_scheduler.db.tables import follow_ups, outbox
from checkback_scheduler.db.tables import threads as thread_rows
from checkback_scheduler.mailbox import threads
from checkback_scheduler.mailbox.cancelling import end_posts
from checkback_scheduler.mailbox.leases import SEND, Queue
from checkback_scheduler.model.backoff import backoff
from checkback_scheduler.model.copying import replace
from checkback_scheduler.model.progress import ended, held
from checkback_scheduler.model.values import OutboxPost, Status, Thread


@dataclass(frozen=True)
class Delivery:
    """A thread's next post, with the lease under which it is being sent."""

    thread: Thread
    token: str
    post: OutboxPost


@dataclass(frozen=True)
class Delivered:
    """The post is in its thread."""

    receipt: str = ""


@dataclass(frozen=True)
class RetryLater:
    """It was certainly not posted. Try again after `seconds`, or with a backoff."""

    reason: str
    seconds: float | None = None


@dataclass(frozen=True)
class Unknown:
    """It may have been posted, so it is looked for before it is sent again."""

    reason: str
    our_fault: bool = False


@dataclass(frozen=True)
class Hold:
    """The policy does not allow it now. It waits for a later version of the policy."""

    reason: str
    policy_version: int
    until: datetime | None = None
    """Or for this time."""


@dataclass(frozen=True)
class End:
    """The post, and the rest of its turn's, will not be sent."""

    status: Status
    reason: str


SendOutcome = Delivered | RetryLater | Unknown | Hold | End

_TAKE = Statement(SEND.taking.returning(*THREADS.columns))
_heads = sa.select(threads.NEXT_POST.scalar_subquery()).where(among(thread_rows.c.id))
_HEADS = Statement(OUTBOX.select.where(outbox.c.position.in_(_heads)).order_by(threads.POST_ORDER))
_START = Statement(
    outbox.update()
    .where(among(outbox.c.id), unindexed(outbox.c.finished_at).is_(None))
    .values(
        status="running",
        held_under=None,
        attempts=outbox.c.attempts + 1,
        first_sent_at=sa.func.coalesce(outbox.c.first_sent_at, NOW),
    )
    .returning(*OUTBOX.columns)
)
_RELEASE = Statement(
    thread_rows.update()
    .where(among(thread_rows.c.id))
    .values(send_token=None, send_until=None, send_at=threads.DUE_TIMES["send_at"])
)
# Follow-ups that wait for nothing but their posts.
_delivering = follow_ups.c.next_at.is_(None) & follow_ups.c.held_under.is_(None)
_more_to_send = sa.exists().where(
    outbox.c.thread == follow_ups.c.thread,
    outbox.c.finished_at.is_(None),
    outbox.c.turn == follow_ups.c.turn,
)
_reason = sa.case((follow_ups.c.status == "held", None), else_=follow_ups.c.reason)
_DELIVERED = ForEach(
    outbox.c["thread", "turn", "finished_at"],
    lambda post: (
        _behind(post["thread"], post["turn"])
        .where(_delivering, ~_more_to_send)
        .values(status="done", reason=_reason, finished_at=post["finished_at"])
    ),
)


def queue_of(channel: str) -> Queue:
    return Queue(SEND, thread_rows.c.send_at, [thread_rows.c.channel == channel])


async def claim(
    connection: AsyncConnection, queue: Queue, now: datetime, limit: int, lease_seconds: float
) -> list[Delivery]:
    ids = await queue.lock_due(connection, now, limit)
    if not ids:
        return []
    token, rows = await SEND.take(connection, _TAKE, ids, lease_seconds)
    leased = {thread.id: thread for thread in map(THREADS.value, rows)}
    posts = await OUTBOX.fetch(connection, _HEADS, ids=ids)
    return [Delivery(leased[post.thread], token, post) for post in posts]


async def begin(
    connection: AsyncConnection, batch: Sequence[Delivery], lease_seconds: float
) -> list[OutboxPost | None]:
    """Record that a send starts. None where the lease was lost or the post was dropped."""
    tokens = await threads.lock_for_sending(connection, {d.thread.id for d in batch})
    ours = [d for d in batch if tokens[d.thread.id] == d.token]
    await SEND.extend(connection, [d.thread.id for d in ours], lease_seconds)
    ids, real_now = [d.post.id for d in ours], datetime.now(UTC)
    started = {p.id: p for p in await OUTBOX.fetch(connection, _START, ids=ids, now=real_now)}
    return [started.get(d.post.id) if tokens[d.thread.id] == d.token else None for d in batch]


async def settle(
    connection: AsyncConnection,
    batch: Sequence[tuple[Delivery, SendOutcome | None]],
    now: datetime,
    send_timeout: float,
) -> None:
    """Store each outcome and release the thread. No outcome only releases it."""
    tokens = await threads.lock_for_sending(connection, {d.thread.id for d, _ in batch})
    ours = [(d, outcome) for d, outcome in batch if tokens[d.thread.id] == d.token]
    cleanups = [
        _cleanup(d.post, now + timedelta(seconds=send_timeout if isinstance(o, Unknown) else 0))
        for d, o in batch
        if tokens[d.thread.id] != d.token and isinstance(o, Delivered | Unknown)
        if d.post.role != "cleanup"
    ]
    await OUTBOX.insert(connection, cleanups)
    await _record_sent(connection, [(d.post, o) for d, o in ours if isinstance(o, Delivered)], now)
    for delivery, outcome in ours:
        if isinstance(outcome, End):
            await _end(connection, delivery.post, outcome, now)
        elif isinstance(outcome, RetryLater | Unknown | Hold):
            await _keep(connection, delivery.post, outcome, now)
    # A request that timed out may still land, so nobody reads the thread for it until then.
    unsure = {d.thread.id for d, outcome in ours if isinstance(outcome, Unknown)}
    await SEND.release(connection, unsure, rest_seconds=send_timeout)
    await _RELEASE.run(connection, ids={d.thread.id for d, _ in ours} - unsure)
    # After a plain delivery only `send_at` has changed, and the release has set it.
    delivered = {d.thread.id for d, outcome in ours if isinstance(outcome, Delivered)}
    await threads.refresh_due(connection, tokens.keys() - delivered)


def _cleanup(post: OutboxPost, at: datetime) -> OutboxPost:
    """A process that froze after its last lease check may have posted beside its successor."""
    return OutboxPost(post.thread, post.id, at, at, role="cleanup")


async def _record_sent(
    connection: AsyncConnection, sent: Sequence[tuple[OutboxPost, Delivered]], now: datetime
) -> None:
    posts = [replace(ended(post, now), receipt=outcome.receipt) for post, outcome in sent]
    await OUTBOX.save(connection, posts)
    await _DELIVERED.run(connection, [vars(post) for post in posts if post.turn])


async def _keep(
    connection: AsyncConnection,
    post: OutboxPost,
    outcome: RetryLater | Unknown | Hold,
    now: datetime,
) -> None:
    if not await OUTBOX.where(connection, outbox.c.id == post.id, outbox.c.finished_at.is_(None)):
        return  # dropped meanwhile
    if isinstance(outcome, Hold):
        post = held(post, outcome.reason, outcome.policy_version, outcome.until)
        waiting = _behind(post.thread, post.turn).where(_delivering)
        await connection.execute(waiting.values(status="held", reason=outcome.reason))
        await _hold_later_parts(connection, post)
    elif isinstance(outcome, RetryLater):
        # Waiting as long again as it has waited backs off whichever step is failing.
        waited = min(max(now - post.created_at, backoff(1)), timedelta(minutes=1))
        wait = waited if outcome.seconds is None else timedelta(seconds=outcome.seconds)
        post = replace(post, reason=outcome.reason, next_at=now + wait)
    else:
        post = replace(post, reason=outcome.reason, faults=post.faults + outcome.our_fault)
    await OUTBOX.save(connection, [post])


async def _hold_later_parts(connection: AsyncConnection, post: OutboxPost) -> None:
    """Or the second part would overtake the first, if the policy changed between them."""
    parts = outbox.update().where(
        outbox.c.thread == post.thread,
        outbox.c.finished_at.is_(None),
        outbox.c.turn == (post.turn or ""),
        outbox.c.status.in_(["pending", "held"]),
    )
    hold = {"reason": post.reason, "held_under": post.held_under, "next_at": post.next_at}
    await connection.execute(parts.values(status="held", **hold))


async def _end(connection: AsyncConnection, post: OutboxPost, end: End, now: datetime) -> None:
    await end_posts(connection, post.thread, {post.turn} - {None}, now, end.status, end.reason)
    await OUTBOX.save(connection, [ended(post, now, end.status, end.reason)])
    behind = _behind(post.thread, post.turn).values(reason=end.reason, finished_at=now)
    if end.status == "cancelled":
        await connection.execute(behind.where(_delivering).values(status="done"))
    else:  # a repeat ends too: its next post would fare no better
        final = {"next_at": None, "held_under": None, "check_at": None}
        await connection.execute(behind.values(status=end.status, **final))


def _behind(thread: Any, turn: Any) -> sa.Update:
    """The active follow-ups whose latest turn this is."""
    return follow_ups.update().where(
        follow_ups.c.thread == thread,
        follow_ups.c.finished_at.is_(None),
        follow_ups.c.turn.is_not(None) & (follow_ups.c.turn == turn),
    )
