"""Buttons and slash commands: authorising each one, doing it and recording it."""

from datetime import timedelta
from typing import Any

from checkback.inbound.command_words import Command
from checkback.inbound.commands import Commands
from checkback.messaging.posts import post_notice
from checkback.policy.policy import Policy
from checkback.policy.store import PolicyError, ticked_agents
from checkback.proactivity import changes, describe
from checkback.runtime import Runtime
from checkback.text import one_line
from checkback_channels.controls import (
    Actor,
    AllowHere,
    ChangeFollowUp,
    ChangePolicy,
    Control,
    ControlResult,
    Stop,
)
from checkback_scheduler import FollowUp, Person, Reason, ThreadEdit

_ADMINS_ONLY = ControlResult(False, "Only an admin can do that.")
_NOT_FOUND = ControlResult(False, "There is no such follow-up here.")


def is_admin(runtime: Runtime, actor: Actor) -> bool:
    return actor.admin or actor.person in runtime.settings.admins


async def perform(runtime: Runtime, actor: Actor, control: Control) -> ControlResult:
    if isinstance(control, ChangeFollowUp):
        return await _change_follow_up(runtime, actor, control)
    if isinstance(control, Stop):
        return await _stop(runtime, actor, control)
    if not is_admin(runtime, actor):
        await runtime.store.log(actor.person, "refused", "policy")
        return _ADMINS_ONLY
    try:
        if isinstance(control, AllowHere):
            return await _allow_here(runtime, actor, control)
        return await _change_policy(runtime, actor, control)
    except PolicyError as error:
        return ControlResult(False, str(error))


async def _change_follow_up(runtime: Runtime, actor: Actor, asked: ChangeFollowUp) -> ControlResult:
    found = await runtime.store.follow_ups(id=asked.id, thread=asked.thread)
    if not found:
        return _NOT_FOUND
    in_their_sight = asked.thread is not None and not actor.guest
    if not (in_their_sight or found[0].person == actor.person or is_admin(runtime, actor)):
        await runtime.store.log(actor.person, "refused", asked.id)
        return ControlResult(False, "You can change only your own follow-ups.")
    policy = runtime.policy.current
    async with runtime.store.edit(found[0].thread) as edit:
        for current in await edit.follow_ups(id=asked.id):
            card = describe.card(current, policy)
            if asked.once and not await edit.is_new([f"control/{asked.id}/{asked.once}"]):
                return ControlResult(True, "That was already done.", card)
            if not current.active:
                return ControlResult(True, f"That follow-up is already {current.status}.", card)
            try:
                changed, text = await _apply(edit, current, asked, policy)
            except changes.CannotChange as error:
                return ControlResult(False, str(error), card)
            text = f"{one_line(actor.name) or actor.person} {text}"
            await edit.log(actor.person, asked.action, asked.id)
            if asked.announce:
                await post_notice(edit, runtime.channel_of(current.thread), text)
            return ControlResult(True, text, describe.card(changed, policy), changed=True)
    return _NOT_FOUND


async def _apply(
    edit: ThreadEdit, follow_up: FollowUp, asked: ChangeFollowUp, policy: Policy
) -> tuple[FollowUp, str]:
    name = f"follow-up `{follow_up.id}`"
    if asked.action == "cancel":
        [cancelled] = await edit.cancel([follow_up.id], Reason.CANCELLED_BY_PERSON)
        return cancelled, f"cancelled {name}."
    if asked.action == "snooze":
        moved = await changes.snooze(edit, follow_up, timedelta(minutes=asked.minutes), policy)
        return moved, f"snoozed {name} until {describe.when(moved)}."
    return await changes.move(edit, follow_up, edit.now, by_person=True), f"ran {name} now."


async def _stop(runtime: Runtime, actor: Actor, asked: Stop) -> ControlResult:
    async with runtime.store.edit(asked.thread, "stop") as edit:
        if asked.once and not await edit.is_new([f"control/{asked.thread}/{asked.once}"]):
            return ControlResult(True, "That was already done.")
        zone, policy = runtime.settings.timezone, runtime.policy.current
        commands = Commands(edit, Person(actor.person), zone, policy, actor.guest)
        text = await commands.run(Command("stop"))
        await edit.log(actor.person, "stop", asked.thread)
        channel = runtime.channel_of(asked.thread)
        await post_notice(edit, channel, text, reply_to=dict(asked.reply_to or {}))
    for item in commands.called_off:
        runtime.acknowledge(item, working=False)
    return ControlResult(True, text, changed=True)


async def _change_policy(runtime: Runtime, actor: Actor, asked: ChangePolicy) -> ControlResult:
    allow = [await runtime.policy.resolve(name) for name in asked.allow]
    disallow = [await runtime.policy.resolve(name) for name in asked.disallow]

    def changes(policy: Policy) -> dict[str, Any]:
        wanted: dict[str, Any] = {} if asked.enabled is None else {"enabled": asked.enabled}
        if asked.agent_ids is not None:
            wanted |= ticked_agents(asked.agent_ids)
        if allow or disallow:
            both = dict.fromkeys([*policy.allowed_destinations, *allow])
            wanted["allowed_destinations"] = [name for name in both if name not in disallow]
        return wanted

    before = runtime.policy.version
    policy = await runtime.policy.update(changes, actor=actor.person)
    places = ", ".join(policy.allowed_destinations) or "nowhere"
    text = f"Follow-ups are {'on' if policy.enabled else 'off'}, and allowed in: {places}."
    return ControlResult(True, text, changed=runtime.policy.version != before)


async def _allow_here(runtime: Runtime, actor: Actor, asked: AllowHere) -> ControlResult:
    channel = runtime.channel_of(asked.thread)
    destination = await channel.destination(asked.thread)
    await _change_policy(runtime, actor, ChangePolicy(allow=[destination.name]))
    text = f"{one_line(actor.name) or actor.person} allowed follow-ups here."
    async with runtime.store.edit(asked.thread) as edit:
        retried = bool(await edit.rerun(asked.turn))
        if retried:
            await post_notice(edit, channel, text)
    return ControlResult(True, text, changed=retried)
