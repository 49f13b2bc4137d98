"""The WhatsApp channel, as the bot sees it."""

import logging
import re
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime, timedelta

from aiohttp import web

from checkback_channels.files import File
from checkback_channels.people import Reply
from checkback_channels.posts import Post, ReconcileResult, SendResult
from checkback_channels.protocol import Channel, Host, Webhook
from checkback_channels.values import (
    CatchUp,
    Destination,
    Diagnosis,
    Json,
    Message,
    Profile,
    Unavailable,
)
from checkback_channels.whatsapp import compose, webhook
from checkback_channels.whatsapp.api import Api
from checkback_channels.whatsapp.attempts import Attempts
from checkback_channels.whatsapp.defaults import NAME, SENDS_PER_SECOND, STATUS_WAIT_SECONDS
from checkback_channels.whatsapp.diagnose import diagnose
from checkback_channels.whatsapp.errors import BAD_TOKEN, AccountBroken, Rejected
from checkback_channels.whatsapp.events import read_batch
from checkback_channels.whatsapp.inbound import Inbound
from checkback_channels.whatsapp.outbound import Outbound
from checkback_channels.whatsapp.people import People, phone_in
from checkback_channels.whatsapp.templates import Templates
from checkback_channels.windows import Template

log = logging.getLogger(__name__)

WINDOW = timedelta(hours=24)
MARGIN = timedelta(minutes=2)
"""For clocks that differ, and for a message that waits in Meta's own queue."""
_NEVER_OPEN = datetime(1970, 1, 1, tzinfo=UTC)
_GUIDANCE = "This is WhatsApp, which is read on a phone. Keep replies short, and use no tables."


class WhatsAppChannel(Channel):
    """One business number. The keywords are the keys of `[whatsapp]` in the settings."""

    name = NAME
    shows_confirmations = True
    open_to_anyone = True

    def __init__(
        self,
        *,
        token: str,
        phone_number_id: str,
        app_secret: str,
        verify_token: str,
        account_id: str | None = None,
        api_url: str | None = None,
        templates: Collection[str] = (),
        language: str = "en",
        status_wait_seconds: float = STATUS_WAIT_SECONDS,
        sends_per_second: float = SENDS_PER_SECOND,
    ) -> None:
        if not (app_secret and verify_token):
            raise ValueError("Set WHATSAPP_APP_SECRET and WHATSAPP_VERIFY_TOKEN.")
        self._number = _checked_id("WHATSAPP_PHONE_NUMBER_ID", phone_number_id)
        account = _checked_id("WHATSAPP_ACCOUNT_ID", account_id) if account_id else None
        self._app_secret, self._verify_token = app_secret, verify_token
        self._status_wait, self._per_second = status_wait_seconds, sends_per_second
        self._api = Api(token, api_url)
        self._templates = Templates(self._api, account, templates, language)
        self._host: Host | None = None
        self._told_of_other_numbers = False

    async def start(self, host: Host) -> None:
        self._people = people = People(host)
        self._attempts = attempts = Attempts(host, self._status_wait)
        self._inbound = Inbound(host, people, attempts)
        self._outbound = Outbound(
            self._api, host, people, attempts, self._templates, self._number, self._per_second
        )
        self._host = host

    async def stop(self) -> None:
        await self._api.close()

    async def thread_of(self, phone: str) -> str:
        """The thread of whoever first had this number, which starts with its country code."""
        self._started()
        thread = f"{NAME}:{re.sub(r'[ +().-]', '', phone)}"
        phone_in(thread)
        return await self._people.lasting(thread)

    async def phone_of(self, person: str) -> str | None:
        """Their latest number, if Meta has given one."""
        self._started()
        phone_in(person)
        return await self._people.phone_of(person)

    def webhooks(self) -> Mapping[str, Webhook]:
        return {webhook.PATH: self._webhook}

    def handshakes(self) -> Mapping[str, Webhook]:
        return {webhook.PATH: self._set_up}

    async def destination(self, thread: str) -> Destination:
        if phone_in(thread) and self._host:
            await self._people.require_own(thread)
        return Destination(NAME, shared=True, confidential=True)

    def closes_at(self, thread: str, wrote_at: datetime | None) -> datetime:
        return wrote_at + WINDOW - MARGIN if wrote_at else _NEVER_OPEN

    async def templates(self, thread: str) -> Sequence[Template]:
        """A bad token is an outage, as for a send. After any other refusal the agent gets none."""
        host, subject = self._started(), f"{NAME} templates"
        try:
            offered = await self._templates.offered()
        except (AccountBroken, Rejected) as error:
            await host.report(subject, f"{error}. Run `checkback doctor`.")
            if error.code in BAD_TOKEN:
                raise
            return ()
        await host.report(subject, None)
        return offered

    def split(self, text: str) -> Sequence[str]:
        return compose.split(text)

    async def send(self, post: Post) -> SendResult:
        return await self._outbound.send(post)

    async def reconcile(self, post: Post) -> ReconcileResult:
        return await self._attempts.reconcile(post)

    async def catch_up(self, thread: str, state: Json, human_initiated: bool) -> CatchUp:
        if not human_initiated:
            try:
                await self._people.require_own(thread)
            except LookupError as error:
                return CatchUp(gone=str(error))
        return CatchUp(guidance=_GUIDANCE)

    async def read_replies(self, thread: str, since: datetime, pressing: bool) -> Sequence[Reply]:
        return await self._inbound.last_reaction(thread)

    async def profile(self, person: str) -> Profile:
        return Profile(guest=True)

    async def acknowledge(self, message: Message, working: bool) -> None:
        if working:
            await self._outbound.show_typing(message.id)

    async def show_progress(self, message: Message, tool: str | None) -> None:
        await self.acknowledge(message, working=tool is not None)

    async def fetch_file(self, thread: str, file: File, most_bytes: int) -> bytes:
        return await self._api.download(file.source, most_bytes)

    async def diagnose(self) -> Sequence[Diagnosis]:
        return await diagnose(self._api, self._number, self._templates)

    async def _set_up(self, request: web.Request) -> web.Response:
        return webhook.answer_set_up(request, self._verify_token)

    async def _webhook(self, request: web.Request) -> web.Response:
        batch = read_batch(await webhook.read_signed(request, self._app_secret), self._number)
        if batch.templates_changed:
            self._templates.mark_stale()
        if batch.other_numbers and not self._told_of_other_numbers:
            self._told_of_other_numbers = True
            log.warning("Ignoring events for a number that is not WHATSAPP_PHONE_NUMBER_ID's.")
        if batch.nameless:
            log.warning("Skipped %d WhatsApp messages with no id or no sender.", batch.nameless)
        if self._host and await self._inbound.take(batch):
            return web.Response(text="ok")
        return web.Response(status=503, text="Not all of it is stored. Send it again.")

    def _started(self) -> Host:
        if self._host is None:
            raise Unavailable("The WhatsApp channel has not started")
        return self._host


def _checked_id(variable: str, id: str) -> str:
    if not re.fullmatch(r"[\w-]+", str(id), re.ASCII):
        raise ValueError(f"{variable} must be the id that Meta shows, such as 106540352242922.")
    return str(id)
