"""Watching a Linear issue's state, against the fake Linear."""

import json

from aiohttp.test_utils import TestServer

from checkback.http.app import make_app
from checkback_channels.linear.channel import LinearChannel
from tests.bot.watches.support import Bed


async def test_a_thread_watches_its_own_teams_issues_and_no_others(linear):
    own, blocker, _ = linear.issue(), linear.issue("Blocker"), linear.issue(team="HR")
    bed = Bed(
        channels=[LinearChannel(**linear.app_settings)],
        policy={"allowed_destinations": ["linear:*", "web"]},
    )

    async def watch_both(turn):
        for issue in ("HR-1", blocker["identifier"]):
            asked = {"check": "linear_issue_state", "argument": issue, "contains": "completed"}
            await turn.call("watch", {"instruction": "Tell them."} | asked)

    async with bed, TestServer(make_app(bed.bot)) as server:
        assert "no check" in await bed.refusal(check="linear_issue_state", argument="ENG-1")
        bed.agent.before_calling = watch_both
        event = linear.comment_event(linear.comment(own, "@checkback when is it unblocked?"))
        await linear.deliver(str(server.make_url("")), event)
        await bed.wait(minutes=2)
        refused, set_up = bed.agent.turns[-1].calls
        assert "There is no HR-1" in refused.result
        assert json.loads(set_up.result)["status"] == "scheduled" and not bed.agent.wakes

        linear.close(blocker)
        await bed.wait(minutes=1)
        [wake] = bed.agent.wakes
        assert wake.inputs[0].data.endswith("Now: Done (completed)")
        assert (await bed.row()).status == "done"
