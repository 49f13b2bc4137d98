"""The Linear channel, as the bot sees it."""

import asyncio
import contextlib
import logging
from collections.abc import Mapping, Sequence
from datetime import datetime

from aiohttp import web

from checkback_channels.files import File
from checkback_channels.linear import context, replies
from checkback_channels.linear.api import Api, Credentials
from checkback_channels.linear.errors import BadCredentials
from checkback_channels.linear.events import CommentEvent, ReactionEvent, Unassigned, read_event
from checkback_channels.linear.inbound.requests import Inbound
from checkback_channels.linear.issues import TEAM_KEY, IssueLookups
from checkback_channels.linear.mentions import AT_NAME
from checkback_channels.linear.outbound import Outbound
from checkback_channels.linear.sessions import Sessions
from checkback_channels.linear.threads import Thread, user_id
from checkback_channels.linear.workspace import Workspace
from checkback_channels.people import Member, Reply
from checkback_channels.posts import Post, ReconcileResult, SendResult
from checkback_channels.protocol import Channel, Host, Webhook
from checkback_channels.subscriptions import Subscriptions
from checkback_channels.tasks import cancel_all
from checkback_channels.values import (
    CatchUp,
    Destination,
    Diagnosis,
    Json,
    Lookup,
    Message,
    Profile,
    Unavailable,
)

log = logging.getLogger(__name__)

_REACTIONS, _INBOX = "Emoji reactions", "Inbox notifications"
_GAINS = {_REACTIONS: "a watch on a reply hears of a reaction at once"}
_GAINS_OF_AN_APP = {_INBOX: "taking a delegation away ends its follow-ups at once, not when due"}


