import pytest


@pytest.fixture
def gone(bed):
    return bed.channel.deactivated
