"""Each model's shared state, the lease on its probe, and the work that waits for it."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from datetime import datetime

import sqlalchemy as sa

from checkback_scheduler.db.batcher import Batcher
from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import Rows, upsert
from checkback_scheduler.db.statements import Statement
from checkback_scheduler.db.tables import follow_ups, inbox, models
from checkback_scheduler.mailbox import threads
from checkback_scheduler.mailbox.leases import Lease, Queue
from checkback_scheduler.model.model_state import UNTIL_A_MODEL_IS_BACK, ModelState

_PROBE = Lease(models, models.c.probe_token, models.c.probe_until)
PROBES = Queue(_PROBE, models.c.probe_at)

_MODELS = Rows(models, ModelState, " ".join(field.name for field in fields(ModelState)[1:]))
_ALL = Statement(_MODELS.select.order_by(models.c.id))
_TAKE = Statement(_PROBE.taking.returning(models.c.id))
_WAITING_SINCE = {inbox: inbox.c.created_at, follow_ups: follow_ups.c.due_at}
_THREADS_A_RELEASE = 500


class ModelStates:
    """Reads and changes `ModelState`s. Whoever holds a model's lease is the only one to probe."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.get = Batcher(self._get_all)

    async def all(self) -> list[ModelState]:
        async with self._database.read() as connection:
            return await _MODELS.fetch(connection, _ALL)

    async def change(self, id: str, how: Callable[[ModelState], ModelState]) -> ModelState:
        """Apply `how` under the row's lock, and return what is stored."""
        async with self._database.write("work") as connection:
            insert = upsert(connection, models).values(vars(ModelState(id)))
            await connection.execute(insert.on_conflict_do_nothing())
            query = _MODELS.select.where(models.c.id == id).with_for_update()
            [old] = await _MODELS.read(connection, query)
            await _MODELS.save(connection, [new := how(old)])
        return new

    async def probe_soon(self, now: datetime) -> None:
        """Bring forward the probe of each model that is down, as far as `Retry-After` allows."""
        for state in await self.all():
            if state.down:
                await self.change(
                    state.id, lambda old: replace(old, probe_at=max(now, old.not_before or now))
                )

    async def lease(self, id: str, seconds: float) -> str | None:
        """The lease's token, or None while another probe is on its way."""
        async with self._database.write() as connection:
            insert = upsert(connection, models).values(vars(ModelState(id)))
            await connection.execute(insert.on_conflict_do_nothing())
            free = sa.select(models.c.id).where(models.c.id == id, _PROBE.is_free)
            if not await connection.scalar(free.with_for_update()):
                return None
            token, _ = await _PROBE.take(connection, _TAKE, [id], seconds)
        return token

    async def lease_due(self, now: datetime, limit: int, seconds: float) -> list[tuple[str, str]]:
        """The ids and tokens of models whose `probe_at` has come."""
        async with self._database.write() as connection:
            ids = await PROBES.lock_due(connection, now, limit)
            token, _ = await _PROBE.take(connection, _TAKE, ids, seconds)
        return [(id, token) for id in ids]

    async def end_lease(self, id: str, token: str, rest_seconds: float = 0) -> None:
        async with self._database.write("work") as connection:
            ours = sa.select(models.c.id).where(models.c.id == id, models.c.probe_token == token)
            if await connection.scalar(ours.with_for_update()):
                await _PROBE.release(connection, [id], rest_seconds)

    async def release_work(self) -> None:
        """Make all that outages hold due as of when it first was, so that the oldest goes first.

        What waits for another model is held again by its next turn, which asks no model.
        """
        held = sa.union_all(
            *(
                sa.select(table.c.thread, since.label("since")).where(_is_held(table))
                for table, since in _WAITING_SINCE.items()
            )
        )
        async with self._database.read() as connection:
            ids = list(dict.fromkeys(await connection.scalars(held.order_by("since"))))
        for start in range(0, len(ids), _THREADS_A_RELEASE):
            await self._release(ids[start : start + _THREADS_A_RELEASE])

    async def _release(self, ids: Sequence[str]) -> None:
        async with self._database.write("work") as connection:
            await threads.lock(connection, ids)
            for table, since in _WAITING_SINCE.items():
                update = table.update().where(table.c.thread.in_(ids), _is_held(table))
                await connection.execute(
                    update.values(status="pending", reason=None, held_under=None, next_at=since)
                )
            await threads.refresh_due(connection, ids)

    async def _get_all(self, ids: Sequence[str]) -> list[ModelState]:
        known = {state.id: state for state in await self.all()}
        return [known.get(id) or ModelState(id) for id in ids]


def _is_held(table: sa.Table) -> sa.ColumnElement[bool]:
    return table.c.held_under == UNTIL_A_MODEL_IS_BACK