class LinearChannel(Channel):
    """Give an OAuth app's `client_id` and `client_secret`, or a personal `api_key`."""

    name = "linear"
    shows_confirmations = True

    def __init__(
        self,
        *,
        webhook_secret: str | None,
        api_key: str | None = None,
        client_id: str | None = None,
        client_secret: str | None = None,
        api_url: str | None = None,
        mention_name: str | None = None,
        readable_teams: Sequence[str] = (),
    ) -> None:
        if not webhook_secret:
            raise ValueError("Set LINEAR_WEBHOOK_SECRET to the signing secret of Linear's webhook.")
        self._mention_name = mention_name.removeprefix("@") if mention_name else None
        if mention_name and not AT_NAME.fullmatch(f"@{self._mention_name}"):
            raise ValueError('The name for Linear must be one word, such as "checkback".')
        self._secret = webhook_secret
        self._api = Api(Credentials(api_key, client_id, client_secret), api_url, self._report)
        self._workspace = Workspace(self._api)
        self._lookups = IssueLookups(self._workspace, readable_teams)
        gains = _GAINS | (_GAINS_OF_AN_APP if self._api.as_app else {})
        self._subscriptions = Subscriptions(self.name, gains, "the webhook's events")
        self._host: Host | None = None
        self._warming: asyncio.Task[None] | None = None

    async def start(self, host: Host) -> None:
        self._host = host
        self._sessions = sessions = Sessions(self._api, self._workspace, host)
        self._inbound = Inbound(self._workspace, sessions, host, self._mention_name)
        self._outbound = Outbound(self._api, self._workspace, sessions)
        self._warming = asyncio.create_task(self._warm_up())

    def background_tasks(self) -> list[asyncio.Task[None]]:
        return [self._warming] if self._warming else []

    async def stop(self) -> None:
        if self._warming:
            await cancel_all([self._warming])
        await self._api.close()

    def webhooks(self) -> Mapping[str, Webhook]:
        return {"/linear/webhook": self._webhook}

    async def destination(self, thread: str) -> Destination:
        team = (await self._workspace.issue(Thread.parse(thread).issue))["team"]
        return Destination(f"linear:{team['key']}", confidential=team["visibility"] != "public")

    async def send(self, post: Post) -> SendResult:
        return await self._outbound.send(post)

    async def reconcile(self, post: Post) -> ReconcileResult:
        return await self._outbound.reconcile(post)

    async def acknowledge(self, message: Message, working: bool) -> None:
        await self._outbound.acknowledge(message, working)

    async def show_progress(self, message: Message, tool: str | None) -> None:
        if tool is not None:
            await self._sessions.show_progress(Thread.parse(message.thread), message.data, tool)

    async def fetch_file(self, thread: str, file: File, most_bytes: int) -> bytes:
        return await self._api.download(file.source, most_bytes)

    async def catch_up(self, thread: str, state: Json, human_initiated: bool) -> CatchUp:
        return await context.catch_up(self._workspace, self._started(), thread, state)

    async def read_replies(self, thread: str, since: datetime, pressing: bool) -> Sequence[Reply]:
        return await replies.read(self._workspace, self._started(), thread)

    async def find_people(self, thread: str, name: str) -> Sequence[Member]:
        return await replies.find_people(self._workspace, name)

    async def profile(self, person: str) -> Profile:
        try:
            user = await self._workspace.user(user_id(person))
        except LookupError:
            return Profile()
        return Profile(user["name"], user["timezone"], user["active"], guest=user["guest"])

    async def resolve(self, destination: str) -> str | None:
        channel, _, key = destination.partition(":")
        if channel != self.name:
            return None
        key = key.upper()
        if not TEAM_KEY.fullmatch(key.replace("*", "A")):
            raise LookupError("Name a Linear team by its key, as in linear:ENG.")
        try:
            keys = None if "*" in key else await self._workspace.team_keys()
        except (Unavailable, LookupError):
            keys = None  # An outage at Linear must not stop an admin from editing the policy.
        if keys is not None and key not in keys:
            raise LookupError(f"The bot sees no Linear team {key}. It sees: {', '.join(keys)}.")
        return f"linear:{key}"

    def link(self, thread: str) -> str | None:
        viewer = self._workspace.known_viewer
        with contextlib.suppress(LookupError):
            place = Thread.parse(thread)
            workspace = f"{viewer['organization']['urlKey']}/" if viewer else ""
            anchor = f"#comment-{place.root[:8]}" if place.root else ""
            return f"https://linear.app/{workspace}issue/{place.issue}{anchor}"
        return None

    def tools(self) -> Sequence[Lookup]:
        return [self._lookups.tool]

    def checks(self) -> Sequence[Lookup]:
        return [self._lookups.check]

    async def diagnose(self) -> Sequence[Diagnosis]:
        try:
            viewer, keys = await self._workspace.viewer(), await self._workspace.team_keys()
        except BadCredentials as error:
            return [Diagnosis("Linear credentials", False, str(error), self._api.credentials_fix)]
        except (Unavailable, LookupError) as error:
            fix = "Check the network, and LINEAR_API_URL if it is set."
            return [Diagnosis("Linear credentials", False, str(error), fix)]
        who = f"{viewer['name']} in {viewer['organization']['name']}"
        teams = f"sees {', '.join(keys) or 'none'}"
        if unseen := sorted(self._lookups.readable_teams - set(keys)):
            teams += f", but not {', '.join(unseen)} from readable_teams"
        ok = bool(keys) and not unseen
        fix = "" if ok else "Give the bot access to the team in Linear, or correct the key."
        return [
            Diagnosis("Linear credentials", True, f"posts as {who}"),
            Diagnosis("Linear teams", ok, teams, fix),
        ]

    async def missing_extras(self) -> Sequence[Diagnosis]:
        return self._subscriptions.diagnoses()

    async def _webhook(self, request: web.Request) -> web.Response:
        event = await read_event(request, self._secret)
        # Only an app can answer in a session.
        if event and (self._api.as_app or isinstance(event, CommentEvent | ReactionEvent)):
            try:
                host = self._started()
                await self._inbound.take(event)
                if isinstance(event, ReactionEvent | Unassigned):
                    kind = _INBOX if isinstance(event, Unassigned) else _REACTIONS
                    await self._subscriptions.saw(host, kind)
            except (Unavailable, TimeoutError) as error:
                log.warning("Asked Linear to send an event again: %r", error)
                return web.Response(status=503, text="Not stored. Send it again.")
        return web.Response(text="ok")

    def _started(self) -> Host:
        if self._host is None:
            raise Unavailable("The Linear channel has not started")
        return self._host

    async def _warm_up(self) -> None:
        """Spare the first webhook two requests, and show bad credentials to admins at once."""
        try:
            await self._workspace.viewer()
        except Unavailable as error:
            log.warning("Linear is not ready: %s", error)

    async def _report(self, problem: str | None) -> None:
        if self._host:
            with contextlib.suppress(Unavailable):
                await self._host.report(self.name, problem)
