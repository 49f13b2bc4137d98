"""The Slack channel: checks its settings and wires the parts together."""

import asyncio
import inspect
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, Self
from urllib.parse import urlsplit

from slack_bolt import App
from slack_bolt.async_app import AsyncApp

from checkback_channels import posts, protocol, values
from checkback_channels.files import File
from checkback_channels.people import Member, Reply
from checkback_channels.slack import ids
from checkback_channels.slack.client import errors, files
from checkback_channels.slack.client.api import Api
from checkback_channels.slack.client.directory import Directory
from checkback_channels.slack.diagnose import NO_SOCKET_MODE, diagnose, optional_scopes
from checkback_channels.slack.ids import Place
from checkback_channels.slack.inbound.attach import Attachment, Handles
from checkback_channels.slack.inbound.context import Context
from checkback_channels.slack.inbound.events import Events
from checkback_channels.slack.inbound.replies import Replies
from checkback_channels.slack.inbound.requests import Inbound
from checkback_channels.slack.inbound.socket_mode import SocketMode
from checkback_channels.slack.inbound.webhook import Webhook
from checkback_channels.slack.manifest import PATH
from checkback_channels.slack.outbound.reaction import Reaction
from checkback_channels.slack.outbound.sender import Sender
from checkback_channels.slack.outbound.split import split
from checkback_channels.slack.outbound.status import Status
from checkback_channels.tasks import cancel_all


