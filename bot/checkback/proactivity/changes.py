"""Changing follow-ups from outside a turn. These act at once; nothing queues."""

from dataclasses import replace
from datetime import datetime, timedelta

from checkback.policy.policy import Policy
from checkback.watches.wording import is_waiting
from checkback_channels.values import Destination
from checkback_scheduler import (
    FollowUp,
    Person,
    Reason,
    Store,
    ThreadEdit,
    remaining_slots,
    rescheduled,
)

RAN_OUT = (Reason.RAN_OUT, Reason.THREAD_CAP)
"""The reasons for a repeat's end that `renew` can undo."""


class CannotChange(ValueError):
    """In words for the person who asked."""


async def cancel_key(store: Store, key: str, except_in: str | None = None) -> int:
    count = 0
    for thread in {item.thread for item in await store.follow_ups(key=key, active=True)}:
        if thread != except_in:
            async with store.edit(thread) as edit:
                ids = [item.id for item in await edit.active_follow_ups() if item.key == key]
                count += len(await edit.cancel(ids, Reason.CANCELLED_BY_CODE))
    return count


async def move(edit: ThreadEdit, follow_up: FollowUp, at: datetime, by_person: bool) -> FollowUp:
    """A repeat keeps its rhythm: only its next run moves."""
    if not follow_up.armed:
        await _check_key_is_free(edit, follow_up)
    moved = rescheduled(follow_up, follow_up.slot_at if follow_up.repeats else at, at)
    moved = replace(moved, asked_for=None, asked_at=edit.now if by_person else moved.asked_at)
    if is_waiting(moved):  # its checks may have stopped for the old deadline
        moved = replace(moved, check_at=edit.now if at > edit.now else None)
    await edit.move(moved)
    return moved


async def snooze(edit: ThreadEdit, follow_up: FollowUp, by: timedelta, policy: Policy) -> FollowUp:
    at = max(follow_up.due_at if follow_up.active else edit.now, edit.now) + by
    if by > timedelta(days=policy.max_delay_days):
        raise CannotChange(f"A snooze can last at most {policy.max_delay_days} days.")
    if not follow_up.active:
        await _check_room(edit, policy)
    moved = await move(edit, follow_up, at, by_person=True)
    due = await _after_quiet_hours(edit, moved, at, policy)
    await edit.move(moved := rescheduled(moved, moved.slot_at, due))
    return moved


async def renew(edit: ThreadEdit, repeat: FollowUp, policy: Policy) -> FollowUp:
    """Let a repeat go on for a whole horizon from now."""
    if not repeat.repeats:
        raise CannotChange(f"`{repeat.id}` does not repeat. To run it again, use `snooze`.")
    horizon = edit.now + timedelta(days=policy.max_repeat_days)
    renewed = replace(repeat, until=max(horizon, repeat.until or horizon))
    if not repeat.armed:
        await _check_key_is_free(edit, repeat)
        await _check_room(edit, policy)
        slot = next(remaining_slots(renewed, edit.now), None)
        if slot is None:
            raise CannotChange(f"`{repeat.id}` has no run within {policy.max_repeat_days} days.")
        renewed = rescheduled(renewed, slot, await _after_quiet_hours(edit, renewed, slot, policy))
    edit.interrupt()
    await edit.save(renewed)
    return renewed


async def apply_quiet_hours(store: Store, before: Person, policy: Policy) -> None:
    """Give a person's follow-ups, in every thread, the times that their new hours or zone mean."""
    person = await store.person(before.id)
    for thread in {item.thread for item in await store.follow_ups(person=person.id, active=True)}:
        async with store.edit(thread) as edit:
            here = Destination(edit.thread.destination or "")
            for item in await edit.follow_ups(person=person.id, status="pending"):
                # A repeat that was moved keeps its old slot.
                moved = item.repeats and item.due_at != policy.due_time(
                    item, item.slot_at, before, here
                )
                start = item.due_at if moved else max(item.slot_at, edit.now)
                due = policy.due_time(item, start, person, here)
                if due != item.due_at and edit.now < item.due_at:
                    edit.interrupt()
                    await edit.save(rescheduled(item, item.slot_at, due, item.reason))


async def _after_quiet_hours(
    edit: ThreadEdit, item: FollowUp, at: datetime, policy: Policy
) -> datetime:
    here = Destination(edit.thread.destination or "")
    return policy.due_time(item, at, await edit.person(item.person), here)


async def _check_room(edit: ThreadEdit, policy: Policy) -> None:
    if sum(item.armed for item in await edit.active_follow_ups()) >= policy.max_active_per_thread:
        raise CannotChange("This thread has as many follow-ups as it may. Cancel one first.")


async def _check_key_is_free(edit: ThreadEdit, follow_up: FollowUp) -> None:
    for other in await edit.active_follow_ups():
        if other.armed and other.key and other.key == follow_up.key:
            raise CannotChange(f"`{other.id}` has taken the place of `{follow_up.id}`.")
