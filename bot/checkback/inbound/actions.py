"""Buttons and slash commands: authorising each one, doing it and recording it."""

from dataclasses import replace
from typing import Any

from checkback.approvals.decisions import Decisions
from checkback.inbound.command_words import Command
from checkback.inbound.commands import Commands
from checkback.inbound.keeping import KEEPING
from checkback.messaging.acknowledgements import Acknowledgements
from checkback.messaging.posts import post_notice
from checkback.messaging.reach import is_open_to_anyone
from checkback.messaging.running_channels import RunningChannels
from checkback.policy.horizon import RAN_OUT
from checkback.policy.policy import Policy
from checkback.policy.store import PolicyError, PolicyStore, ticked_agents
from checkback.proactivity import describe, muting
from checkback.proactivity.changes import CannotChange
from checkback.proactivity.requester import Requester
from checkback.routines.changes import RoutineChanges
from checkback.settings import Settings
from checkback.times import from_minutes
from checkback_channels.controls import (
    Actor,
    AllowHere,
    ChangeFollowUp,
    ChangePolicy,
    Control,
    ControlResult,
    Decide,
    Stop,
    Withdraw,
)
from checkback_channels.posts import ApprovalCard
from checkback_scheduler import FollowUp, Person, Reason, Store

_ADMINS_ONLY = ControlResult(False, "Only an admin can do that.")
_DONE_ALREADY = "That was already done."
_NOT_FOUND = ControlResult(False, "There is no such follow-up here.")


class Actions:
    """Carries out a `Control` for an `Actor`, and words the answer."""

    def __init__(
        self,
        store: Store,
        channels: RunningChannels,
        policy: PolicyStore,
        acknowledgements: Acknowledgements,
        decisions: Decisions,
        settings: Settings,
    ) -> None:
        self._store = store
        self._channels = channels
        self._policy = policy
        self._acknowledgements = acknowledgements
        self._decisions = decisions
        self._admins = settings.admins
        self._default_zone = settings.timezone

    def is_admin(self, actor: Actor) -> bool:
        return Requester.of(actor, self._admins).trusted

    async def requests_for(self, actor: Actor, most: int) -> list[ApprovalCard]:
        return await self._decisions.cards(await self._decisions.waiting_for(actor, most))

    async def perform(self, actor: Actor, control: Control) -> ControlResult:
        if is_open_to_anyone(self._channels.find(actor.person)):
            actor = replace(actor, admin=False, guest=True)
        if isinstance(control, ChangeFollowUp):
            return await self._change_follow_up(actor, control)
        if isinstance(control, Decide):
            return await self._decisions.perform(actor, control)
        if isinstance(control, Stop):
            return await self._stop(actor, control)
        if isinstance(control, Withdraw):
            return await self._withdraw(actor, control)
        if not self.is_admin(actor):
            await self._store.log(actor.person, "refused", "policy")
            return _ADMINS_ONLY
        try:
            if isinstance(control, AllowHere):
                return await self._allow_here(actor, control)
            return await self._change_policy(actor, control)
        except PolicyError as error:
            return ControlResult(False, str(error))

    async def _change_follow_up(self, actor: Actor, asked: ChangeFollowUp) -> ControlResult:
        found = await self._store.follow_ups(id=asked.id, thread=asked.thread)
        if not found:
            return _NOT_FOUND
        policy, requester = self._policy.current, Requester.of(actor, self._admins, asked.thread)
        async with self._store.edit(found[0].thread) as edit:
            changes, card = RoutineChanges(edit, requester, policy), None
            for current in await edit.follow_ups(id=asked.id):
                try:
                    if not (asked.action in KEEPING and asked.thread):  # they have their own rights
                        await changes.authorise(current)  # before they are shown anything of it
                    card = describe.card(current, policy)
                    if asked.action == "adopt" and actor.guest and not policy.allow_external_people:
                        # A click does not say whether they are a guest, who may, or an outsider.
                        raise CannotChange(f"To take it over, say `adopt {current.id}` here.")
                    # An offer is gone once taken, and a refused click must not use it up.
                    once = asked.once and asked.action not in ("renew", *KEEPING)
                    if once and not await edit.is_new([f"control/{asked.id}/{asked.once}"]):
                        return ControlResult(True, _DONE_ALREADY, card)
                    if asked.action == "cancel":
                        await changes.call_off(current)
                    if not _applies(asked, current):
                        text = f"That follow-up is already {current.status}."
                        return ControlResult(
                            True,
                            _DONE_ALREADY if current.armed and asked.action != "undo" else text,
                            card,
                        )
                    changed, deed = await _apply(changes, current, asked)
                except CannotChange as error:
                    return ControlResult(False, str(error), card)
                who = describe.person(actor.name, actor.person)
                text = f"{who} {deed.format(describe.name(current))}"
                if asked.announce and not self._is_behind_their_back(actor, current.thread):
                    channel = self._channels.of(current.thread)
                    await post_notice(edit, channel, text, person=actor.person)
                if not requester.is_waiting_for(current):  # an admin, away from a private thread
                    text = f"{who} {deed.format(f'`{current.id}`')}"
                return ControlResult(True, text, describe.card(changed, policy), changed=True)
        return _NOT_FOUND

    def _is_behind_their_back(self, actor: Actor, thread: str) -> bool:
        """What the team does about an outsider's follow-up is not worth a message to them."""
        channel = self._channels.find(thread)
        return is_open_to_anyone(channel) and self._channels.find(actor.person) is not channel

    async def _stop(self, actor: Actor, asked: Stop) -> ControlResult:
        async with self._store.edit(asked.thread, "stop") as edit:
            if asked.once and not await edit.is_new([f"control/{asked.thread}/{asked.once}"]):
                return ControlResult(True, _DONE_ALREADY)
            requester, person = (
                Requester.of(actor, self._admins, asked.thread),
                Person(actor.person),
            )
            commands = Commands(edit, requester, person, self._default_zone, self._policy.current)
            stops = edit.thread.stops  # a guest's is only answered
            text = await commands.run(Command("stop"))
            channel = self._channels.of(asked.thread)
            await post_notice(
                edit, channel, text, person=actor.person, reply_to=dict(asked.reply_to or {})
            )
        for item in commands.called_off:
            self._acknowledgements.show(item, working=False)
        return ControlResult(True, text, changed=edit.thread.stops != stops)

    async def _withdraw(self, actor: Actor, asked: Withdraw) -> ControlResult:
        async with self._store.edit(asked.thread, "stop") as edit:
            requests = await edit.approvals.waiting()
            ended, messages = await muting.withdraw(edit, asked.stop_turns)
            if not (ended or messages or requests):
                return ControlResult(True, "Nothing was pending.")
            names = [*map(describe.name, ended), *(f"request `{each.id}`" for each in requests)]
            what = f"cancelled {', '.join(names)}" if names else "stopped"
            text = f"{asked.why}, so I have {what}."
            await edit.log(actor.person, "withdraw_task", asked.thread)
            channel = self._channels.of(asked.thread)
            await post_notice(edit, channel, text, reply_to=dict(asked.reply_to or {}))
        for item in messages:
            self._acknowledgements.show(item, working=False)
        return ControlResult(True, text, changed=True)

    async def _change_policy(self, actor: Actor, asked: ChangePolicy) -> ControlResult:
        allow = [await self._policy.resolve(name) for name in asked.allow]
        disallow = [await self._policy.resolve_listed(name) for name in asked.disallow]

        def changes(policy: Policy) -> dict[str, Any]:
            wanted: dict[str, Any] = {} if asked.enabled is None else {"enabled": asked.enabled}
            if asked.hear_replies is not None:
                wanted["hear_replies"] = asked.hear_replies
            if asked.agent_ids is not None:
                wanted |= ticked_agents(asked.agent_ids)
            if allow or disallow:
                both = dict.fromkeys([*policy.allowed_destinations, *allow])
                wanted["allowed_destinations"] = [name for name in both if name not in disallow]
            return wanted

        before = self._policy.version
        policy = await self._policy.update(changes, actor=actor.person)
        places = ", ".join(policy.allowed_destinations) or "nowhere"
        text = f"Follow-ups are {'on' if policy.enabled else 'off'}, and allowed in: {places}."
        if asked.hear_replies is not None:
            text = f"A reply to me now needs {'no' if policy.hear_replies else 'a'} mention."
        # Before the list, which a platform may cut short.
        notes = [doubt.words for doubt in self._policy.doubts if doubt.entry in allow]
        if asked.agent_ids is not None and not asked.agent_ids:
            notes.append("No agent was ticked, which switches follow-ups off.")
        text = " ".join([*dict.fromkeys(notes), text])
        return ControlResult(True, text, changed=self._policy.version != before)

    async def _allow_here(self, actor: Actor, asked: AllowHere) -> ControlResult:
        channel = self._channels.of(asked.thread)
        destination = await channel.destination(asked.thread)
        await self._change_policy(actor, ChangePolicy(allow=[destination.name]))
        text = f"{describe.person(actor.name, actor.person)} allowed follow-ups here."
        async with self._store.edit(asked.thread) as edit:
            retried = bool(await edit.rerun(asked.turn))
            if retried:
                await post_notice(edit, channel, text, person=actor.person)
        return ControlResult(True, text, changed=retried)


