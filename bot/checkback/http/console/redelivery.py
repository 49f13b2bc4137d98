"""Giving a failed post another try. The model does not run again."""

from dataclasses import replace

from checkback_scheduler import FollowUp, ThreadEdit, progress, remaining_slots


async def retry_delivery(edit: ThreadEdit, turn: str, actor: str) -> bool:
    """False if the turn has no failed post."""
    endings = {(post.reason, post.finished_at) for post in await edit.resend(turn)}
    if not endings:
        return False
    behind = await edit.follow_ups(turn=turn)
    for item in behind:
        # One that failed by itself stays failed: the post is only the notice of that.
        if item.status == "failed" and (item.reason, item.finished_at) in endings:
            await edit.save(await _revived(edit, item))
    for subject in [item.id for item in behind] or [edit.thread.id]:
        await edit.log(actor, "retry", subject)
    return True


async def _revived(edit: ThreadEdit, item: FollowUp) -> FollowUp:
    """A repeat goes on from its next slot, unless another has taken its key."""
    keys = {other.key for other in await edit.active_follow_ups() if other.armed and other.key}
    if item.key not in keys and (slot := next(remaining_slots(item, edit.now), None)):
        return progress.rescheduled(item, slot, slot)
    return progress.delivering(replace(item, finished_at=None), "ran_out" if item.repeats else None)
