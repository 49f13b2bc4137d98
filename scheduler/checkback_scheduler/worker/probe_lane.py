"""Looking after models that are down."""

from collections.abc import Awaitable, Callable, Sequence

from checkback_scheduler.store import Store
from checkback_scheduler.stores.models import PROBES
from checkback_scheduler.worker.lane import Lane, log, retry_while_unavailable

RunProbe = Callable[[str], Awaitable[None]]
"""Takes a model's id, and must move its `probe_at`."""

_SLOTS = 20
_REST_AFTER_AN_ERROR = 5


class ProbeLane(Lane[tuple[str, str]]):
    """Runs each model's probe when it is due, on one replica at a time."""

    def __init__(self, store: Store, lease_seconds: float, run_probe: RunProbe) -> None:
        super().__init__(store, PROBES, _SLOTS, lease_seconds)
        self._run_probe = run_probe

    async def claim(self, limit: int) -> Sequence[tuple[str, str]]:
        return await self.store.models.lease_due(self.store.clock.now(), limit, self.lease_seconds)

    def lease_of(self, job: tuple[str, str]) -> tuple[str, str]:
        return job

    async def run(self, job: tuple[str, str]) -> None:
        id, token = job
        rest = 0
        try:
            await self._run_probe(id)
        except Exception:
            log.exception("could not probe a model")
            rest = _REST_AFTER_AN_ERROR
        finally:
            await retry_while_unavailable(lambda: self.store.models.end_lease(id, token, rest))
