"""A turn's one commit. Many turns share a transaction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from checkback_scheduler.db.rows import FOLLOW_UPS, INBOX, OUTBOX, TURNS
from checkback_scheduler.db.statements import ForEach
from checkback_scheduler.db.tables import follow_ups, inbox, transcript
from checkback_scheduler.mailbox import records, seen_keys, threads
from checkback_scheduler.mailbox.approvals.editing import ThreadApprovals, end_with
from checkback_scheduler.mailbox.cancelling import (
    active_follow_ups,
    cancel_follow_ups,
    drop_posts_for,
)
from checkback_scheduler.mailbox.claims import Claim
from checkback_scheduler.model.approval import Approval
from checkback_scheduler.model.copying import replace
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.reasons import Reason
from checkback_scheduler.model.values import (
    InboxItem,
    OutboxPost,
    Record,
    Thread,
    TranscriptEntry,
    TurnRecord,
)

Verdict = Literal["committed", "stale", "yielded", "lost"]

_APPEND = ForEach(transcript.c, lambda given: given.inserted_into(transcript))


@dataclass
class TurnResult:
    """All that a turn changes. It is stored in one transaction, or not at all."""

    inbox: list[InboxItem] = field(default_factory=list)
    follow_ups: list[FollowUp] = field(default_factory=list)
    """With `inbox`, every claimed input as it should be stored: see `progress`."""
    added: list[FollowUp] = field(default_factory=list)
    cancelled: list[str] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)
    """Repeats whose earlier runs' unsent posts give way to this turn's."""
    entries: list[TranscriptEntry] = field(default_factory=list)
    replaces_entry: int | None = None
    """The number of the thread's last entry, if the new ones are to start in its place."""
    posts: list[OutboxPost] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    record: TurnRecord | None = None
    counts_as_unprompted: bool = False
    thread_changes: dict[str, Any] = field(default_factory=dict)
    approvals: list[Approval] = field(default_factory=list)
    """New requests."""
    reported: list[str] = field(default_factory=list)
    """Approvals whose calls this turn made and answered for, so that they need no other turn."""

    @classmethod
    def all_inputs(cls, claim: Claim, fate: Callable[..., Any], *details: Any) -> "TurnResult":
        """No agent ran, and every input meets the same fate: a function of `progress`."""
        return cls(
            [fate(item, *details) for item in claim.inbox],
            [fate(item, *details) for item in claim.follow_ups],
        )


Finish = tuple[Claim, TurnResult | None]
"""Without a result, the inputs go back as they were."""


async def finish(connection: AsyncConnection, batch: Sequence[Finish]) -> list[Verdict]:
    locked = await threads.lock(connection, {claim.thread.id for claim, _ in batch})
    verdicts: list[Verdict] = []
    accepted: list[tuple[Claim, TurnResult]] = []
    released: list[Thread] = []
    for claim, result in batch:
        row = locked[claim.thread.id]
        verdict = _judge(claim, result, row)
        if verdict == "committed" and result and await _key_was_taken(connection, claim, result):
            verdict = "stale"
        if verdict == "committed" and result:
            accepted.append((claim, result))
            released.append(_after_turn(row.thread, claim, result))
        elif verdict != "lost":  # a lost attempt counts: the turn may be what stalled its worker
            await _refund(connection, claim)
            yielded = row.thread.yielded or verdict == "yielded"
            turns = row.thread.unprompted_turns + _is_wasted_run(claim, result, row.thread)
            released.append(replace(row.thread, crashes=0, yielded=yielded, unprompted_turns=turns))
        if verdict != "lost":  # a shutdown can hand the same claim in again, in this batch
            locked[claim.thread.id] = replace(row, turn_token=None)
        verdicts.append(verdict)
    await _write(connection, accepted)
    await threads.save_and_release(connection, released)
    return verdicts


def _judge(claim: Claim, result: TurnResult | None, row: threads.Locked) -> Verdict:
    if row.turn_token != claim.token:
        return "lost"
    if result is None or row.thread.stops != claim.thread.stops:
        return "stale"
    if claim.human_initiated:
        return "committed"
    if row.thread.version != claim.thread.version:
        return "stale"
    if row.message_waiting and result.counts_as_unprompted and not row.thread.yielded:
        return "yielded"
    return "committed"


