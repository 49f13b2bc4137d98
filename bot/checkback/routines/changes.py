"""Renewing a repeat, making it standing, and giving a follow-up a new owner."""

from dataclasses import replace
from datetime import timedelta

from checkback.policy import gate, horizon
from checkback.policy.horizon import RAN_OUT
from checkback.proactivity.changes import CannotChange, Changes
from checkback.times import first_zone, local
from checkback_channels.values import Destination, is_direct
from checkback_scheduler import FollowUp, Reason, Thread, progress, remaining_slots

HELD_FOR_ADOPTION = timedelta(days=7)


def is_shared(thread: Thread, destination: str | None) -> bool:
    """Whether others are there, who could take over what one of them asked for."""
    return thread.owner is None and not is_direct(destination or "")


class RoutineChanges(Changes):
    """The changes that keep a follow-up going. Like the others, they serve every door."""

    async def renew(self, repeat: FollowUp) -> FollowUp:
        """Let a repeat go on for a whole horizon from now, or to the later end that it has."""
        await self.authorise(repeat)
        if not repeat.repeats:
            name = self._name(repeat)
            raise CannotChange(f"{name} does not repeat. To run it again, use `snooze`.")
        if not (repeat.armed or repeat.reason in RAN_OUT):
            raise CannotChange(f"{self._name(repeat)} is already {repeat.status}.")
        if repeat.until is None:
            if repeat.armed:
                raise CannotChange(f"{self._name(repeat)} is standing, so it needs no renewing.")
            return await self._go_on(repeat, "renew")
        now, days = self._edit.now, self._policy.max_repeat_days
        own = repeat.own_until if horizon.ends_it(repeat, days) else None
        endless = replace(repeat, until=None, own_until=own if own and own > now else None)
        ahead = replace(endless, standing=None, slot_at=next(remaining_slots(endless, now), now))
        until = max(horizon.until(ahead, now, days) or now, repeat.until)
        own = until if repeat.standing else endless.own_until
        return await self._go_on(replace(repeat, until=until, own_until=own), "renew")

    async def keep(self, repeat: FollowUp) -> FollowUp:
        """Take its horizon away. An end that was asked for stays, unless it has been reached."""
        if not self._requester.may_keep(self._policy.approvers_in(self._edit.thread.destination)):
            await self._log("refused", repeat)
            raise CannotChange(
                "Only an admin, or an approver whom the policy names, can make a repeat standing. "
                f"`renew` continues it for {self._policy.max_repeat_days} days."
            )
        if not repeat.repeats:
            raise CannotChange(f"{self._name(repeat)} does not repeat, so it cannot be standing.")
        if not (repeat.armed or repeat.reason in RAN_OUT):
            raise CannotChange(f"{self._name(repeat)} is already {repeat.status}.")
        if repeat.standing and repeat.armed:
            return repeat
        kept = replace(repeat, standing=True, until=repeat.own_until)
        if not (repeat.armed or any(remaining_slots(kept, self._edit.now))):
            kept = replace(kept, until=None, own_until=None)
        # An approver need not be one who may change it otherwise.
        keeper = (
            self._requester if self._requester.trusted else replace(self._requester, role="admin")
        )
        return await RoutineChanges(self._edit, keeper, self._policy)._go_on(kept, "keep")

    async def adopt(self, repeat: FollowUp) -> FollowUp:
        """The requester takes over one whose asker was deactivated, if they could have set it."""
        requester, thread, by = self._requester, self._edit.thread, repeat.adopt_by
        if not (by and repeat.active):
            raise CannotChange(f"{self._name(repeat)} is not waiting for a new owner.")
        if requester.thread != thread.id:
            raise CannotChange(f"Only someone in its thread can adopt {self._name(repeat)}.")
        here, agent = Destination(thread.destination or ""), repeat.agent or ""
        agents = [agent] if repeat.set_by == "agent" else []
        refusal = gate.agent_refusal_reason(self._policy, agents)
        if refusal := refusal if self._policy.allows_destination(here) else gate.BLOCKED:
            why, ends = gate.explain(refusal, agent, here), local(by, first_zone(repeat.timezone))
            raise CannotChange(f"{why} It can be adopted until {ends}.")
        theirs = await self.give(repeat, requester.id, "adopt")
        self._note_attention()
        return theirs

    async def give(self, item: FollowUp, to: str, action: str) -> FollowUp:
        """It keeps its zone. What its old owner agreed to, at night or by approval, does not hold.

        The caller has checked the requester's right.
        """
        edit, most = self._edit, self._policy.max_active_per_person
        if to != item.person and await edit.count_armed("person", to, most) >= most:
            who = "You have" if to == self._requester.id else "The new owner has"
            raise CannotChange(f"{who} as many follow-ups as one may, counting other threads.")
        theirs = [
            each
            for each in await edit.approvals.waiting()
            if each.follow_up == item.id
            or (each.person == item.person and not (each.follow_up or each.human_initiated))
        ]
        await edit.approvals.withdraw(theirs, Reason.HANDED_OVER, self._requester.id)
        given = replace(item, person=to, asked_at=None, adopt_by=None, approved=None)
        given = replace(given, respect_quiet_hours=item.respect_quiet_hours or item.urgent)
        if item.adopt_by:  # the run that was held goes ahead
            given = progress.rescheduled(given, item.slot_at, item.due_at)
            given = replace(given, asked_at=edit.now if to == self._requester.id else None)
        edit.interrupt()
        await edit.save(given)
        await self._log(action, given, owner=to, old_owner=item.person or "")
        return given

    async def _go_on(self, repeat: FollowUp, action: str) -> FollowUp:
        repeat = replace(repeat, warned=False)
        if repeat.armed:
            self._check_owner(repeat)
            saved = await self._save(repeat, action)
        else:
            saved = await self.revive(repeat, action=action)
        self._note_attention()
        return saved

    def _note_attention(self) -> None:
        """A click starts the thread's caps anew, as the typed word does. A program's call does not.

        Either way, a cap that ends it again is told of again.
        """
        self._edit.change(last_notice=None)
        if self._requester.role != "code":
            self._edit.change(person_wrote_at=self._edit.now, unprompted_turns=0)
