"""Everything that Slack sends, by whichever transport, and the acknowledgement it gets."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from checkback_channels.controls import Stop
from checkback_channels.slack.client import errors
from checkback_channels.slack.client.api import NEW_TOKEN, Api
from checkback_channels.slack.client.directory import Directory
from checkback_channels.slack.ids import Place
from checkback_channels.slack.inbound.events import Events, Outsider, reply_in
from checkback_channels.slack.manifest import OPTIONAL_EVENTS
from checkback_channels.slack.outbound.status import Status
from checkback_channels.slack.ui import blocks
from checkback_channels.slack.ui.buttons import Buttons
from checkback_channels.slack.ui.home import Home
from checkback_channels.slack.ui.slash import COMMAND, Slash
from checkback_channels.subscriptions import Subscriptions
from checkback_channels.tasks import cancel_all
from checkback_channels.values import Json, Unavailable

log = logging.getLogger(__name__)
T = TypeVar("T")

SECONDS_TO_ANSWER = 2.5
TRY_AGAIN = "I can't do that just now. Please try again in a moment."
NO_OUTSIDERS = "I only take requests from people in the organisation that installed me."


def is_our_control(body: Json) -> bool:
    if body.get("type") == "block_actions":
        return any(a.get("action_id", "").startswith(blocks.PREFIX) for a in body["actions"][:1])
    return body.get("command") == COMMAND


class Inbound:
    """Routes each request to what handles it, and answers within Slack's deadline."""

    def __init__(self, api: Api, directory: Directory, events: Events, status: Status) -> None:
        self.subscriptions = Subscriptions("slack", OPTIONAL_EVENTS, "Event Subscriptions")
        self._status = status
        self._api = api
        self._directory = directory
        self._events = events
        self._buttons = Buttons(api)
        self._home = Home(api)
        self._slash = Slash(api, directory)
        self._tasks: set[asyncio.Task[Any]] = set()

    async def handle(self, body: Json) -> Json | None:
        """Returns the acknowledgement's body, once what must not be lost is committed.

        Raises `Unavailable` where Slack should send the event again.
        """
        if "command" in body:
            return await self._command(body)
        if is_our_control(body):
            await self._briefly(self._click(body))
        elif body.get("type") == "event_callback":
            await self._event(body)
        elif body.get("type") == "app_rate_limited":
            log.warning("Slack is dropping events: the app gets over 30,000 an hour")
        return None

    async def overhear(self, body: Json) -> None:
        """For an event that someone else's app keeps. An answer to the bot is taken too."""
        await self._tell_watches(body["event"])
        if body["event"]["type"] == "message" and self._api.host.rules.hear_replies:
            with suppress(Outsider):
                allowed = self._api.host.rules.allow_external_people
                if (message := await self._events.message(body, allowed)) and message.overheard:
                    await self._api.host.receive(message)

    def in_background(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def background_tasks(self) -> set[asyncio.Task[Any]]:
        return self._tasks

    async def close(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=1)
        await cancel_all(self._tasks)

    async def _event(self, body: Json) -> None:
        event = body["event"]
        match event.get("type"):
            case "app_mention" | "message":
                await self._receive(body)
            case "reaction_added":
                await self._tell_watches(event)
                await self.subscriptions.saw(self._api.host, "reaction_added")
            case "agent_session_stopped":
                await self._stop(event)
            case "app_home_opened" if event.get("tab") == "home":
                await self._briefly(self._show_home(event["user"]))
            case "app_uninstalled":
                await self._api.report("token", f"The Slack app was uninstalled. {NEW_TOKEN}")
            case "tokens_revoked" if event.get("tokens", {}).get("bot"):
                await self._api.report("token", f"The Slack token was revoked. {NEW_TOKEN}")

    async def _receive(self, body: Json) -> None:
        host = self._api.host
        try:
            message = await self._events.message(body, host.rules.allow_external_people)
        except Outsider:
            if body["event"]["type"] == "app_mention":
                await self._briefly(self._turn_away(body["event"]))
        except errors.SlackError as error:
            raise Unavailable(str(error)) from None
        else:
            if message:
                await host.receive(message)
                kind = body["event"].get("channel_type")
                await self.subscriptions.saw(host, f"message.{kind}s")
            else:
                await self._tell_watches(body["event"])

    async def _tell_watches(self, event: Json) -> None:
        if reply := reply_in(event):
            await self._api.host.overhear(*reply)

    async def _stop(self, event: Json) -> None:
        """The agent status's button. It takes the same rights as the word."""
        place = Place.parse(Place(event["channel"], event.get("thread_ts")).thread)
        actor = await self._directory.actor(event["user"])
        user = self._directory.users.peek(event["user"])
        if user is None:
            raise Unavailable("Slack has not said who pressed stop")
        if user.external and not self._api.host.rules.allow_external_people:
            await self._briefly(self._turn_away(event))
            return
        result = await self._api.host.control(actor, Stop(place.thread, event.get("event_ts")))
        if result.changed:
            await self._briefly(self._status.clear(place))

    async def _turn_away(self, event: Json) -> None:
        where = {"channel": event["channel"], "thread_ts": event.get("thread_ts")}
        await self._api.post("chat.postEphemeral", **where, user=event["user"], text=NO_OUTSIDERS)

    async def _show_home(self, user: str) -> None:
        await self._home.show(await self._directory.actor(user))

    async def _click(self, body: Json) -> None:
        actor = await self._directory.actor(body["user"]["id"])
        action = body["actions"][0]
        name = action["action_id"].removeprefix(blocks.PREFIX)
        if name.startswith("home_"):
            await self._home.click(actor, name, action)
            return
        try:
            await self._buttons.click(actor, name, body)
        except Unavailable:
            await self._buttons.whisper(body, TRY_AGAIN)  # Slack never resends a click.

    async def _command(self, body: Json) -> Json | None:
        """Any command's name is accepted, so a team can rename it in its manifest."""
        answer = await self._briefly(
            self._answer(body["user_id"], body["channel_id"], body.get("text") or "")
        )
        if answer.done():
            return answer.result()
        self.in_background(self._answer_late(answer, body["response_url"]))
        return None

    async def _answer(self, user: str, channel: str, text: str) -> Json:
        try:
            answer = await self._slash.run(await self._directory.actor(user), channel, text)
        except Unavailable:
            answer = TRY_AGAIN
        return {"response_type": "ephemeral", "text": answer}

    async def _answer_late(self, answer: asyncio.Task[Json], response_url: str) -> None:
        await self._api.respond(response_url, await answer)

    async def _briefly(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Wait as long as Slack will. Work that takes longer carries on after the answer."""
        task = self.in_background(work)
        await asyncio.wait([task], timeout=SECONDS_TO_ANSWER)
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            expected = isinstance(error, errors.SlackError | Unavailable)
            log.warning(
                "Could not answer in Slack: %s", error, exc_info=None if expected else error
            )
