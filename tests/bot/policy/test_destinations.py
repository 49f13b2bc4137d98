import pytest

from checkback import Bot, Settings
from checkback.policy.destinations import DESTINATION_LISTS, DestinationRules
from checkback.policy.policy import Policy
from checkback.testing import MemoryChannel, Testbed, simulate
from checkback_channels.web import WebChannel

ALLOWED = "allowed_destinations"
RULES = DestinationRules({"web": WebChannel()})


@pytest.mark.parametrize(
    ("entry", "fix"),
    [
        *[(e, "slack:dm") for e in ("slak:dm", "slack:DM", "Slack:dm", "slakc:DM", "slack:dms")],
        *[(e, "slack:dm") for e in ("slack:D0123", "slack:U0123", "slack:@ada", "slack: dm")],
        *[(e, "#deploys") for e in ("slack:deploys", "slack:#deploys", "slak:Deploys")],
        *[(e, "slack:C0123") for e in ("slack:c0123", "slack:C0123:1767326125.870439")],
        *[(e, "slack:*") for e in ("slack", "slack:", "slak", "slak:*", "slack:deploy-*")],
        *[(e, "linear:ENG") for e in ("liner:ENG", "lienar:eng", "linear:eng", "linear:ENG-12")],
        *[(e, "web") for e in ("web:*", "web:chat", "Web", "wbe")],
        *[(e, "slack:dm") for e in ("slack;dm", "slack/DM", "slak.dm")],
        ("slack:directors", "#directors"),
        ("slak*", "slack*"),
    ],
)
def test_a_mistake_is_given_its_likely_fix(entry, fix):
    doubt = RULES.doubt(ALLOWED, entry)
    assert doubt.is_mistake and f"Did you mean {fix}" in doubt.words


@pytest.mark.parametrize(
    "entry",
    [
        *("*", "web", "web*", "sl*", "slack*", "slack:*", "slack:dm", "slack:d*"),
        *("slack:C0123", "slack:G0123", "slack:C0*", "slack:[CG]*"),
        *("linear:ENG", "linear:E2E", "linear:*", "linear:EN*"),
    ],
)
def test_what_can_match_raises_no_doubt(entry):
    assert RULES.doubt(ALLOWED, entry) is None


async def test_a_name_that_no_channel_can_look_up_is_told_to_use_an_id(bed):
    with pytest.raises(ValueError, match=r"without slack\. Use its id, as in slack:C0123"):
        await bed.bot.policy.update({ALLOWED: ["#deploys"]})


def test_the_lists_that_are_checked_are_all_that_hold_destinations():
    fields = Policy.model_fields
    alike = {key for key in fields if fields[key].annotation == fields[ALLOWED].annotation}
    assert alike == set(DESTINATION_LISTS)


@pytest.mark.parametrize("key", DESTINATION_LISTS)
async def test_code_is_told_of_every_new_mistake_and_nothing_is_saved(bed, key):
    before = bed.bot.policy.current
    change = {key: ["slak:dm", "slack:deploys", "liner:ENG"], "paused": True}
    for asked in (change, lambda policy: change, {key: tuple(change[key])}):
        with pytest.raises(ValueError, match=r"slack:dm\?.*#deploys.*linear:ENG\?"):
            await bed.bot.policy.update(asked)
    assert await bed.bot.policy.refresh() == before


@pytest.mark.parametrize("entry", ["forum:general", "line:U1", "webex:room"])
async def test_another_prefix_is_saved_with_a_warning(bed, caplog, entry):
    policy = await bed.bot.policy.update({ALLOWED: [entry]})
    assert policy.allowed_destinations == [entry]
    assert f"'{entry}' matches nothing, unless" in caplog.text


@pytest.mark.parametrize("keep_channels", [True, False])
@pytest.mark.parametrize("entry", ["slack:deploys", "stack:ops", "linear:eng", "liner"])
async def test_a_programs_own_channel_or_a_stand_in_names_its_places_freely(entry, keep_channels):
    bot = Bot(channels=[MemoryChannel(entry.partition(":")[0])], settings=Settings())
    async with Testbed(bot, policy={ALLOWED: [entry]}, keep_channels=keep_channels) as bed:
        assert (bed.bot.policy.current.allowed_destinations, bed.bot.policy.doubts) == ([entry], [])


async def test_a_stored_mistake_loads_is_pointed_out_and_stops_no_other_change(bed):
    async with bed.bot.runtime.store.state.edit("policy") as stored:
        stored.value[ALLOWED] = ["slak:dm"]
    await bed.bot.policy.refresh()

    policy = await bed.bot.policy.update({ALLOWED: ["slak:dm", "web"]})

    assert policy.allowed_destinations == ["slak:dm", "web"]
    assert [doubt.entry for doubt in bed.bot.policy.doubts] == ["slak:dm"]


async def test_a_scenario_names_pretended_places_freely():
    scenario = {
        "start": "2027-03-02 09:00",
        "threads": {"ops": "slack:ops"},
        "policy": {ALLOWED: ["slack:ops", "linear:design"]},
        "person_messages": [{"at": "0m", "text": "remind me in 5 minutes to go", "thread": "ops"}],
    }
    report = await simulate(scenario)
    assert [f"{e.at:%H:%M}" for e in report.timeline if e.kind == "post"] == ["09:00", "09:05"]
