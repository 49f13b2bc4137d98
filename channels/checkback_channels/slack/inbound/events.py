"""Which events are a person speaking to the bot, and the message that each one becomes."""

import time
from collections.abc import Mapping

from checkback_channels.slack import ids, plain_text
from checkback_channels.slack.client.api import Api
from checkback_channels.slack.client.directory import Directory
from checkback_channels.slack.client.files import files_in
from checkback_channels.slack.client.records import Identity
from checkback_channels.slack.inbound.context import Context
from checkback_channels.slack.inbound.hearing import answers_the_bot
from checkback_channels.values import Json, Message, Unavailable

MOST_LENGTH = 40_000
# Slack wants its answer within three seconds, and the commit comes first.
SECONDS_FOR_NAMES = 1.5
_FROM_PEOPLE = (None, "file_share", "thread_broadcast", "me_message")


class Outsider(Exception):
    """The author is from another organisation, and policy does not let them start turns."""


def is_request(event: Json) -> bool:
    """A person's mention or DM. A `message` in a channel may also be one: see `Events.message`."""
    is_dm = event.get("type") == "message" and ids.is_dm(event.get("channel") or "")
    return (event.get("type") == "app_mention" or is_dm) and is_from_a_person(event)


def reply_in(event: Json) -> tuple[str, str] | None:
    """Where and who, if it is a reaction or a person's message in a thread."""
    if event.get("type") == "reaction_added" and event.get("item", {}).get("type") == "message":
        # It names its message, but not that message's thread.
        return f"{ids.NAME}:{event['item']['channel']}", ids.person_id(event["user"])
    if event.get("type") == "message" and event.get("thread_ts") and is_from_a_person(event):
        return ids.Place.of(event).thread, ids.person_id(event["user"])
    return None


class Events:
    """Turns a mention, a DM or an answer to the bot into a `Message`, and ignores the rest."""

    def __init__(self, api: Api, directory: Directory, context: Context) -> None:
        self._api = api
        self._directory = directory
        self._context = context

    async def message(self, body: Json, allow_outsiders: bool) -> Message | None:
        event = body["event"]
        if not is_from_a_person(event) or _is_late_edit(event):
            return None
        me = await self._installation(body)
        markup, author = plain_text.markup_of(event), event["user"]
        addressed = is_request(event) or me.user in plain_text.users_in(event.get("text") or "")
        if author == me.user or not (addressed or await answers_the_bot(self._api, event)):
            return None

        place = ids.Place.of(event)
        markup = plain_text.without_mention(markup, me.user)
        users = [author, *plain_text.users_in(markup)]
        channels = plain_text.unnamed_channels_in(markup)
        names = await self._directory.names([*users, *channels], SECONDS_FOR_NAMES)
        user = self._directory.users.peek(author)
        if user and user.bot:
            return None
        outsider = user.external if user else _looks_external(body, me)
        if outsider and not allow_outsiders:
            raise Outsider
        self._notice_changes(place.channel, body)
        people = _people(users, names)
        self._context.hear(place.thread, people)
        text = plain_text.readable(markup, names) or "(a mention, with no text)"
        return Message(
            thread=place.thread,
            person=ids.person_id(author),
            text=plain_text.clip(text, MOST_LENGTH),
            id=ids.message_id(place.channel, event["ts"]),
            # One send has been seen to arrive under two timestamps.
            aliases=[f"{place.channel}:{key}"] if (key := event.get("client_msg_id")) else [],
            name=names.get(author, ""),
            timezone=user.timezone if user else None,
            private=ids.is_dm(place.channel),
            guest=outsider or user is None or user.guest,
            admin=user is not None and user.admin and not outsider,
            data={"ts": event["ts"], "people": people},
            files=files_in(event),
            overheard=not addressed,
            mention="" if addressed else f"@{(await self._directory.identity()).name}",
        )

    async def _installation(self, body: Json) -> Identity:
        """In a shared channel, the outer `team_id` can be the other organisation's."""
        for grant in body.get("authorizations") or ():
            if grant.get("is_bot") and grant.get("user_id"):
                return Identity(grant["user_id"], grant.get("team_id"), grant.get("enterprise_id"))
        return await self._directory.identity()

    def _notice_changes(self, channel: str, body: Json) -> None:
        known = self._directory.conversations.peek(channel)
        if known and (known.gone or (body.get("is_ext_shared_channel") and not known.shared)):
            self._directory.conversations.forget(channel)


def is_from_a_person(event: Json) -> bool:
    """Apps' posts have a `bot_id`, but often no subtype."""
    return (
        event.get("subtype") in _FROM_PEOPLE
        and not event.get("bot_id")
        and event.get("user") not in (None, "", *ids.SYSTEM_USERS)
    )


def _is_late_edit(event: Json) -> bool:
    """An edit fires `app_mention` again, perhaps after the first one's record was pruned."""
    return bool(event.get("edited")) and float(event["ts"]) < time.time() - 24 * 3600


def _looks_external(body: Json, me: Identity) -> bool:
    if not body.get("is_ext_shared_channel"):
        return False
    if home := body["event"].get("user_team") or body["event"].get("team"):
        return not me.is_home(home)
    raise Unavailable("Slack has not said which organisation the author is from")


def _people(users: list[str], names: Mapping[str, str]) -> dict[str, str]:
    return {user: names.get(user, "") for user in users[:100]}
