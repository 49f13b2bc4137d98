"""Handing all of a person's follow-ups in shared threads to someone else."""

from dataclasses import dataclass, field

from checkback.messaging.posts import post_notice
from checkback.messaging.running_channels import RunningChannels
from checkback.policy.policy import Policy
from checkback.proactivity import describe
from checkback.proactivity.changes import CannotChange
from checkback.proactivity.requester import CODE, Requester
from checkback.routines.changes import RoutineChanges, is_shared
from checkback_channels.values import Destination, Unavailable
from checkback_scheduler import FollowUp, Store, channel_name
from checkback_scheduler.reports import names, people


@dataclass(frozen=True)
class HandOver:
    """What came of handing a person's follow-ups over."""

    moved: list[FollowUp] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)
    """Why each of the others stays theirs, by its id."""


async def hand_over(
    store: Store,
    channels: RunningChannels,
    policy: Policy,
    requester: Requester,
    person: str,
    to: str,
) -> HandOver:
    """Each thread has a transaction of its own, and is told. Raises `CannotChange`."""
    if not requester.trusted:
        raise CannotChange("Only an admin can do that.")
    name, result = await _new_owner(store, channels, requester, person, to), HandOver()
    for thread in sorted({f.thread for f in await store.follow_ups(person=person, active=True)}):
        async with store.edit(thread) as edit:
            changes, moved = RoutineChanges(edit, requester, policy), []
            for item in await edit.follow_ups(person=person, active=True):
                try:
                    if not is_shared(edit.thread, edit.thread.destination):
                        raise CannotChange("It is in a private thread.")
                    if not item.delivering:
                        moved.append(await changes.give(item, to, "hand_over"))
                except CannotChange as error:
                    result.left[item.id] = str(error)
            result.moved.extend(moved)
            allowed = policy.allows_destination(Destination(edit.thread.destination or ""))
            channel = channels.find(thread)
            if moved and channel and allowed and not edit.thread.is_muted(edit.now):
                listed = ", ".join(map(describe.name, moved))
                await post_notice(edit, channel, f"{name} has taken over {listed}.", person=to)
    return result


async def _new_owner(
    store: Store, channels: RunningChannels, requester: Requester, person: str, to: str
) -> str:
    """Their name. A mistyped id would take the follow-ups from everybody."""
    platform = channel_name(person)
    if (
        to == person
        or not to.startswith(f"{platform}:")
        or not 0 < len(to) - len(platform) - 1 < 250
    ):
        raise CannotChange(f"The new owner must be someone else, written as {platform}:<id>.")
    try:
        profile = await channels.of(to).profile(to)
    except Unavailable as error:
        raise CannotChange(f"{to} cannot be looked up now: {error}.") from None
    if not profile.active:
        raise CannotChange(f"{to} has been deactivated.")
    known = profile.name or to in await people.known(store.database, 1, text=to)
    if not known and requester != CODE:
        raise CannotChange(f"Nobody is known as {to}.")
    name = profile.name or (await names.of(store.database, [to])).get(to)
    return describe.person(name, to)
