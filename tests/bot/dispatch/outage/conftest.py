import pytest


@pytest.fixture
async def bed(start):
    """In memory, since an hour of probes is many commits."""
    return await start(in_memory=True)
