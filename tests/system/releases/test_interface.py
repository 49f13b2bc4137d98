"""A program that was written against a release keeps working."""

from pathlib import Path

import pytest

from checkback import Bot, Settings
from tests.system.releases.interface import describe

RELEASES = sorted(Path(__file__).parent.glob("*/interface.txt"))


def breaks(released, today):
    """What has gone, and what a released function has begun to need."""
    released, today = set(released), set(today)
    gone = {line for line in released - today if " needs " not in line}
    needs = {line for line in today - released if " needs " in line}
    return sorted(gone | {line for line in needs if line.partition(" ")[0] in released})


@pytest.mark.parametrize("file", RELEASES, ids=lambda file: file.parent.name)
async def test_nothing_that_was_released_has_gone(file, tmp_path):
    assert breaks(file.read_text().splitlines(), await describe(tmp_path)) == []


async def test_a_lost_method_and_a_new_required_parameter_are_noticed(tmp_path, monkeypatch):
    monkeypatch.delattr(Bot, "stop_in_thread")
    monkeypatch.setattr(Settings, "load", staticmethod(lambda file=None, *, profile: None))
    assert breaks(RELEASES[0].read_text().splitlines(), await describe(tmp_path)) == [
        "checkback.Bot.stop_in_thread",
        "checkback.Bot.stop_in_thread()",
        "checkback.Settings.load() needs profile",
    ]
