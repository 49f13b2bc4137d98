"""Leasing threads for a turn, together with the inputs of that turn."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.columns import NOW, among
from checkback_scheduler.db.rows import FOLLOW_UPS, INBOX, THREADS
from checkback_scheduler.db.statements import Statement
from checkback_scheduler.db.tables import WAITING_REMINDER, follow_ups, inbox, threads
from checkback_scheduler.mailbox.leases import TURN, Queue
from checkback_scheduler.model.copying import replace
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.values import InboxItem, Thread

MAX_ATTEMPTS = 5
MAX_INPUTS_A_TURN = 100
_ATTEMPTS_IN_COMPANY = 3

Input = InboxItem | FollowUp

# A thread whose turn dies a second time may be what kills the process. Each process runs one of
# those at a time, so a thread that only stood beside it gets a run without it.
_suspect = sa.and_(threads.c.crashes > sa.literal_column("0"), threads.c.turn_token.is_not(None))

PEOPLE = Queue(TURN, threads.c.message_at, [~_suspect])
UNPROMPTED = Queue(TURN, threads.c.wake_at, [~_suspect, threads.c.message_at.is_(None)])
# A second way in for plain reminders, which need no model and so should wait behind none.
REMINDERS = Queue(
    TURN,
    follow_ups.c.next_at,
    [*UNPROMPTED.conditions, follow_ups.c.thread == threads.c.id, sa.text(WAITING_REMINDER)],
)
SUSPECTS = Queue(TURN, sa.func.coalesce(threads.c.message_at, threads.c.wake_at), [_suspect])

_in_destination = threads.c.destination == sa.bindparam("destination")
_IN_DESTINATION = Queue(TURN, threads.c.wake_at, [*UNPROMPTED.conditions, _in_destination])

_crashes = threads.c.crashes + sa.case((threads.c.turn_token.is_(None), 0), else_=1)
_TAKE = Statement(TURN.taking.values(crashes=_crashes).returning(*THREADS.columns))
# A message that is backing off comes along with a newer one, to keep their order.
_DUE_INBOX = Statement(
    INBOX.select.where(
        among(inbox.c.thread),
        inbox.c.finished_at.is_(None),
        (inbox.c.next_at <= NOW) | (inbox.c.kind == "message"),
    ).order_by(inbox.c.thread, inbox.c.position)
)
_DUE_FOLLOW_UPS = Statement(
    FOLLOW_UPS.select.where(
        among(follow_ups.c.thread), follow_ups.c.finished_at.is_(None), follow_ups.c.next_at <= NOW
    ).order_by(*follow_ups.c["thread", "due_at", "created_at", "instruction"])
)
_START_INBOX = Statement(
    inbox.update().where(among(inbox.c.id)).values(attempts=inbox.c.attempts + 1)
)
_START_FOLLOW_UPS = Statement(
    follow_ups.update()
    .where(among(follow_ups.c.id))
    .values(attempts=follow_ups.c.attempts + 1, status="running", held_under=None)
)


@dataclass(frozen=True)
class Claim:
    """A leased thread and the inputs of its turn: people's messages, or else unprompted work."""

    thread: Thread
    token: str
    now: datetime
    human_initiated: bool
    inbox: Sequence[InboxItem]
    follow_ups: Sequence[FollowUp]

    @property
    def inputs(self) -> list[Input]:
        return [*self.inbox, *self.follow_ups]

    @property
    def attempts(self) -> int:
        """Counting this one."""
        return max((item.attempts for item in self.inputs), default=0)

    @property
    def exhausted(self) -> bool:
        """The inputs keep failing. This run is only for ending them."""
        return self.attempts > MAX_ATTEMPTS


async def claim(
    connection: AsyncConnection,
    queue: Queue,
    now: datetime,
    limit: int,
    lease_seconds: float,
    shares: Mapping[str, int] | None = None,
) -> list[Claim]:
    """The oldest first, but for `shares`: how many of each destination's unprompted to prefer."""
    ids = []
    for destination, share in (shares or {}).items():
        ids += await _IN_DESTINATION.lock_due(connection, now, share, destination=destination)
    ids = list(dict.fromkeys(ids + await queue.lock_due(connection, now, limit)))[:limit]
    if not ids:
        return []
    token, rows = await TURN.take(connection, _TAKE, ids, lease_seconds)
    leased = map(THREADS.value, rows)
    waiting = await _due_inputs(connection, ids, now)
    if queue is REMINDERS:
        waiting = {id: list(filter(_is_reminder, waiting[id])) for id in ids}
    claims = [_compose(thread, token, now, waiting[thread.id]) for thread in leased]
    await _count_attempts(connection, claims)
    place = {id: index for index, id in enumerate(ids)}
    return sorted(claims, key=lambda claim: place[claim.thread.id])


async def _due_inputs(
    connection: AsyncConnection, ids: Sequence[str], now: datetime
) -> dict[str, list[Input]]:
    found: list[Input] = [*await FOLLOW_UPS.fetch(connection, _DUE_FOLLOW_UPS, ids=ids, now=now)]
    found += await INBOX.fetch(connection, _DUE_INBOX, ids=ids, now=now)
    waiting = defaultdict(list)
    for item in found:
        waiting[item.thread].append(item)
    return waiting


def _is_reminder(item: Input) -> bool:
    return isinstance(item, FollowUp) and item.post_as_is


def _compose(thread: Thread, token: str, now: datetime, waiting: list[Input]) -> Claim:
    messages = [item for item in waiting if isinstance(item, InboxItem) and item.kind == "message"]
    if messages and all(
        m.status == "held" and (m.next_at is None or m.next_at > now) for m in messages
    ):
        waiting, messages = [item for item in waiting if item not in messages], []
    candidates: Sequence[Input] = messages or waiting
    in_doubt = thread.crashes or any(item.attempts >= _ATTEMPTS_IN_COMPANY for item in candidates)
    taken = candidates[: 1 if in_doubt else MAX_INPUTS_A_TURN]
    return Claim(
        thread,
        token,
        now,
        human_initiated=bool(messages),
        inbox=[replace(i, attempts=i.attempts + 1) for i in taken if isinstance(i, InboxItem)],
        follow_ups=[
            replace(f, attempts=f.attempts + 1, status="running", held_under=None)
            for f in taken
            if isinstance(f, FollowUp)
        ],
    )


async def _count_attempts(connection: AsyncConnection, claims: Sequence[Claim]) -> None:
    if ids := [item.id for claim in claims for item in claim.inbox]:
        await _START_INBOX.run(connection, ids=ids)
    if ids := [item.id for claim in claims for item in claim.follow_ups]:
        await _START_FOLLOW_UPS.run(connection, ids=ids)
