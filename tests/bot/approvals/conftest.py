import pytest

from tests.bot.approvals.ops import Ops


@pytest.fixture
def ops():
    return Ops()


@pytest.fixture
async def bed(start, ops):
    return await start(ops.agent)
