import pytest

from checkback.testing import ChannelContract, ChannelRig
from tests.support.fake_slack.workspace import CHANNEL


class TestSlack(ChannelContract):
    @pytest.fixture
    def rig(self, slack, host, channel):
        async def new_thread():
            await slack.mention("hello")
            return host.messages[-1].thread

        async def posted(thread):
            root = slack.messages[CHANNEL][thread.rpartition(":")[2]]
            return [answer["blocks"][0]["text"] for answer in slack.answers(root)]

        return ChannelRig(channel, new_thread, posted)
