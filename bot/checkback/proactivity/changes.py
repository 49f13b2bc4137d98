"""Cancelling, moving, running and reviving follow-ups from outside a turn.

Buttons, commands, the API, the console, the command line and code all come here. A change acts at
once, in the caller's transaction. An agent's own changes wait for its turn's commit: see `staging`.
"""

from dataclasses import replace
from datetime import datetime, timedelta

from checkback.policy.policy import Policy
from checkback.proactivity import describe
from checkback.proactivity.admission import find_place
from checkback.proactivity.muting import called_off_by
from checkback.proactivity.planning import check_delay, in_steps, step_towards
from checkback.proactivity.requester import NOT_LOOKED_UP, Requester
from checkback.times import MINUTE, Span, first_zone
from checkback.watches.wording import is_waiting
from checkback_channels.values import Destination
from checkback_scheduler import (
    FollowUp,
    Reason,
    Status,
    ThreadEdit,
    progress,
    remaining_slots,
)

REVIVABLE: tuple[Status, ...] = ("blocked", "failed")
"""It ended though nobody wanted that, so an admin may bring it back."""

_NO_ROOM = {
    "too_many_for_thread": "This thread has as many follow-ups as it may. Cancel one first.",
    "too_many_for_person": "The person who asked has as many follow-ups as one may, counting "
    "other threads. Cancel one of them first.",
    "too_many_for_agent": "This agent has as many follow-ups as it may, counting other threads.",
}


class CannotChange(ValueError):
    """The change was refused, and no follow-up was touched. The words are for whoever asked."""


class NoPlace(CannotChange):
    """It cannot be pending again, for the `reason` that its key or its room has gone to others."""

    def __init__(self, words: str, reason: Reason) -> None:
        super().__init__(words)
        self.reason = reason


