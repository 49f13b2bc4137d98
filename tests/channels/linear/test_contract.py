import pytest

from checkback.testing import ChannelContract, ChannelRig


class TestLinear(ChannelContract):
    @pytest.fixture
    async def rig(self, linear, app, issue):
        async def new_thread():
            return linear.thread(linear.comment(issue, "@checkback hello"))

        async def posted(thread):
            return linear.posts_under(linear.comments[thread.rpartition(":")[2]])

        return ChannelRig(app.channel, new_thread, posted)
