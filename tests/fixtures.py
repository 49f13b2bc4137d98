"""The fixtures that any test may take."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
import pytest_asyncio
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from checkback_scheduler import Clock, Store
from checkback_scheduler.testing import empty_database
from tests.support.browser import Browser, launched
from tests.support.certificates import write_self_signed
from tests.support.fake_linear import FakeLinear
from tests.support.fake_model import FakeModel
from tests.support.fake_slack import FakeSlack
from tests.support.fake_whatsapp import FakeWhatsApp
from tests.support.postgresql import Cluster, Pooler
from tests.support.process import Processes
from tests.support.reuse import reuse_preparations

reuse_preparations()

settings.load_profile("ci")  # seeded, with no limit on time and no memory of earlier runs
# Hypothesis mixes in the literals of the modules loaded so far, so its examples would depend on
# which tests ran before. It has no setting for that.
providers._get_local_constants = providers.Constants


@pytest.fixture(scope="session", autouse=True)
def no_public_authorities(tmp_path_factory):
    """Each HTTP client would take tens of milliseconds to load them, and none is needed."""
    file = tmp_path_factory.mktemp("authorities") / "unused.pem"
    write_self_signed(file, "127.0.0.1", datetime.now(UTC))
    os.environ["SSL_CERT_FILE"] = str(file)


@pytest.fixture(scope="session")
def postgresql():
    if Cluster.programs() is None:
        pytest.skip("PostgreSQL is not installed")
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def pooler(postgresql):
    if Pooler.program() is None:
        pytest.skip("PgBouncer is not installed")
    with Pooler(postgresql) as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def blank_database_url(request, tmp_path):
    """A database with no tables, of each kind in turn."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/test.db"
    return request.getfixturevalue("postgresql").new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """An empty database in the current format, of each kind in turn."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def sqlite_url(tmp_path):
    (tmp_path / "empty.db").write_bytes(empty_database())
    return f"sqlite:///{tmp_path}/empty.db"


@pytest.fixture
def postgresql_url(postgresql, migrated):
    """The next test gets the same tables, so a change to the schema must be undone."""
    postgresql.empty_database(migrated)
    return migrated


@pytest.fixture(scope="session")
def migrated(postgresql):
    async def migrate():
        await store.open()
        await store.close()

    store = Store(url := postgresql.new_database(), Clock())
    with ThreadPoolExecutor() as pool:  # a test's own loop may be running
        pool.submit(asyncio.run, migrate()).result()
    return url


@pytest.fixture
async def model():
    async with FakeModel() as server:
        yield server


@pytest.fixture
async def slack():
    async with FakeSlack() as fake:
        yield fake
    assert fake.violations == []


@pytest.fixture
async def linear():
    fake = await FakeLinear().start()
    yield fake
    await fake.stop()
    assert fake.invalid == []


@pytest.fixture
async def whatsapp():
    async with FakeWhatsApp() as fake:
        yield fake
    assert fake.invalid == []


@pytest.fixture
async def processes(tmp_path):
    async with Processes(tmp_path, forked=True) as started:
        yield started


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def chromium():
    """Starting it and its driver takes longer than most tests of it."""
    async with launched() as running:
        yield running


@pytest.fixture
async def browser(chromium):
    yield (opened := Browser(chromium))
    await opened.close()
    assert not opened.problems


@pytest.fixture(name="_function_scoped_runner")
def loop_runner(request, _function_scoped_runner):
    """A browser test and all its fixtures run on the loop that Chromium's driver is tied to.

    pytest-asyncio's own setting goes by fixture, and other tests use the same fixtures.
    """
    if "browser" not in request.fixturenames:
        yield _function_scoped_runner
        return
    runner = request.getfixturevalue("_session_scoped_runner")
    drivers = asyncio.all_tasks(runner.get_loop())
    yield runner
    runner.run(cancel(asyncio.all_tasks(runner.get_loop()) - drivers))  # as closing a loop does


async def cancel(tasks):
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
