"""Slack's and Linear's published data, kept beside the checkout and never in it."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "platforms" / "data"


def shared_data(name):
    if not (DATA / name).exists():
        pytest.skip(f"../shared/platforms/data/{name} is absent")
    return DATA / name