async def _key_was_taken(connection: AsyncConnection, claim: Claim, result: TurnResult) -> bool:
    """Whether code took a key during the turn. The rerun's tool then finds that follow-up."""
    keys = [item.key for item in result.added if item.key]
    if not keys:
        return False
    holders = await FOLLOW_UPS.where(
        connection,
        follow_ups.c.thread == claim.thread.id,
        follow_ups.c.finished_at.is_(None),
        follow_ups.c.key.in_(keys),
    )
    known = {*result.cancelled, *(item.id for item in result.follow_ups)}
    others = [holder for holder in holders if holder.id not in known]
    return any(item.key_holder(others) for item in result.added)


def _after_turn(thread: Thread, claim: Claim, result: TurnResult) -> Thread:
    return replace(
        thread,
        crashes=0,
        yielded=thread.yielded and claim.human_initiated,
        last_entry=_first_number(claim, result) + len(result.entries) - 1,
        unprompted_turns=thread.unprompted_turns + result.counts_as_unprompted,
        templates=(thread.templates or 0) + sum(post.is_template for post in result.posts),
        **result.thread_changes,
    )


def _is_wasted_run(claim: Claim, result: TurnResult | None, thread: Thread) -> bool:
    """Such a run counts as an unprompted turn, since its own tool may be what interrupts it."""
    unattended = thread.person_wrote_at == claim.thread.person_wrote_at
    return result is not None and result.counts_as_unprompted and unattended


async def _refund(connection: AsyncConnection, claim: Claim) -> None:
    """A worker that lives to say so did not crash, so its attempt does not count."""
    for table, items in ((inbox, claim.inbox), (follow_ups, claim.follow_ups)):
        if items:
            update = table.update().where(
                table.c.id.in_([item.id for item in items]),
                table.c.attempts > 0,
                table.c.next_at.is_not(None),
            )
            await connection.execute(update.values(attempts=table.c.attempts - 1, status="pending"))


async def _write(connection: AsyncConnection, accepted: Sequence[tuple[Claim, TurnResult]]) -> None:
    results = [result for _, result in accepted]
    await INBOX.save(connection, [item for r in results for item in r.inbox])
    await FOLLOW_UPS.save(connection, [item for r in results for item in r.follow_ups])
    for claim, result in accepted:
        await seen_keys.note_holds(connection, result.follow_ups, claim.now)
        if result.cancelled:
            await cancel_follow_ups(
                connection, claim.thread.id, result.cancelled, claim.now, Reason.CANCELLED_BY_AGENT
            )
        if result.superseded:
            active = await active_follow_ups(connection, claim.thread.id)
            await drop_posts_for(
                connection, claim.thread.id, active, result.superseded, claim.now, Reason.SUPERSEDED
            )
    await FOLLOW_UPS.insert(connection, (item for r in results for item in r.added))
    for claim, result in accepted:
        await _write_approvals(connection, claim, result)
    await _append_entries(connection, accepted)
    await OUTBOX.insert(connection, (post for r in results for post in r.posts))
    await TURNS.insert(connection, (r.record for r in results if r.record))
    await records.write(connection, [record for r in results for record in r.records])


async def _write_approvals(connection: AsyncConnection, claim: Claim, result: TurnResult) -> None:
    """A turn that has nothing to do with approvals makes no query here."""
    approvals = ThreadApprovals(connection, claim.thread.id, claim.now)
    await end_with(connection, result.follow_ups, claim.now)
    for item in result.inbox:
        if item.kind == "approval" and item.finished_at:
            await approvals.give_up(item)
    if result.reported:
        await approvals.drop_wakes(result.reported)
    for new in result.approvals:
        await approvals.add(new)


async def _append_entries(
    connection: AsyncConnection, accepted: Sequence[tuple[Claim, TurnResult]]
) -> None:
    replaced = [
        {"of": claim.thread.id, "old": result.replaces_entry}
        for claim, result in accepted
        if result.replaces_entry is not None
    ]
    if replaced:
        delete = transcript.delete().where(
            transcript.c.thread == sa.bindparam("of"), transcript.c.number == sa.bindparam("old")
        )
        await connection.execute(delete, replaced)
    # Only the holder of the turn's lease appends, so the claim's count is still right.
    rows = [
        vars(entry) | {"thread": claim.thread.id, "number": number}
        for claim, result in accepted
        for number, entry in enumerate(result.entries, start=_first_number(claim, result))
    ]
    await _APPEND.run(connection, rows)


def _first_number(claim: Claim, result: TurnResult) -> int:
    return result.replaces_entry or claim.thread.last_entry + 1
