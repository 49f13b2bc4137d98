"""What a person's new quiet hours or zone do to the follow-ups that they already have."""

from dataclasses import replace

from checkback.policy.policy import Policy
from checkback.watches.state import Watch
from checkback.watches.wording import is_waiting
from checkback_channels.values import Destination
from checkback_scheduler import Person, Reason, Store, progress


async def apply_quiet_hours(store: Store, before: Person, policy: Policy) -> None:
    """Give a person's follow-ups, in every thread, the times that their new hours or zone mean."""
    person = await store.person(before.id)
    for thread in {item.thread for item in await store.follow_ups(person=person.id, active=True)}:
        async with store.edit(thread) as edit:
            here = Destination(edit.thread.destination or "")
            await edit.release_posts(Reason.QUIET_HOURS)
            for item in await edit.follow_ups(person=person.id, status="pending"):
                if is_waiting(item):
                    hours = policy.quiet_hours_during(item, edit.now, person, here)
                    if hours != (watch := Watch.of(item)).quiet_hours:
                        item = replace(item, watch=replace(watch, quiet_hours=hours).stored)
                        await edit.save(item)
                if item.repeats and item.expected_at > item.due_at:  # only a step is due
                    continue
                # A repeat that was moved keeps its old slot.
                moved = item.repeats and item.due_at != policy.due_time(
                    item, item.slot_at, before, here
                )
                start = item.due_at if moved else max(item.slot_at, edit.now)
                due = policy.due_time(item, start, person, here)
                if due != item.due_at and edit.now < item.due_at:
                    edit.interrupt()
                    await edit.save(progress.rescheduled(item, item.slot_at, due, item.reason))
