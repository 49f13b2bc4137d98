import pytest

from tests.scheduler.rig import Rig


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def reused_database_url(request, tmp_path_factory):
    """Emptying a database is much quicker than migrating a new one."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path_factory.mktemp('scheduler')}/test.db"
    return request.getfixturevalue("postgresql").new_database()


@pytest.fixture
async def rig(reused_database_url):
    rig = Rig(reused_database_url)
    await rig.store.open()
    await rig.empty()
    yield rig
    await rig.close()
