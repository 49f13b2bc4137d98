"""Stopping, pausing and resuming a thread."""

from dataclasses import replace
from datetime import datetime

from checkback.policy.horizon import RAN_OUT
from checkback.proactivity import describe
from checkback.proactivity.requester import CODE
from checkback_scheduler import FollowUp, InboxItem, Reason, Thread, ThreadEdit


async def stop(edit: ThreadEdit) -> tuple[list[FollowUp], list[InboxItem]]:
    """Returns the follow-ups and the waiting messages that it called off."""
    messages = await edit.stop_turns(Reason.STOPPED)
    ids = [item.id for item in await edit.active_follow_ups() if item.set_by == "agent"]
    edit.change(stopped=True)
    await edit.approvals.withdraw(await edit.approvals.waiting(), Reason.STOPPED)
    return await edit.cancel(ids, Reason.STOPPED), messages


async def withdraw(edit: ThreadEdit, stop_turns: bool) -> tuple[list[FollowUp], list[InboxItem]]:
    """As `stop`, for a task that was taken away. The thread is not muted."""
    await edit.approvals.withdraw(await edit.approvals.waiting(), Reason.WITHDRAWN, tell=False)
    messages = await edit.stop_turns(Reason.WITHDRAWN) if stop_turns else []
    ids = [item.id for item in await edit.active_follow_ups() if item.set_by == "agent"]
    return await edit.cancel(ids, Reason.WITHDRAWN) if ids else [], messages


async def pause(edit: ThreadEdit, until: datetime | None) -> None:
    edit.interrupt()
    await edit.drop_waiting("pause_end", Reason.REPLACED)
    for item in [] if edit.thread.paused_at else await edit.active_follow_ups():
        if item.reason == Reason.MUTED:  # by an earlier pause, which has listed it
            await edit.save(replace(item, reason=None))
    edit.change(paused_at=edit.thread.paused_at or edit.now, paused_until=until)
    if until:
        await edit.receive(InboxItem(edit.thread.id, "pause_end", "", edit.now, until))


async def resume(edit: ThreadEdit) -> str:
    missed = came_due_while_paused(edit.thread, await edit.follow_ups())
    edit.interrupt()
    await edit.drop_waiting("pause_end", Reason.RESUMED)
    edit.change(paused_at=None, paused_until=None, stopped=False)
    return missed


async def called_off_by(edit: ThreadEdit, item: FollowUp) -> Reason | None:
    """Whether a `stop` or a cancel came after it had been blocked or had failed."""
    reason = None
    for entry in await edit.logged(item.id, item.thread):
        if entry.action == "call_off":
            by_code = entry.actor == CODE.id
            reason = Reason.CANCELLED_BY_CODE if by_code else Reason.CANCELLED_BY_PERSON
        elif entry.action == "stop" and _was_meant(item, entry.created_at):
            reason = Reason.STOPPED
        elif entry.action in ("renew", "keep", "snooze"):
            reason = None
    return reason


def _was_meant(item: FollowUp, stop_at: datetime) -> bool:
    """Whether a stop covers it. One that code set goes on through a stop, unless it had ended."""
    if item.set_by == "agent":
        return item.created_at < stop_at
    return item.finished_at is not None and item.finished_at <= stop_at


def came_due_while_paused(thread: Thread, follow_ups: list[FollowUp]) -> str:
    since = thread.paused_at
    lines = [_missed(item) for item in follow_ups if since and _came_due(item, since)]
    return "\n".join(["These came due while this thread was paused:", *lines]) if lines else ""


def _came_due(item: FollowUp, since: datetime) -> bool:
    if item.reason == Reason.MUTED:
        return (item.finished_at or since) >= since
    if item.adopt_by and item.active:
        return True
    ended_untold = item.status == "failed" or item.reason in RAN_OUT
    return ended_untold and (item.finished_at or since) > since


def _missed(item: FollowUp) -> str:
    line = f"- `{item.id}`: {describe.words(item)}"
    if item.status == "failed":
        return f"{line} (it failed)"
    if item.adopt_by:
        return f"{line} (its asker has been deactivated; `adopt {item.id}` takes it over)"
    return (
        f"{line} (it has ended; `renew {item.id}` continues it)" if item.reason in RAN_OUT else line
    )