def _applies(asked: ChangeFollowUp, item: FollowUp) -> bool:
    if asked.action == "undo":
        return item.status == "cancelled" and item.reason == Reason.CANCELLED_BY_PERSON
    if asked.action == "adopt":
        return item.active and item.adopt_by is not None
    if asked.action in ("renew", "keep") and item.reason in RAN_OUT:
        return True
    if asked.action == "renew":
        return item.armed and bool(item.warned)
    return item.active and not (asked.action == "keep" and item.standing)


async def _apply(
    changes: RoutineChanges, item: FollowUp, asked: ChangeFollowUp
) -> tuple[FollowUp, str]:
    """The words have a place for its name."""
    if asked.action == "cancel":
        [cancelled] = await changes.cancel(item)
        return cancelled, "cancelled follow-up {}."
    if asked.action == "undo":
        restored = await changes.revive(item)
        return restored, f"brought back follow-up {{}}, for {describe.when(restored)}."
    if asked.action == "renew":
        return await changes.renew(item), "renewed follow-up {}."
    if asked.action == "keep":
        return await changes.keep(item), "made follow-up {} standing."
    if asked.action == "adopt":
        return await changes.adopt(item), "adopted follow-up {}."
    if asked.action == "snooze":
        moved = await changes.snooze(item, from_minutes(asked.minutes))
        others = " Only this run moved." if moved.repeats else ""
        return moved, f"snoozed follow-up {{}} until {describe.when(moved)}.{others}"
    return await changes.run_now(item), "ran follow-up {} now."
