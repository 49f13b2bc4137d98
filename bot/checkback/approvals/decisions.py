"""Approving and denying. Buttons, commands, the API and the console all come here."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from checkback.approvals import wording
from checkback.approvals.approvers import names_with_approvers
from checkback.approvals.asking import EXPIRY
from checkback.messaging.posts import post_notice
from checkback.messaging.reach import is_open_to_anyone
from checkback.messaging.running_channels import RunningChannels
from checkback.policy.store import PolicyStore
from checkback.proactivity import describe
from checkback.proactivity.requester import NOT_LOOKED_UP, Requester
from checkback.watches.wording import is_waiting
from checkback_channels.controls import Actor, ControlResult, Decide
from checkback_channels.posts import ApprovalCard
from checkback_scheduler import Approval, Store, ThreadEdit, progress
from checkback_scheduler.reports import search

_NOT_FOUND = ControlResult(False, "There is no such request.")
_PAGE = 500


@dataclass(frozen=True)
class Decisions:
    """Who may decide what, and what a decision does."""

    store: Store
    channels: RunningChannels
    policy: PolicyStore
    admins: Collection[str]

    async def perform(self, actor: Actor, asked: Decide, program: bool = False) -> ControlResult:
        """For a button or the API. A `program` is no person who has come by the thread."""
        for found in await self.store.approvals(id=asked.id):
            called = await self.names_for(found.thread, actor)
            async with self.store.edit(found.thread, "shown") as edit:
                if (approval := await edit.approvals.get(asked.id)) is None:
                    break
                result = await self.decide(edit, actor, approval, asked.approve, called)
                if result.changed:
                    channel = self.channels.of(found.thread)
                    if not is_open_to_anyone(channel):  # there, the agent's one answer tells of it
                        await post_notice(edit, channel, result.text, person=actor.person)
                    if not program:  # or a cap on unattended work could swallow the result
                        edit.change(person_wrote_at=edit.now, unprompted_turns=0)
            if result.ok:
                cards = await self.cards(await self.store.approvals(id=asked.id))
                return replace(result, approval=next(iter(cards), None))
            return result
        return _NOT_FOUND

    async def decide(
        self,
        edit: ThreadEdit,
        actor: Actor,
        approval: Approval,
        approve: bool,
        called: Mapping[str, str],
    ) -> ControlResult:
        """The caller posts the words. `called` is from `names_for`."""
        approvers = self.policy.current.approvers_in(edit.thread.destination)
        if not self.may_decide(actor, approval, edit.thread.destination):
            if actor.unverified and not approvers:
                return ControlResult(False, NOT_LOOKED_UP)
            await edit.log(actor.person, "refused", approval.id)
            return ControlResult(False, wording.who_can(approval, approvers, called))
        if not approval.is_undecided(edit.now):
            return ControlResult(True, f"Nothing changed. {wording.news(approval, edit.now)}")
        # The settings' admins are looked up again before the call.
        vouched = replace(actor, admin=actor.admin and actor.person not in self.admins)
        role = Requester.of(vouched, ()).role
        decided = replace(approval, decided_by=actor.person, decided_as=role, decided_at=edit.now)
        edit.interrupt()
        deed = await (self._approve if approve else self._deny)(edit, decided, actor)
        who = describe.person(actor.name, actor.person)
        return ControlResult(True, f"{who} {deed}", changed=True)

    def may_decide(self, actor: Actor, approval: Approval, destination: str | None) -> bool:
        approvers = self.policy.current.approvers_in(destination)
        return Requester.of(actor, self.admins).may_decide(approval, approvers)

    async def waiting_for(self, actor: Actor, most: int) -> list[Approval]:
        """What they may decide, oldest first. A request lasts a day, so there are few to read."""
        found: list[Approval] = []
        after, now = None, self.store.clock.now()
        while len(found) < most:
            page = await self.store.approvals(status="pending", after=after, limit=_PAGE)
            places = await self.destinations(page)
            found += [
                each
                for each in page
                if each.is_undecided(now) and self.may_decide(actor, each, places[each.thread])
            ]
            if len(page) < _PAGE:
                break
            after = page[-1].created_at, page[-1].id
        return found[:most]

    async def cards(self, approvals: Collection[Approval]) -> list[ApprovalCard]:
        places, cards = await self.destinations(approvals), []
        policy, now = self.policy.current, self.store.clock.now()
        for each in approvals:
            tied = await self.store.follow_ups(id=each.follow_up) if each.follow_up else []
            cards.append(
                wording.card(each, next(iter(tied), None), policy, places[each.thread], now)
            )
        return cards

    async def destinations(self, approvals: Collection[Approval]) -> dict[str, str | None]:
        """By thread."""
        homes = await search.threads_of(self.store.database, [each.thread for each in approvals])
        return {id: thread.destination for id, thread in homes.items()}

    async def names_for(self, thread: str, actor: Actor) -> dict[str, str]:
        """Of those who may decide in a thread. Read before its lock, since a platform is asked."""
        await self.policy.refresh()
        found = await self.store.thread(thread)
        approvers = self.policy.current.approvers_in(found.destination if found else None)
        if actor.person in approvers:
            return {}
        askers = [
            each.person for each in await self.store.approvals(thread=thread, unfinished=True)
        ]
        return await names_with_approvers(self.store, self.channels, askers, approvers)

    async def _deny(self, edit: ThreadEdit, approval: Approval, actor: Actor) -> str:
        await edit.approvals.save(approval.ended(edit.now, "denied"), "deny", actor.person)
        await edit.approvals.wake_for(approval, edit.now)
        return f"denied {wording.name(approval)}. It does not run."

    async def _approve(self, edit: ThreadEdit, approval: Approval, actor: Actor) -> str:
        approved = replace(approval, status="approved", expires_at=edit.now + EXPIRY)
        await edit.approvals.save(approved, "approve", actor.person)
        deed, policy = f"approved {wording.name(approval)}", self.policy.current
        if approval.follow_up is None:
            await edit.approvals.wake_for(approved, edit.now)
            held = " An admin has paused all follow-ups, so it waits for up to a day."
            return f"{deed}.{held if policy.paused else ''}"
        await edit.approvals.drop_wakes([approved.id])
        [item] = await edit.follow_ups(id=approval.follow_up)
        # Quiet hours have put off a one-off, or a watch that has found what it waited for.
        if item.status == "pending" and item.due_at > item.slot_at and not is_waiting(item):
            item = progress.rescheduled(item, item.slot_at, item.slot_at)
        await edit.save(item)
        return f"{deed} in advance. {wording.terms(item, policy)}"
