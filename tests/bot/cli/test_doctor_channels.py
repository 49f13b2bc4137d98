"""What `doctor` says of routes, and of the scopes and events that an install works without."""

from checkback import Bot, Settings
from checkback.testing import Testbed
from tests.channels.slack.support import channel_for, serving
from tests.support.channels import webhook_app

URL = "sqlite:///checkback.db"


def lines(result, level, subject):
    return [line for line in result.output.splitlines() if line.startswith(f"{level:<7}{subject}")]


async def test_it_resolves_routes_and_reports_those_that_match_nothing(checkback, slack, tmp_path):
    routes = ["#deploys", "#eng", "slack:eng", "slak:*", "slack:*", "#team-*"]
    (tmp_path / "checkback.toml").write_text(
        "".join(f'[[routes]]\ndestination = "{r}"\nagent = "generalist"\n' for r in routes)
    )
    result = await checkback("doctor", **slack.environment())
    assert lines(result, "ok", "Routes") == [
        "ok     Routes: #deploys to generalist is slack:C00FAKECHAN1"
    ]
    unknown, bare, misspelt = lines(result, "warn", "Routes")
    assert "no Slack channel named #eng" in unknown and "Did you mean #eng" in bare
    assert "Did you mean slack:*" in misspelt
    assert len(lines(await checkback("doctor"), "warn", "Routes")) == 4


async def test_the_released_manifest_is_no_fault_and_each_extra_is_explained(checkback, slack):
    slack.scopes -= {"files:read", "reactions:read"}
    result = await checkback("doctor", **slack.environment())
    files, reactions = lines(result, "warn", "Slack scopes")
    assert "files:read, agents read attached files" in files and "reactions:read" in reactions
    events = " ".join(lines(result, "ok", "Slack"))
    for name in ("message.channels", "message.groups", "reaction_added", "agent_session_stopped"):
        assert name in events
    assert "hear_replies" in events and not lines(result, "FAULT", "Slack")


async def test_it_knows_which_events_have_arrived_and_what_the_bot_reported(checkback, slack):
    channel = channel_for(slack)
    bot = Bot(channels=[channel], settings=Settings())
    async with (
        Testbed(bot, keep_channels=True, database_url=URL) as bed,
        serving(slack, webhook_app(channel)),
    ):
        mention = slack.mention_event("help")["event"]
        await slack.deliver(slack.event({**mention, "type": "message", "channel_type": "channel"}))
        await bed.bot.runtime.host.report("slack", "Socket Mode is switched off.")
    result = await checkback("doctor", CHECKBACK_DATABASE_URL=URL, **slack.environment())
    assert "message.channels" not in result.output and "message.groups" in result.output
    assert "switched off" in lines(result, "warn", "Channel slack")[0]
