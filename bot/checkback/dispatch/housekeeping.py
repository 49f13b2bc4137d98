"""What a running bot does besides turns: following shared state, and pruning."""

import asyncio
import logging
from datetime import timedelta

from checkback.runtime import Runtime
from checkback_scheduler import DatabaseRefused, DatabaseUnavailable, upkeep, wait_for

log = logging.getLogger("checkback")

_FOLLOW_SECONDS = 1
_PRUNE_SECONDS = 3600
_PAUSE_BETWEEN_BATCHES = 0.1


async def claim_database(runtime: Runtime) -> None:
    """Keep a moved clock away from real threads, in both directions."""
    async with runtime.store.state.edit("mode") as mode:
        if runtime.dev and mode.value.get("served"):
            raise DatabaseRefused(
                "`checkback serve` has used this database, and `dev` can move the clock. Unset "
                "CHECKBACK_DATABASE_URL to give `dev` its own file."
            )
        if not runtime.dev and mode.value.get("clock_offset_seconds"):
            raise DatabaseRefused(
                "`checkback dev` has moved this database's clock. Give `serve` another one with "
                "CHECKBACK_DATABASE_URL."
            )
        mode.value |= {} if runtime.dev else {"served": True}
    await follow_shared_state(runtime)
    if runtime.dev and runtime.policy.version == 0:
        await runtime.policy.update({"enabled": True}, actor="dev")
    # Routes and agents may have changed since these were held, with no change of policy.
    await runtime.store.release_holds(runtime.policy.version + 1)


async def advance_clock(runtime: Runtime, by: timedelta) -> None:
    async with runtime.store.state.edit("mode") as mode:
        offset = mode.value.get("clock_offset_seconds", 0) + by.total_seconds()
        mode.value["clock_offset_seconds"] = offset
    await follow_shared_state(runtime)
    runtime.store.database.signals.emit("work")


async def follow_shared_state(runtime: Runtime) -> None:
    state = await runtime.store.state.read()
    runtime.policy.adopt(state.get("policy"))
    runtime.alerts.problems = state["problems"].value if "problems" in state else {}
    if runtime.dev and "mode" in state:
        offset = timedelta(seconds=state["mode"].value.get("clock_offset_seconds", 0))
        runtime.clock.offset = max(runtime.clock.offset, offset)


async def keep_following(runtime: Runtime) -> None:
    with runtime.store.database.signals.watch("state") as changed:
        while True:
            await wait_for(changed, _FOLLOW_SECONDS)
            try:
                await follow_shared_state(runtime)
                await runtime.store.release_holds(runtime.policy.version)
            except DatabaseUnavailable:
                pass  # the worker logs it
            except Exception:
                log.exception("could not read the policy")


async def keep_pruning(runtime: Runtime) -> None:
    while True:
        deleted = 0
        try:
            before = runtime.clock.now() - timedelta(days=runtime.settings.keep_days)
            deleted = await upkeep.prune(runtime.store.database, before)
        except Exception as error:
            log.warning("could not prune: %s", error)
        await asyncio.sleep(_PAUSE_BETWEEN_BATCHES if deleted else _PRUNE_SECONDS)
