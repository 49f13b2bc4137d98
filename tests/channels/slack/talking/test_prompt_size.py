"""The fixed cost of every turn: its tools, its rules and its briefing."""

import json

from checkback import Bot, Settings
from checkback.testing import Testbed
from tests.channels.slack.support import channel_for, serving
from tests.support.channels import webhook_app
from tests.support.fake_model import schedule

# Fewer than tokenizers take for this very prompt: see docs/conversation.md.
CHARACTERS_A_TOKEN = 3.6


async def test_a_default_slack_turn_stays_under_1800_tokens(slack, model):
    channel = channel_for(slack)
    bot = Bot(channels=[channel], settings=Settings(model="any", model_base_url=model.url))
    async with (
        Testbed(bot, keep_channels=True, policy={"allowed_destinations": ["slack:*"]}) as bed,
        serving(slack, webhook_app(channel)),
    ):
        model.will(schedule(delay_minutes=5), "Will do.")
        await slack.mention("hi")
        await bed.advance(minutes=5)
    asked, _, woken = model.requests
    assert {"urgent", "condition", "reply_from"} <= set(
        asked.tools["watch"]["parameters"]["properties"]
    )
    for request in (asked, woken):
        sent = json.dumps(list(request.tools.values()), separators=(",", ":")) + request.prompt
        assert len(sent) / CHARACTERS_A_TOKEN < 1800
