"""Checkback's worker, with a turn that only writes its transcript, its post and its record."""

from dataclasses import replace

from benchmarks.speed import seeding
from benchmarks.speed.workload import SLOTS, Stopwatch, Workload, contend
from checkback_scheduler.mailbox.claims import Claim
from checkback_scheduler.mailbox.commits import TurnResult
from checkback_scheduler.mailbox.outbox import Delivered, Delivery
from checkback_scheduler.model.clock import Clock
from checkback_scheduler.model.ids import new_id
from checkback_scheduler.model.options import WorkerOptions
from checkback_scheduler.model.progress import delivering
from checkback_scheduler.model.values import OutboxPost, TranscriptEntry, TurnRecord
from checkback_scheduler.store import Store
from checkback_scheduler.worker.worker import Worker


class InstantSender:
    async def gate(self, delivery: Delivery) -> None:
        return None

    async def send(self, delivery: Delivery) -> Delivered:
        return Delivered(delivery.post.id)

    async def reconcile(self, delivery: Delivery) -> None:
        return None


def reply(claim: Claim) -> TurnResult:
    turn, thread, now, fired = new_id(), claim.thread.id, claim.now, claim.follow_ups
    notes = [
        TranscriptEntry("follow_up", item.instruction, now, name=item.id, turn=turn)
        for item in fired
    ]
    return TurnResult(
        follow_ups=[delivering(replace(item, turn=turn)) for item in fired],
        entries=[*notes, TranscriptEntry("agent", "It has.", now, turn=turn)],
        posts=[OutboxPost(thread, "It has.", now, now, human_initiated=False, turn=turn)],
        record=TurnRecord(turn, thread, now, False, "replied", inputs=[item.id for item in fired]),
        counts_as_unprompted=True,
    )


async def run(workload: Workload) -> dict:
    stopwatch = Stopwatch(workload)

    async def turn(claim: Claim) -> TurnResult:
        for item in claim.follow_ups:
            stopwatch.job_started(item.due_at.timestamp())
        return reply(claim)

    store = Store(workload.url, Clock())
    await store.open()
    threads = await seeding.add_follow_ups(store, workload.schedule())
    if not workload.options.get("stale_statistics"):
        await seeding.settle(store, "ANALYZE")
    deliver = workload.options.get("deliver", True)
    options = WorkerOptions(unprompted_slots=SLOTS, send_slots=SLOTS)
    worker = Worker(store, options, turn, InstantSender(), ["web"] if deliver else [])

    worker.start()
    result = await stopwatch.result(lambda: seeding.nothing_due(store, deliver))
    await worker.stop()
    await seeding.expect(store, threads, "done" if deliver else "running")
    await store.close()
    return result


if __name__ == "__main__":
    contend(run)
