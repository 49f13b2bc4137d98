"""The people behind a turn: their profiles, their zone, and what they wrote in between."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from functools import partial

from checkback.dispatch.turn.inputs import label, latest_person
from checkback.dispatch.turn.platform_timeouts import PlatformTimeouts
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.dispatch.turn.turn_context import Speaker
from checkback.files.references import references
from checkback.messaging.arrivals import message_key
from checkback.routines.changes import HELD_FOR_ADOPTION, is_shared
from checkback.times import first_zone, local
from checkback_channels.markdown import cut_remark
from checkback_channels.values import CatchUp, Profile
from checkback_scheduler import (
    FollowUp,
    Input,
    Reason,
    Store,
    Thread,
    TranscriptEntry,
    channel_name,
)

_DAY = timedelta(days=1)
_MAX_REMARKS = 50

Zones = Mapping[str, str | None]
"""The zone in each person's profile."""


async def read_profiles(builder: ResultBuilder, timeouts: PlatformTimeouts) -> Zones:
    """Fills in names too. A follow-up whose asker was deactivated ends here, or is held."""
    channel, zones = builder.context.channel, {}
    for person in {item.person for item in builder.open if item.person}:
        if channel_name(person) != channel.name:
            continue
        profile = await timeouts.ask(builder.context.claim, partial(channel.profile, person))
        zones[person] = profile.timezone
        if not profile.active:
            _without_asker(builder, [f for f in builder.open_follow_ups if f.person == person])
        else:
            builder.open = [
                _with_profile(i, profile) if i.person == person else i for i in builder.open
            ]
    return zones


def _with_profile(item: Input, profile: Profile) -> Input:
    if isinstance(item, FollowUp):  # its asker may have come back
        return replace(item, adopt_by=None) if item.adopt_by else item
    return replace(item, name=profile.name) if profile.name and not item.name else item


def _without_asker(builder: ResultBuilder, theirs: list[FollowUp]) -> None:
    """In a shared thread a repeat waits for a new owner. Its asker is looked up again each day."""
    context, now, new = builder.context, builder.now, []
    shared = is_shared(context.claim.thread, context.destination.name)
    for item in theirs:
        by = item.adopt_by or now + HELD_FOR_ADOPTION
        if shared and item.repeats and now < by:
            builder.hold(
                [replace(item, adopt_by=by)], Reason.ASKER_DEACTIVATED, min(by, now + _DAY)
            )
            new += [] if item.adopt_by else [item]
        else:
            builder.end([replace(item, adopt_by=None)], "failed", Reason.ASKER_DEACTIVATED)
            if shared and item.approved:  # its approver is counting on the call
                text = (
                    f"{label(item)} has ended: the person who asked has been deactivated. "
                    "The call that was approved for it did not run."
                )
                builder.notice(text, [replace(item, person=None)])
    # One that code set is told of too, or nobody could know that it needs an owner.
    if new and context.policy.notices and not context.muted:
        ends = local(now + HELD_FOR_ADOPTION, first_zone(new[0].timezone))
        how = f"`adopt {new[0].id}`" if len(new) == 1 else "`adopt` and an id"
        text = (
            f"{label(*new)} {'is' if len(new) == 1 else 'are'} on hold: the person who asked has "
            f"been deactivated. Say {how} by {ends} to take it over, or it ends."
        )
        nobodys = [replace(item, person=None) for item in new]
        builder.say(text, nobodys, "notice", confirms=[item.id for item in new])


def speaker(builder: ResultBuilder, zones: Zones, default_zone: str) -> Speaker:
    context = builder.context
    person = context.person(latest_person(builder.open))
    zone = first_zone(
        person.timezone if person else None,
        zones.get(person.id) if person else None,
        context.claim.thread.timezone,
        *(item.timezone for item in builder.open_follow_ups),
        default_zone,
    )
    return Speaker(person, zone)


async def unseen_remarks(store: Store, thread: Thread, news: CatchUp) -> list[TranscriptEntry]:
    """Without those that came as messages, and those of people who asked to be forgotten.

    All of a private thread is forgotten with its owner, whoever wrote it.
    """
    if not news.remarks:
        return []
    channel = channel_name(thread.id)
    received = await store.seen_keys.known([message_key(channel, r.id) for r in news.remarks])
    owners = [thread.owner] if thread.owner else []
    people = await store.people({*owners, *(remark.person for remark in news.remarks)})
    entries = [
        TranscriptEntry(
            "remark",
            cut_remark(r.text),
            r.at,
            r.person,
            r.name,
            files=references(r.files, read_at_once=False),
        )
        for r in news.remarks
        if message_key(channel, r.id) not in received
        and not any((at := people[id].forgotten_at) and r.at <= at for id in (r.person, *owners))
    ]
    # The first is often what the thread is about.
    return entries if len(entries) <= _MAX_REMARKS else entries[:1] + entries[1 - _MAX_REMARKS :]
