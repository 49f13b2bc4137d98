"""Where a bot's parts are made and handed to each other."""

import asyncio
import hashlib
import logging
from collections.abc import Sequence
from typing import cast
from zoneinfo import ZoneInfo

from checkback.agents.routing import Router
from checkback.app_threads.lending import Lender
from checkback.app_threads.writing import Writing
from checkback.approvals.decisions import Decisions
from checkback.core.records import Records
from checkback.dispatch.housekeeping import Housekeeping
from checkback.fetch.fetcher import Fetcher
from checkback.inbound.actions import Actions
from checkback.inbound.follow_ups import FollowUps
from checkback.inbound.host import BotHost
from checkback.inbound.intake import Intake
from checkback.messaging.acknowledgements import Acknowledgements
from checkback.messaging.running_channels import RunningChannels
from checkback.monitoring.alerts import Alerts
from checkback.monitoring.daily_spend import DailySpend
from checkback.monitoring.metrics import Metrics
from checkback.on_demand.background import go_on_demand
from checkback.on_demand.host import OnDemandHost
from checkback.on_demand.setup import make_requests
from checkback.on_demand.ticks import Ticks
from checkback.policy.store import PolicyStore
from checkback.proactivity.requester import Requester
from checkback.settings import Settings
from checkback.tools.mcp.servers import McpServers
from checkback.watches.checks import tls
from checkback.watches.checks.check import Check
from checkback.watches.checks.registry import CheckRegistry
from checkback.watches.watches import Watches
from checkback_channels.protocol import Host
from checkback_channels.tasks import cancel_all
from checkback_scheduler import Store, Worker

log = logging.getLogger("checkback")


class Runtime:
    """The parts of one bot. Making them opens nothing.

    Only entry points see this whole: the bot's start, a request and a command. A part is given
    the other parts that it uses.
    """

    def __init__(
        self,
        settings: Settings,
        store: Store,
        router: Router,
        channels: RunningChannels,
        fetcher: Fetcher,
        checks: Sequence[Check],
        dev: bool,
    ) -> None:
        self.settings = settings
        self.store = store
        self.clock = store.clock
        self.zone = ZoneInfo(settings.timezone)
        self.router = router
        self.channels = channels
        self.fetcher = fetcher
        self.dev = dev

        self.records = Records(store.records)
        self.policy = policy = PolicyStore(store, router.agents, channels)
        self.mcp = McpServers(settings, router.agents)
        certificate = Check(tls.NAME, tls.DESCRIPTION, tls.TlsCheck(fetcher, store.clock).run)
        self.checks = CheckRegistry(settings, channels, [certificate], checks, any_event=dev)
        self.watches = Watches(store, fetcher, self.checks, channels)

        self.alerts = alerts = Alerts(store, channels, settings.alerts_thread)
        self.daily_spend = DailySpend(store, self.zone)
        self.metrics = store.observer = Metrics(store, channels, policy, self.daily_spend, alerts)
        self.housekeeping = Housekeeping(
            store, policy, alerts, self.checks, settings.keep_days, dev, self._setup_digest()
        )

        self.acknowledgements = Acknowledgements(channels)
        self.decisions = decisions = Decisions(store, channels, policy, settings.admins)
        self.intake = Intake(
            store, channels, policy, self.acknowledgements, decisions, settings, router
        )
        self.actions = Actions(store, channels, policy, self.acknowledgements, decisions, settings)
        self.host = BotHost(
            store, self.intake, self.actions, policy, alerts, router.agents, self.watches.listening
        )
        self.lender = Lender(store, channels, router, policy, self.watches, settings)
        self.writing = Writing(store, channels, policy, settings.timezone)
        self.requests = make_requests(
            settings, store, self.housekeeping, channels, self.acknowledgements, self.mcp, dev
        )
        """Set if the bot works on demand."""
        self._ticks: Ticks | None = None
        self._chores: list[asyncio.Task[None]] = []

    @property
    def ticks(self) -> Ticks:
        if self._ticks is None:
            raise RuntimeError("the bot has not started: use `async with bot`")
        return self._ticks

    def follow_ups(self, requester: Requester) -> FollowUps:
        zone = self.settings.timezone
        return FollowUps(self.store, self.channels, self.router, self.policy, zone, requester)

    async def start(self, worker: Worker, *, work: bool) -> None:
        """For an open database. Without `work`, nothing runs by itself and no task is made."""
        seconds, requests = self.settings.worker.tick_seconds, self.requests
        self._ticks = Ticks(worker, self.clock, self.housekeeping, requests, seconds)
        if requests and work:
            for lost in go_on_demand(self.channels):
                log.warning("%s: %s. %s", lost.subject, lost.detail, lost.fix)
            requests.begin(worker.next_claim)
            async with requests.one() as starting:
                starting.hurried = True
                await self._start_channels(cast(Host, OnDemandHost(self.host, requests)))
            return
        await self.housekeeping.retry_held_work()
        await self._start_channels(self.host)
        if work:
            worker.start()
            self.start_chores()

    async def finish_ticks(self) -> None:
        if self._ticks:
            await self._ticks.finish()

    def start_chores(self) -> None:
        """They run until `close`."""
        chores = (
            self.store.database.listen(),
            self.housekeeping.keep_following(),
            self.housekeeping.keep_pruning(),
        )
        self._chores = [asyncio.create_task(chore) for chore in chores]

    async def close(self) -> None:
        await self.acknowledgements.close()
        await cancel_all(self._chores)
        for channel in self.channels.values():
            await channel.stop()
        await self.fetcher.close()
        await self.checks.close()
        await self.mcp.close()
        if self.requests:
            await self.requests.close()
        await self.store.close()

    async def _start_channels(self, host: Host) -> None:
        for channel in self.channels.values():
            await channel.start(host)

    def _setup_digest(self) -> str:
        """Changes whenever the agents, routes, channels or models do."""
        named = self.settings.model_dump(include={"routes", "agents", "model", "model_base_url"})
        setup = named, self.router.default.id, list(self.router.agents), list(self.channels)
        return hashlib.sha256(ascii(setup).encode()).hexdigest()[:16]
