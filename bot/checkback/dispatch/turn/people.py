"""The people behind a turn: their profiles, their zone, and what they wrote in between."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from checkback.dispatch.turn.platform_timeouts import PlatformTimeouts
from checkback.dispatch.turn.result_builder import ResultBuilder
from checkback.dispatch.turn.turn_context import Speaker
from checkback.messaging.arrivals import message_key
from checkback.times import first_zone
from checkback_channels.markdown import cut_remark
from checkback_channels.values import CatchUp
from checkback_scheduler import InboxItem, Reason, Store, Thread, TranscriptEntry, channel_name

_MAX_REMARKS = 50

Zones = Mapping[str, str | None]
"""The zone in each person's profile."""


async def read_profiles(builder: ResultBuilder, timeouts: PlatformTimeouts) -> Zones:
    """Fills in names too. A follow-up whose asker was deactivated ends here."""
    channel, zones = builder.context.channel, {}
    for person in {item.person for item in builder.open if item.person}:
        if channel_name(person) != channel.name:
            continue
        profile = await timeouts.ask(builder.context.claim, partial(channel.profile, person))
        zones[person] = profile.timezone
        if not profile.active:
            theirs = [item for item in builder.open_follow_ups if item.person == person]
            builder.end(theirs, "failed", Reason.ASKER_DEACTIVATED)
        elif profile.name:
            builder.open = [
                replace(item, name=profile.name)
                if isinstance(item, InboxItem) and item.person == person and not item.name
                else item
                for item in builder.open
            ]
    return zones


def speaker(builder: ResultBuilder, zones: Zones, default_zone: str) -> Speaker:
    context = builder.context
    person = context.person(next((i.person for i in reversed(builder.open) if i.person), None))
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
        TranscriptEntry("remark", cut_remark(r.text), r.at, r.person, r.name)
        for r in news.remarks
        if message_key(channel, r.id) not in received
        and not any((at := people[id].forgotten_at) and r.at <= at for id in (r.person, *owners))
    ]
    # The first is often what the thread is about.
    return entries if len(entries) <= _MAX_REMARKS else entries[:1] + entries[1 - _MAX_REMARKS :]
