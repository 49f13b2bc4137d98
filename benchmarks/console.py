"""Times the console's pages with a million follow-ups: `python -m benchmarks.console`."""

import argparse
import asyncio
import os
import statistics
import tempfile
import time
from datetime import timedelta

import sqlalchemy as sa
from aiohttp.test_utils import TestClient, TestServer

from checkback import Bot
from checkback.http.app import make_app
from checkback.settings import Settings
from checkback.testing import Testbed
from checkback_scheduler.db import tables
from checkback_scheduler.stores.spend import Amount, Charge
from tests.support.postgresql import Cluster

TOKEN = "benchmark-" + "0" * 32
TARGET_MS = 200
DAY_MS = 86_400_000
OTHER_PAGES = [
    "/admin/follow-ups",
    "/admin/follow-ups?status=active",
    "/admin/follow-ups?status=failed",
    "/admin/follow-ups?status=held",
    "/admin/follow-ups?q=deploy",
    "/admin/follow-ups?q=nowhere",
    "/admin/follow-ups/f2000",
    "/admin/people",
    "/admin/people/web:p7",
    "/admin/undelivered",
    "/admin/follow-ups?q=%23room7",
    "/admin/held",
    "/admin/spend",
]


def text(prefix, number):
    return sa.literal(prefix) + sa.cast(number, sa.Text)


def rows_of(table, count, values):
    """Inserts `values(n)` for each n below `count`. Other required columns are blank."""
    numbers = sa.select(sa.cast(0, sa.BigInteger).label("n")).cte(recursive=True)
    n = numbers.union_all(sa.select(numbers.c.n + 1).where(numbers.c.n < count - 1)).c.n
    blanks = {"TEXT": "", "BOOLEAN": False}
    row = {
        c.name: sa.literal(blanks.get(str(c.type), 0))
        for c in table.c
        if not c.nullable and c.name != "position"
    }
    row |= values(n)
    return table.insert().from_select(list(row), sa.select(*row.values()).where(n >= 0))


def inserts(count, now):
    """Half ran in the last 30 days, with a turn and a post each. Half are due in the next 30."""
    half, step = count // 2, 60 * DAY_MS // count
    now = sa.cast(int(now.timestamp() * 1000), sa.BigInteger)
    word, empty = sa.literal, sa.literal("{}")

    def due(n):
        return now + (n - half) * step

    def thread_of(n):
        return text("web:t", n % half // 2)

    def thread(n):
        return {
            "id": text("web:t", n),
            "channel": word("web"),
            "confidential": n % 2 == 0,
            "destination": text("web:r", n % 1000),
            "destination_label": text("#room", n % 1000),
            "channel_state": empty,
            "wake_at": due(half + 2 * n),
            "send_at": sa.case((n % 100 == 0, now)),
        }

    def follow_up(n):
        past, odd = n < half, n % 50 == 1
        endings = [
            (past & odd, "failed", "agent_error"),
            (past & (n % 5 == 0), "cancelled", "cancelled_by_code"),
            (odd, "held", "daily_cap"),
        ]
        usual = sa.case((past, "done"), else_="pending")
        return dict.fromkeys(["created_at", "slot_at", "due_at"], due(n)) | {
            "id": text("f", n),
            "thread": thread_of(n),
            "instruction": text("Check whether the deploy has finished, and say so. Build ", n),
            "person": text("web:p", n % 10_000),
            "agent": word("generalist"),
            "set_by": word("agent"),
            "status": sa.case(*((when, status) for when, status, _ in endings), else_=usual),
            "reason": sa.case(*((when, reason) for when, _, reason in endings)),
            "finished_at": sa.case((past, due(n))),
            "next_at": sa.case((~past, due(n))),
            "held_under": sa.case((~past & odd, 1)),
        }

    def turn(n):
        return {
            "id": text("turn", n),
            "thread": thread_of(n),
            "created_at": due(n),
            "outcome": word("replied"),
            "inputs": text('["f', n) + '"]',
            "calls": word("[]"),
            "late_seconds": n % 7,
        }

    def post(n):
        unsent, failed = (n % 200 == 0), (n % 200 == 1)
        return {
            "id": text("post", n),
            "thread": thread_of(n),
            "turn": text("turn", n),
            "role": word("agent"),
            "text": word("The deploy has finished."),
            "data": empty,
            "created_at": due(n),
            "status": sa.case((unsent, "pending"), (failed, "failed"), else_="done"),
            "reason": sa.case((failed, "the channel is archived")),
            "finished_at": sa.case((~unsent, due(n))),
        }

    yield rows_of(tables.threads, half // 2, thread)
    yield rows_of(tables.follow_ups, count, follow_up)
    yield rows_of(tables.turns, half, turn)
    yield rows_of(tables.outbox, half, post)


async def fill(store, count):
    now = store.clock.now()
    for insert in inserts(count, now):
        async with store.database.write() as connection:
            if store.database.is_sqlite:
                await connection.exec_driver_sql("PRAGMA cache_size=-300000")
            await (await connection.get_raw_connection()).driver_connection.execute(
                str(insert.compile(connection.sync_engine, compile_kwargs={"literal_binds": True})),
                **({} if store.database.is_sqlite else {"timeout": 1800}),
            )
    for ago in range(30):
        day = f"day/{now - timedelta(days=ago):%Y-%m-%d}"
        for agent in range(5):
            accounts = dict.fromkeys([day, f"{day}/agent/agent{agent}"])
            await store.ledger.charge(Charge(Amount(9_000_000, 4_000_000, 3000), accounts))
        people = dict.fromkeys(f"{day.replace('day', 'person')}/web:p{n}" for n in range(10_000))
        await store.ledger.charge(Charge(Amount(4500, 2000, 1), people))
    async with store.database.read() as connection:
        if not store.database.is_sqlite:  # as autovacuum would have by now
            await connection.exec_driver_sql("ANALYZE")
    await store.close()  # the pages get new connections, with the usual cache


async def time_page(client, path, times):
    """Milliseconds for each request, after one that compiles the templates."""
    taken = []
    for _ in range(times + 1):
        started = time.perf_counter()
        response = await client.get(path, allow_redirects=False)
        await response.read()
        taken.append(1000 * (time.perf_counter() - started))
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}")
    return taken[1:]


async def measure(name, url, count):
    """Whether the first page met its target."""
    bot = Bot(settings=Settings(admin_token=TOKEN))
    async with Testbed(bot, database_url=url) as bed:
        if not await bed.bot.follow_ups.list(limit=1):
            await fill(bed.bot.runtime.store, count)
        server, headers = TestServer(make_app(bed.bot)), {"Authorization": f"Bearer {TOKEN}"}
        async with TestClient(server, headers=headers) as client:
            first = {"/admin": await time_page(client, "/admin", 20)}
            others = {path: await time_page(client, path, 3) for path in OTHER_PAGES}
            bed.clock.advance(timedelta(days=31))
            first["/admin, all overdue"] = await time_page(client, "/admin", 20)
    print(f"\n{name}, {count:,} follow-ups, load average {os.getloadavg()[0]:.1f}")
    for path, taken in (first | others).items():
        print(f"  {path:36} median {statistics.median(taken):6.0f} ms, worst {max(taken):6.0f} ms")
    return all(statistics.median(taken) < TARGET_MS for taken in first.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        met = asyncio.run(measure("SQLite", f"sqlite:///{folder}/console.db", rows))
    with Cluster() as cluster:
        met &= asyncio.run(measure("PostgreSQL", cluster.new_database(), rows))
    raise SystemExit(0 if met else f"The first page took over {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
