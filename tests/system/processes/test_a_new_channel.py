"""Building a channel in takes its own module and one entry in the bot's list."""

import shutil

import pytest

from tests.support.shared import ROOT

PAGER = '''
from pydantic import SecretStr

from checkback_channels.posts import Absent, Delivered
from checkback_channels.protocol import Channel
from checkback_channels.registration import ChannelSettings
from checkback_channels.values import Destination, Diagnosis


class Pager(Channel):
    name = "pager"

    async def destination(self, thread):
        return Destination("pager")

    async def send(self, post):
        return Delivered()

    async def reconcile(self, post):
        return Absent()

    async def diagnose(self):
        return [Diagnosis("Pager key", True, "it works")]

    def link(self, thread):
        return f"https://pager.example/{thread}"


def beep():
    """Test the pager."""
    print("Beep.")


class PagerSettings(ChannelSettings):
    key: SecretStr | None = None
    region: str | None = None

    channel_name = "pager"
    variables = {"PAGER_KEY": "key"}
    variables_help = "#PAGER_KEY="
    example_destinations = ("pager",)

    @property
    def has_credentials(self):
        return bool(self.key)

    def build(self):
        return Pager()

    def missing_credentials(self):
        return "PAGER_KEY" if self.region else None

    @classmethod
    def commands(cls):
        return [beep]
'''


@pytest.fixture
def with_pager(tmp_path):
    """The environment of a copy of the bot that lists the channel, under the table `[paging]`."""
    source = tmp_path / "source"
    shutil.copytree(ROOT / "bot/checkback", source / "checkback")
    (source / "pager.py").write_text(PAGER)
    listing = source / "checkback/settings/built_in_channels.py"
    text = listing.read_text().replace("\nfrom ", "\nfrom pager import PagerSettings\nfrom ", 1)
    entry = "    paging: PagerSettings = PagerSettings()\n"
    listing.write_text(text.replace("\n    @property", f"{entry}\n    @property", 1))
    return {"PYTHONPATH": str(source)}


async def test_it_brings_its_settings_checks_commands_destinations_and_links(processes, with_pager):
    async def printed(*arguments, **environment):
        return (await processes.run(*arguments, **with_pager, **environment))[1]

    await printed("init")
    assert "#PAGER_KEY=" in (processes.folder / ".env").read_text()
    assert await printed("beep") == "Beep.\n"
    (processes.folder / "checkback.toml").write_text('[paging]\nregion = "eu"')
    assert "Fix: Set PAGER_KEY." in await printed("doctor")
    report = await printed("doctor", PAGER_KEY="k")
    assert "Pager key: it works" in report and "checkback policy --allow pager`" in report
    assert '"pager"]' in await printed("policy", "--allow", "pager")

    server = await processes.start("serve", PAGER_KEY="k", **with_pager)
    wanted = {"thread": "pager:1", "instruction": "Ring.", "delay_minutes": 5}
    added = await server.api("POST", "/api/follow-ups", wanted)
    story = await printed("follow-ups", "show", added["id"], PAGER_KEY="k")
    assert "https://pager.example/pager:1" in story
