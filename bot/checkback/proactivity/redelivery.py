"""Giving a failed post another try. The model does not run again."""

from dataclasses import replace

from checkback.policy.policy import Policy
from checkback.proactivity.changes import CannotChange, Changes
from checkback.proactivity.requester import Requester
from checkback_scheduler import FollowUp, Reason, ThreadEdit, progress


async def retry_delivery(edit: ThreadEdit, turn: str, requester: Requester, policy: Policy) -> bool:
    """False if the turn has no failed post."""
    endings = {(post.reason, post.finished_at) for post in await edit.resend(turn)}
    if not endings:
        return False
    behind = await edit.follow_ups(turn=turn)
    for item in behind:
        # One that failed by itself stays failed: the post is only the notice of that.
        if item.status == "failed" and (item.reason, item.finished_at) in endings:
            await _undo_failure(edit, item, Changes(edit, requester, policy))
    for subject in [item.id for item in behind] or [edit.thread.id]:
        await edit.log(requester.id, "retry", subject)
    return True


async def _undo_failure(edit: ThreadEdit, item: FollowUp, changes: Changes) -> None:
    """A repeat goes on if it has a slot, a place and its key. All else ends with its post."""
    try:
        await changes.revive(item)
    except CannotChange:
        reason = Reason.RAN_OUT if item.repeats else None
        await edit.save(progress.delivering(replace(item, finished_at=None), reason))
