"""What a running bot does besides turns: following shared state, and pruning."""

import asyncio
import logging
from collections.abc import Callable
from datetime import timedelta

from checkback.monitoring.alerts import Alerts
from checkback.policy.store import PolicyStore
from checkback.watches.checks.registry import CheckRegistry
from checkback_scheduler import DatabaseRefused, DatabaseUnavailable, Store, upkeep, wait_for

log = logging.getLogger("checkback")

_FOLLOW_SECONDS = 1
_PRUNE_SECONDS = 3600
_PAUSE_BETWEEN_BATCHES = 0.1


class Housekeeping:
    """Keeps this replica's policy, alerts and clock in step with the database, and prunes it.

    An always-on bot runs `keep_following` and `keep_pruning`. A tick does the same in steps.
    """

    def __init__(
        self,
        store: Store,
        policy: PolicyStore,
        alerts: Alerts,
        checks: CheckRegistry,
        keep_days: int,
        dev: bool,
        setup: str,
    ) -> None:
        """`setup` changes whenever the agents, routes, channels or models do."""
        self._store = store
        self._policy = policy
        self._alerts = alerts
        self._checks = checks
        self._keep_days = keep_days
        self._dev = dev
        self._setup = setup

    async def claim_database(self) -> None:
        """Keep a moved clock away from real threads, in both directions."""
        async with self._store.state.edit("mode") as mode:
            if self._dev and mode.value.get("served"):
                raise DatabaseRefused(
                    "`checkback serve` has used this database, and `dev` can move the clock. "
                    "Unset CHECKBACK_DATABASE_URL to give `dev` its own file."
                )
            if not self._dev and mode.value.get("clock_offset_seconds"):
                raise DatabaseRefused(
                    "`checkback dev` has moved this database's clock. Give `serve` another one "
                    "with CHECKBACK_DATABASE_URL."
                )
            mode.value |= {} if self._dev else {"served": True}
        await self.follow_shared_state()
        if self._dev and self._policy.version == 0:
            await self._policy.update({"enabled": True}, actor="dev")

    async def retry_held_work(self) -> None:
        """For a start. On demand every request may be one, so there it is part of the upkeep."""
        # Routes and agents may have changed since these were held, with no change of policy.
        await self._store.release_holds(self._policy.version + 1)
        await self._store.models.probe_soon(self._store.clock.now())  # the key may be a new one

    async def advance_clock(self, by: timedelta) -> None:
        async with self._store.state.edit("mode") as mode:
            offset = mode.value.get("clock_offset_seconds", 0) + by.total_seconds()
            mode.value["clock_offset_seconds"] = offset
        await self.follow_shared_state()
        self._store.database.signals.emit("work")

    async def follow_shared_state(self) -> None:
        state = await self._store.state.read()
        self._policy.adopt(state.get("policy"))
        self._alerts.problems = state["problems"].value if "problems" in state else {}
        self._checks.kinds = state["event_kinds"].value if "event_kinds" in state else {}
        if self._dev and "mode" in state:
            offset = timedelta(seconds=state["mode"].value.get("clock_offset_seconds", 0))
            self._store.clock.offset = max(self._store.clock.offset, offset)

    async def catch_up(self) -> None:
        await self.follow_shared_state()
        await self._store.release_holds(self._policy.version)

    async def begin_upkeep(self) -> bool:
        """False if some instance with this setup has finished it within the hour."""
        last = (await self._store.state.read()).get("upkeep")
        if last and last.value.get("setup") == self._setup:
            since = self._store.clock.now().timestamp() - last.value["at"]
            if 0 <= since < _PRUNE_SECONDS:
                return False
        await self.retry_held_work()
        return True

    async def finish_upkeep(self, has_time: Callable[[], bool]) -> bool:
        """False if there is more to prune when the time is up. It does one batch at least."""
        while await self._prune():
            if not has_time():
                return False
        async with self._store.state.edit("upkeep") as last:
            last.value = {"setup": self._setup, "at": self._store.clock.now().timestamp()}
        return True

    async def keep_following(self) -> None:
        with self._store.database.signals.watch("state") as changed:
            while True:
                await wait_for(changed, _FOLLOW_SECONDS)
                try:
                    await self.catch_up()
                except DatabaseUnavailable:
                    pass  # the worker logs it
                except Exception:
                    log.exception("could not read the policy")

    async def keep_pruning(self) -> None:
        while True:
            await asyncio.sleep(_PAUSE_BETWEEN_BATCHES if await self._prune() else _PRUNE_SECONDS)

    async def _prune(self) -> int:
        before = self._store.clock.now() - timedelta(days=self._keep_days)
        try:
            return await upkeep.prune(self._store.database, before)
        except Exception as error:
            log.warning("could not prune: %s", error)
            return 0