class SlackChannel(protocol.Channel):
    """One workspace. `app_token` takes events by Socket Mode, `signing_secret` over HTTP."""

    name = ids.NAME
    shows_confirmations = True

    def __init__(
        self,
        bot_token: str,
        signing_secret: str | None = None,
        app_token: str | None = None,
        api_url: str | None = None,
    ) -> None:
        self._wire(bot_token, signing_secret, app_token, api_url)
        if not (self._signing_secret or self._app_token):
            raise ValueError(
                "Slack has no way to deliver events. Set SLACK_APP_TOKEN for Socket Mode, "
                "or SLACK_SIGNING_SECRET for HTTP."
            )

    @classmethod
    def attached_to(
        cls, app: App | AsyncApp, handles: Handles | None = None, app_home: bool = False
    ) -> Self:
        """Take events from an existing Bolt app, and post with its token.

        Checkback gets the mentions and DMs for which `handles(event)` is true or, without
        `handles`, those that none of the app's listeners match.
        """
        if not app.client.token:
            raise ValueError("Checkback attaches to a one-workspace Bolt app: App(token=...).")
        if inspect.iscoroutinefunction(handles):
            raise ValueError("`handles` must be a plain function of the event, not an async one.")
        channel = cls.__new__(cls)
        channel._wire(app.client.token, None, None, app.client.base_url)
        channel._api.client.ssl = app.client.ssl
        channel._api.client.proxy = app.client.proxy
        channel._attachment = Attachment(app, channel._inbound, handles, app_home)
        return channel

    @staticmethod
    def thread_id(message: values.Json) -> str:
        """The thread of a message event, of what `say` returned, or of `{"channel", "ts"}`."""
        root = message.get("thread_ts") or (message.get("message") or {}).get("thread_ts")
        where = {"channel": message["channel"], "ts": message["ts"], "thread_ts": root}
        return Place.of(where).thread

    @staticmethod
    def person_id(user: str) -> str:
        """The person with this Slack user id."""
        return ids.person_id(user)

    def _wire(
        self, bot_token: str, signing_secret: str | None, app_token: str | None, url: str | None
    ) -> None:
        self._signing_secret = (signing_secret or "").strip()
        self._app_token = (app_token or "").strip()
        _check_settings((bot_token or "").strip(), self._app_token, url)
        self._api = Api(bot_token, url)
        self._directory = Directory(self._api)
        self._context = Context(self._api, self._directory)
        self._replies = Replies(self._api, self._directory, self._context)
        self._sender = Sender(self._api, self._directory, self._context.unprompted_reads)
        self._status = Status(self._api)
        events = Events(self._api, self._directory, self._context)
        self._inbound = Inbound(self._api, self._directory, events, self._status)
        self._attachment: Attachment | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._reaction = Reaction(self._api)
        self._on_demand = False

    def go_on_demand(self) -> Sequence[values.Diagnosis]:
        self._on_demand = True
        return [NO_SOCKET_MODE] if self._app_token else []

    def background_tasks(self) -> list[asyncio.Task[Any]]:
        parts = self._inbound, self._reaction, self._status, self._directory
        return [*self._tasks, *(task for part in parts for task in part.background_tasks())]

    async def start(self, host: protocol.Host) -> None:
        self._api.started_by = host
        self._tasks.append(asyncio.create_task(self._try_token()))
        if self._app_token and not self._on_demand:
            socket = SocketMode(self._api, self._inbound, self._app_token)
            self._tasks.append(asyncio.create_task(socket.run()))
        if self._attachment:
            self._attachment.loop = asyncio.get_running_loop()

    async def stop(self) -> None:
        if self._attachment:
            self._attachment.loop = None
        tasks, self._tasks = self._tasks, []
        await cancel_all(tasks)
        await self._inbound.close()
        await self._reaction.close()
        await self._status.close()
        await self._directory.close()
        self._api.started_by = None
        await self._api.close()

    def webhooks(self) -> Mapping[str, protocol.Webhook]:
        if not self._signing_secret:
            return {}
        return {PATH: Webhook(self._inbound, self._signing_secret).serve}

    async def destination(self, thread: str) -> values.Destination:
        return await self._directory.destination(Place.parse(thread).channel)

    async def resolve(self, destination: str) -> str | None:
        return await self._directory.resolve(destination)

    async def profile(self, person: str) -> values.Profile:
        return await self._directory.profile(person)

    async def catch_up(
        self, thread: str, state: values.Json, human_initiated: bool
    ) -> values.CatchUp:
        return await self._context.catch_up(Place.parse(thread), state, human_initiated)

    async def read_replies(self, thread: str, since: datetime, pressing: bool) -> Sequence[Reply]:
        return await self._replies.read(Place.parse(thread), since, pressing)

    async def find_people(self, thread: str, name: str) -> Sequence[Member]:
        return await self._replies.find_people(Place.parse(thread), name)

    def split(self, text: str) -> Sequence[str]:
        return split(text)

    async def send(self, post: posts.Post) -> posts.SendResult:
        try:
            place = Place.parse(post.thread)
        except LookupError as error:
            return posts.Refused(str(error))
        return await self._sender.send(place, post)

    async def reconcile(self, post: posts.Post) -> posts.ReconcileResult:
        return await self._sender.reconcile(Place.parse(post.thread), post)

    async def remove_extras(self, post: posts.Post, keep: str) -> posts.SendResult | None:
        return await self._sender.remove_extras(Place.parse(post.thread), post, keep)

    async def refresh_confirmation(self, post: posts.Post, receipt: str) -> posts.SendResult | None:
        return await self._sender.edit(post, receipt)

    async def acknowledge(self, message: values.Message, working: bool) -> None:
        await self._reaction.show(message, working)

    async def show_progress(self, message: values.Message, tool: str | None) -> None:
        if not self._attachment:  # whose app would get the stop button's event
            show = self._status.clear if tool is None else self._status.show
            await show(Place.parse(message.thread))

    async def fetch_file(self, thread: str, file: File, most_bytes: int) -> bytes:
        return await files.download(self._api, file, most_bytes)

    def link(self, thread: str) -> str | None:
        with suppress(LookupError):
            return Place.parse(thread).link
        return None

    async def diagnose(self) -> Sequence[values.Diagnosis]:
        return await diagnose(self._api, self._app_token)

    async def missing_extras(self) -> Sequence[values.Diagnosis]:
        if self._api.scopes is None:
            return ()
        return [*optional_scopes(self._api.scopes), *self._inbound.subscriptions.diagnoses()]

    async def _try_token(self) -> None:
        """So that admins hear of a bad token at the start, not at the first post."""
        with suppress(errors.SlackError):
            await self._directory.identity()


def _check_settings(bot_token: str, app_token: str, url: str | None) -> None:
    if not bot_token or bot_token.startswith(("xapp-", "xoxp-")):
        raise ValueError(
            "SLACK_BOT_TOKEN must be the Bot User OAuth Token, which starts with xoxb-. "
            "It is under OAuth & Permissions in the Slack app's settings."
        )
    if app_token.startswith("xox"):
        raise ValueError(
            "SLACK_APP_TOKEN must be an app-level token, which starts with xapp-. "
            "Make one under Basic Information, with the scope connections:write."
        )
    if url and (urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname):
        raise ValueError(f"SLACK_API_URL is {url!r}. Write it as https://slack.com/api/")