class Changes:
    """What one requester does to the follow-ups of a locked thread.

    Each operation checks their rights, the limits and the key before it writes anything, and logs
    what it did. It takes a follow-up as `edit` has read it, and returns it as it is now stored.
    """

    def __init__(self, edit: ThreadEdit, requester: Requester, policy: Policy) -> None:
        self._edit = edit
        self._requester = requester
        self._policy = policy

    async def authorise(self, item: FollowUp) -> None:
        """A refusal is logged too, so catch it inside the transaction."""
        if not self._requester.may_change(item):
            await self._log("refused", item)
            raise CannotChange("You can change only your own follow-ups.")

    async def cancel(self, *items: FollowUp) -> list[FollowUp]:
        """With their unsent posts. Those that have already ended are left out."""
        for item in items:
            await self.authorise(item)
        by_code = self._requester.role == "code"
        reason = Reason.CANCELLED_BY_CODE if by_code else Reason.CANCELLED_BY_PERSON
        cancelled = await self._edit.cancel([item.id for item in items], reason)
        for item in cancelled:
            await self._log("cancel", item)
        return cancelled

    async def call_off(self, *items: FollowUp) -> None:
        """Of these, one that was blocked or failed stays so, and can no longer be revived."""
        for item in items:
            if item.status in REVIVABLE and not await called_off_by(self._edit, item):
                await self.authorise(item)
                await self._log("call_off", item)

    async def cancel_for_good(self, *items: FollowUp) -> list[FollowUp]:
        """Cancel those that are active, and call off those that could be revived."""
        await self.call_off(*items)
        return await self.cancel(*(item for item in items if item.active))

    async def move(self, item: FollowUp, at: datetime, action: str = "move") -> FollowUp:
        """A repeat keeps its rhythm: only its next run moves. For a watch, it is the deadline."""
        await self.authorise(item)
        moved, next_at = self._asked_anew(item, at, snoozing=action == "snooze"), at
        if item.far_date and item.active:
            moved = replace(moved, asked_for=at, slot_at=min(item.slot_at, at))
            next_at = step_towards(at, self._edit.now, self._policy)
        moved = await self._move(moved, next_at)
        times = {"from": item.expected_at, "to": moved.expected_at}
        times |= {"asked": at} if at != moved.expected_at else {}  # quiet hours were in the way
        await self._log(action, moved, **{name: time.isoformat() for name, time in times.items()})
        return moved

    async def run_now(self, item: FollowUp) -> FollowUp:
        """Quiet hours do not hold it, whoever asks."""
        await self.authorise(item)
        now = self._edit.now
        moved = await self._move(replace(item, asked_at=now, asked_for=None), now)
        await self._log("run_now", moved)
        return moved

    async def revive(
        self, item: FollowUp, at: datetime | None = None, action: str = "revive"
    ) -> FollowUp:
        """Bring back one that has ended: a one-off `at` a new time, a repeat at its next slot.

        Without `at`, one that was cancelled comes back as it was, which undoes the cancel.
        """
        await self.authorise(item)
        item = await self._void_approvals(item)
        if item.status in REVIVABLE:
            if await called_off_by(self._edit, item):
                raise CannotChange("Someone stopped or cancelled it, so it stays ended.")
            if not (at or item.repeats):
                return await self._restore(await self._due_again(item), action)
        missed_a_run = item.repeats and item.due_at <= self._edit.now
        if item.status == "cancelled" and not at and not missed_a_run:
            return await self._restore(item, action)
        if at:
            item = replace(self._asked_anew(item, at), turn=None)
        slot = at or next(remaining_slots(item, self._edit.now), None)
        if slot is None:
            raise CannotChange(f"{self._name(item)} has no run before its end.")
        await self._check_place(item)
        revived = progress.rescheduled(item, slot, await self._after_quiet_hours(item, slot))
        if item.repeats and not at:
            revived = in_steps(revived, self._edit.now, self._policy)
        return await self._save(revived, action)

    async def snooze(self, item: FollowUp, by: timedelta | Span) -> FollowUp:
        """Counts from the time that people were told, or from now if that has passed."""
        start = max(item.expected_at, self._edit.now) if item.active else self._edit.now
        end = by.after(start, first_zone(item.timezone)) if isinstance(by, Span) else start + by
        change = self.move if item.active else self.revive
        return await change(item, max(end, start + MINUTE), "snooze")

    async def _move(self, item: FollowUp, at: datetime) -> FollowUp:
        self._check_owner(item)
        if not item.armed:
            await self._check_place(item)
        item = await self._void_approvals(item)
        slot = item.slot_at if item.repeats else at
        moved = progress.rescheduled(item, slot, await self._after_quiet_hours(item, at))
        if is_waiting(moved):  # its checks may have stopped for the old deadline
            moved = replace(moved, check_at=self._edit.now if at > self._edit.now else None)
        await self._edit.move(moved)
        if moved.has_approvals:
            await self._edit.approvals.move_with(moved)
        return moved

    async def _restore(self, item: FollowUp, action: str) -> FollowUp:
        await self._check_place(item)
        restored = progress.rescheduled(replace(item, turn=None), item.slot_at, item.due_at)
        if is_waiting(restored):
            restored = replace(restored, check_at=self._edit.now)
        return await self._save(restored, action)

    async def _void_approvals(self, item: FollowUp) -> FollowUp:
        """A call was approved for one time. Only an approver may choose another."""
        if item.has_approvals:
            requester, approvals = self._requester, self._edit.approvals
            named = self._policy.approvers_in(self._edit.thread.destination)
            tied = await approvals.waiting(follow_up=item.id)
            void = [each for each in tied if not (item.armed and requester.may_decide(each, named))]
            if void and requester.unverified and not named:
                raise CannotChange(NOT_LOOKED_UP)
            await approvals.withdraw(void, Reason.FOLLOW_UP_CHANGED, requester.id)
            holds = any(each.status == "approved" for each in tied if each not in void)
            await approvals.mark(item.id, holds)
            return replace(item, approved=holds or None)
        return item

    async def _due_again(self, item: FollowUp) -> FollowUp:
        at = max(item.slot_at, self._edit.now)
        return replace(item, slot_at=at, due_at=await self._after_quiet_hours(item, at))

    async def _save(self, item: FollowUp, action: str) -> FollowUp:
        self._edit.interrupt()
        await self._edit.save(item)
        await self._log(action, item)
        return item

    def _asked_anew(self, item: FollowUp, at: datetime, snoozing: bool = False) -> FollowUp:
        """The limit counts from now, but from its present time for a snooze or a far date.

        Anyone may bring one forward, though code set it further ahead than they could.
        """
        now, requester = self._edit.now, self._requester
        granted = max(item.expected_at, now) - now if item.active else timedelta()
        far = item.active and (snoozing or item.far_date is not None)
        try:
            check_delay(at - now, self._policy, trusted=requester.trusted, granted=granted, far=far)
        except ValueError as error:
            raise CannotChange(str(error)) from None
        asked_at = now if requester.is_waiting_for(item) else item.asked_at
        return replace(item, asked_at=asked_at, asked_for=None)

    def _check_owner(self, item: FollowUp) -> None:
        if item.adopt_by:
            raise CannotChange(f"Its asker has been deactivated. Say `adopt {item.id}` first.")

    async def _check_place(self, item: FollowUp) -> None:
        armed = [other for other in await self._edit.active_follow_ups() if other.armed]
        place = await find_place(item, armed, self._edit.count_armed, self._policy)
        if place.reason:
            raise NoPlace(_NO_ROOM[place.reason], Reason.NO_ROOM)
        if place.follow_up and place.status == "exists":
            words = f"`{place.follow_up.id}` has taken the place of {self._name(item)}."
            raise NoPlace(words, Reason.KEY_TAKEN)

    async def _after_quiet_hours(self, item: FollowUp, at: datetime) -> datetime:
        here = Destination(self._edit.thread.destination or "")
        return self._policy.due_time(item, at, await self._edit.person(item.person), here)

    def _name(self, item: FollowUp) -> str:
        """Away from its thread, which may be private, a refusal does not show its words."""
        return describe.name(item) if item.thread == self._requester.thread else f"`{item.id}`"

    async def _log(self, action: str, item: FollowUp, **detail: str) -> None:
        await self._edit.log(self._requester.id, action, item.id, **detail)
