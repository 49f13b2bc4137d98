"""What a platform says of a post after its send: that it arrived, or that it never will."""

from checkback.monitoring.alerts import Alerts
from checkback.policy.policy import Policy
from checkback.proactivity.changes import CannotChange, Changes
from checkback.proactivity.requester import CODE
from checkback_channels.posts import Accepted, Delivered, Refused
from checkback_channels.windows import Closed
from checkback_scheduler import Delivery, FollowUp, Store, ThreadEdit, outbox, progress, storable

Word = Accepted | Delivered | Refused | Closed


async def settle(
    store: Store, policy: Policy, alerts: Alerts, id: str, word: Word, receipt: str
) -> None:
    for post in await store.posts([storable(id)]):
        failure = None
        async with store.edit(post.thread) as edit:
            if isinstance(word, Closed):
                await edit.late_word.closed(id, receipt)
            elif isinstance(word, Refused):
                reason = storable(word.reason)
                failure = reason if await edit.late_word.refused(id, receipt, reason) else None
            else:
                receipt, certain = storable(word.receipt or receipt), isinstance(word, Delivered)
                for repeat in await edit.late_word.arrived(id, receipt, certain):
                    await _go_on(edit, repeat, policy)
        if failure is not None:
            store.observer.send_ended(
                Delivery(edit.thread, "", post), outbox.End("failed", failure)
            )
            await alerts.tell_undelivered(edit.thread, failure)


async def _go_on(edit: ThreadEdit, repeat: FollowUp, policy: Policy) -> None:
    try:
        await Changes(edit, CODE, policy).revive(repeat)
    except CannotChange:  # that was its last run, or it was called off meanwhile
        await edit.save(progress.ended(repeat, edit.now))
