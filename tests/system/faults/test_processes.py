"""Real `checkback serve` processes that are killed, stopped, or lose their database."""

import asyncio
import resource
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path

import aiohttp
import pytest

from tests.support.fake_slack import FakeSlack
from tests.support.postgresql import Cluster
from tests.support.process import eventually


@pytest.fixture
def serve(processes, tmp_path):
    async def start(worker="", **environment):
        (tmp_path / "checkback.toml").write_text(f"[worker]\n{worker}")
        server = await processes.start("serve", "app:bot", **environment)
        (tmp_path / f"ready-{server.process.pid}").touch()
        return server

    shutil.copy(Path(__file__).with_name("app.py"), tmp_path)
    (tmp_path / "started").touch()
    return start


def started(tmp_path):
    return (tmp_path / "started").read_text().splitlines()


async def answers(server, thread, count=1):
    return [post["text"] for post in await server.posts(thread, count)]


async def ask(server, text):
    thread = await server.new_thread()
    await server.say(thread, text)
    return thread


async def test_an_input_that_kills_every_process_fails_and_those_beside_it_finish(serve, tmp_path):
    server = await serve("lease_seconds = 1")
    beside = [await ask(server, "wait for second-life") for _ in range(3)]
    poisoned = await ask(server, "wait for the-others")
    await eventually(lambda: len(started(tmp_path)) == 4)
    await server.say(poisoned, "poison")
    await server.say(poisoned, "after it")
    (tmp_path / "the-others").touch()
    assert await server.process.wait() == -signal.SIGKILL

    (tmp_path / "second-life").touch()
    for _ in range(5):
        server = await serve("lease_seconds = 1")
        with suppress(aiohttp.ClientError):
            await answers(server, poisoned, 3)
            break
        assert await server.process.wait() == -signal.SIGKILL
    _, apology, last = await answers(server, poisoned, 3)
    assert "kept failing" in apology
    assert last == "Did: after it"
    for thread in beside:
        assert await answers(server, thread) == ["Did: wait for second-life"]


async def test_sigterm_finishes_what_it_can_and_releases_the_rest(serve, tmp_path):
    server = await serve("shutdown_seconds = 2\nlease_seconds = 3600")
    quick, slow = await ask(server, "wait for quick"), await ask(server, "wait for slow")
    await eventually(lambda: len(started(tmp_path)) == 2)
    stopping = asyncio.create_task(server.stop())
    await eventually(lambda: refuses_connections(server))
    (tmp_path / "quick").touch()
    assert await stopping == 0

    (tmp_path / "slow").touch()
    server = await serve()
    assert await answers(server, quick) == ["Did: wait for quick"]
    assert await answers(server, slow) == ["Did: wait for slow"]  # with no wait for the lease
    assert sorted(started(tmp_path)) == ["wait for quick", "wait for slow", "wait for slow"]


async def refuses_connections(server):
    try:
        _, writer = await asyncio.open_connection("127.0.0.1", server.url.rpartition(":")[2])
    except ConnectionError:
        return True
    writer.close()
    return False


async def survives_an_outage(serve, tmp_path, begin, end, **environment):
    """A webhook is refused until it can be stored, and a finished turn is not run again."""
    async with FakeSlack() as slack:
        server = await serve("lease_seconds = 3600", **slack.environment(), **environment)
        slack.request_url = f"{server.url}/slack/events"
        await slack.mention("wait for outage")
        await eventually(lambda: started(tmp_path))

        await asyncio.to_thread(begin, server)
        (tmp_path / "outage").touch()
        event = slack.mention_event("during it")
        for retry in range(3):
            assert (await slack.deliver(event, retry))[0] == 503
        assert slack.posts == []
        await asyncio.to_thread(end, server)

        async def accepted():
            return (await slack.deliver(event, retry=3))[0] == 200

        await eventually(accepted)
        await slack.until(lambda: len(slack.posts) == 2, seconds=60)
        posted = sorted(post["text"] for post in slack.posts)
        assert posted == ["Did: during it", "Did: wait for outage"]
        assert started(tmp_path) == ["wait for outage", "during it"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can change another's limits")
async def test_a_full_disk_gives_a_5xx_and_mends_by_itself(serve, tmp_path):
    def limit_files_to(size):
        limits = size, resource.getrlimit(resource.RLIMIT_FSIZE)[1]
        return lambda server: resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)

    usual, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
    await survives_an_outage(serve, tmp_path, limit_files_to(0), limit_files_to(usual))


@pytest.mark.skipif(Cluster.programs() is None, reason="PostgreSQL is not installed")
async def test_a_lost_database_gives_a_5xx_and_mends_by_itself(serve, tmp_path):
    with Cluster() as cluster:
        await survives_an_outage(
            serve,
            tmp_path,
            lambda _: cluster.stop("immediate"),
            lambda _: cluster.start(),
            CHECKBACK_DATABASE_URL=cluster.new_database(),
        )
