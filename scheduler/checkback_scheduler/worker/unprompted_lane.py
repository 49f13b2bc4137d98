"""Running follow-ups and notifications, of which thousands can come due on the hour."""

import asyncio
import time
from collections.abc import Callable, Sequence

from checkback_scheduler.mailbox import claims
from checkback_scheduler.mailbox.claims import Claim
from checkback_scheduler.mailbox.commits import TurnResult
from checkback_scheduler.model.options import WorkerOptions
from checkback_scheduler.store import Store
from checkback_scheduler.worker.rotation import Rotation
from checkback_scheduler.worker.turn_lane import RunTurn, TurnLane

Crowded = Callable[[], bool]
"""Whether claimed turns are queueing, so that claiming more would not get more done."""

LAGGING_SECONDS = 0.1
_GROWTH_A_TURN = 5
_MOST_UNUSED = 120
_CLAIMED_AT_ONCE = 10


class UnpromptedLane(TurnLane):
    """Each turn that ends well earns it more slots, which it uses unless the process is crowded.

    A model that hangs ends no turn, and so is not sent more and more.
    """

    def __init__(
        self, store: Store, options: WorkerOptions, run_turn: RunTurn, crowded: Crowded
    ) -> None:
        self._fewest = options.unprompted_slots
        self._most = max(self._fewest, options.most_unprompted_slots)
        super().__init__(store, claims.UNPROMPTED, self._fewest, options.lease_seconds, run_turn)
        self._crowded = crowded
        self._rotation: Rotation | None = None

    async def claim(self, limit: int) -> Sequence[Claim]:
        sure = max(self._fewest - len(self.running), 0)
        if limit > sure:
            self.holding_back = self._crowded() or await _loop_lags()
            limit = sure if self.holding_back else min(limit, max(sure, _CLAIMED_AT_ONCE))
        if not limit:
            return []
        shares = await self._rotation.shares(limit) if self._rotation else None
        claimed = await self.store.claim_turns(self.queue, limit, self.lease_seconds, shares)
        if len(claimed) == limit and not self._rotation:  # there may be a backlog
            self._rotation = Rotation(self.store, (each.thread.destination for each in claimed))
        return claimed

    def rest(self) -> None:
        """The next rush starts small again."""
        self._rotation, self.holding_back = None, False
        self.slots = min(self.slots, len(self.running) + self._fewest)

    def ended(self, result: TurnResult) -> None:
        if result.record and result.record.outcome in ("replied", "silent"):
            most = min(len(self.running) + _MOST_UNUSED, self._most)
            self.slots = max(min(self.slots + _GROWTH_A_TURN, most), self._fewest)


async def _loop_lags() -> bool:
    asked_at = time.monotonic()
    await asyncio.sleep(0)
    return time.monotonic() - asked_at > LAGGING_SECONDS
