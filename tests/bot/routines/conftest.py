import asyncio

import pytest

from checkback_channels.values import Profile


@pytest.fixture
def gone():
    """The people who have been deactivated."""
    return set()


@pytest.fixture
async def team(start, gone):
    bed = await start()
    bed.channel.profile = lambda person: asyncio.sleep(0, Profile(active=person not in gone))
    return bed
