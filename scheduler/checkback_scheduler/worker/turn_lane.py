"""Running claimed turns."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence

import sqlalchemy as sa

from checkback_scheduler.db.errors import DatabaseUnavailable
from checkback_scheduler.db.tables import threads
from checkback_scheduler.mailbox import claims
from checkback_scheduler.mailbox.claims import Claim
from checkback_scheduler.mailbox.commits import TurnResult, Verdict
from checkback_scheduler.mailbox.leases import Queue
from checkback_scheduler.model.backoff import backoff
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.progress import ended, retried
from checkback_scheduler.model.reasons import Reason, reason_code
from checkback_scheduler.model.values import InboxItem
from checkback_scheduler.store import Store
from checkback_scheduler.worker.lane import Lane, log, retry_while_unavailable

RunTurn = Callable[[Claim], Awaitable[TurnResult]]

# Past this, even the run that would tell the thread of the failure has failed.
_LAST_ATTEMPT = claims.MAX_ATTEMPTS + 2


class TurnLane(Lane[Claim]):
    """Runs claimed turns and commits their results. A turn that raises is tried again later."""

    def __init__(
        self, store: Store, queue: Queue, slots: int, lease_seconds: float, run_turn: RunTurn
    ) -> None:
        super().__init__(store, queue, slots, lease_seconds)
        self._run_turn = run_turn
        self._interruptible: set[asyncio.Task[None] | None] = set()

    async def claim(self, limit: int) -> Sequence[Claim]:
        return await self.store.claim_turns(self.queue, limit, self.lease_seconds)

    def lease_of(self, job: Claim) -> tuple[str, str]:
        return job.thread.id, job.token

    async def run(self, job: Claim) -> None:
        try:
            await self._finish(job, await self._result_of(job))
        except asyncio.CancelledError:
            # A host that cuts off a tick may do so every time, so there the attempt counts.
            cut_off = asyncio.current_task() in self.ticks
            await self.store.finish_turn((job, self._failure(job) if cut_off else None))
            raise
        except DatabaseUnavailable:
            await self._finish(job, None)
        except Exception:
            log.exception("turn failed", extra=_ids(job))
            await self._finish(job, self._failure(job))

    def ended(self, result: TurnResult) -> None:
        """Called after each turn's commit."""

    async def renew(self) -> set[str]:
        """Also interrupts turns that can no longer commit, so that they spend nothing more."""
        running = dict(self.running)
        lost = await super().renew()
        ids = [job.thread.id for job in running.values()]
        async with self.store.database.read() as connection:
            query = sa.select(threads.c.id, threads.c.stops).where(threads.c.id.in_(ids))
            stops = {id: count for id, count in await connection.execute(query)}  # noqa: C416
        for task, job in running.items():
            doomed = job.thread.id in lost or stops[job.thread.id] != job.thread.stops
            if doomed and task in self._interruptible:
                self._interruptible.discard(task)
                task.cancel()
        return lost

    async def _result_of(self, claim: Claim) -> TurnResult | None:
        if not claim.inputs:
            return None
        if claim.attempts > _LAST_ATTEMPT:
            return self._failure(claim)
        self._interruptible.add(task := asyncio.current_task())
        try:
            return await self._run_turn(claim)
        except (asyncio.CancelledError, SystemExit) as error:
            # `cancelling` alone will not do: anyio, under an agent, takes a cancel back.
            stopped = self.closing or task not in self._interruptible
            if isinstance(error, asyncio.CancelledError) and (
                stopped or (task and task.cancelling())
            ):
                raise
            # Nobody stopped this turn, so it failed, and its attempt must count.
            raise RuntimeError(f"the turn raised {type(error).__name__}") from error
        finally:
            self._interruptible.discard(task)

    async def _finish(self, claim: Claim, result: TurnResult | None) -> None:
        verdict = await retry_while_unavailable(lambda: self.store.finish_turn((claim, result)))
        if result:
            self.ended(result)
            self.store.observer.turn_ended(result, verdict)
            if log.isEnabledFor(logging.INFO):
                _log_end(claim, result, verdict)

    def _failure(self, claim: Claim) -> TurnResult:
        now = self.store.clock.now()
        if claim.attempts >= _LAST_ATTEMPT:
            return TurnResult.all_inputs(claim, ended, now, "failed", Reason.KEPT_FAILING)
        at = now + backoff(claim.attempts)
        return TurnResult.all_inputs(claim, retried, at, Reason.ERROR)


def _log_end(claim: Claim, result: TurnResult, verdict: Verdict) -> None:
    """Without a record, no agent ran: the inputs were held, blocked or put off."""
    inputs: list[FollowUp | InboxItem] = [*result.follow_ups, *result.inbox]
    fields = _ids(claim)
    fields["reason"] = next((reason_code(item.reason) for item in inputs if item.reason), None)
    if record := result.record:
        fields |= {"turn_id": record.id, "agent": record.agent}
    if verdict == "committed":
        fields["scheduled_ids"] = [item.id for item in result.added]
    log.info("turn %s: %s", verdict, record.outcome if record else "not run", extra=fields)


def _ids(claim: Claim) -> dict[str, object]:
    return {"thread_id": claim.thread.id, "follow_up_ids": [item.id for item in claim.follow_ups]}
