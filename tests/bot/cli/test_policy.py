import json

import pytest

from checkback.testing import Testbed


@pytest.mark.parametrize(
    "option", [("--allow", "slak:dm"), ("--set", "quiet_hours_exempt=web,slack:DM")]
)
async def test_a_mistaken_destination_is_refused_with_its_fix(checkback, option):
    result = await checkback("policy", *option)
    assert result.exit_code and "Did you mean slack:dm?" in str(result.exception)
    assert "pass --app" in str(result.exception)


async def test_an_unknown_prefix_is_saved_with_a_warning_beside_the_json(checkback):
    result = await checkback("policy", "--allow", "forum:a", "--json")
    assert "forum:a" in json.loads(result.stdout)["allowed_destinations"]
    assert result.stderr.count("'forum:a' matches nothing, unless") == 1


async def test_a_stored_mistake_is_pointed_out_until_it_is_removed(checkback):
    async with (
        Testbed(database_url="sqlite:///checkback.db") as bed,
        bed.bot.runtime.store.state.edit("policy") as stored,
    ):
        stored.value["allowed_destinations"] = ["web", "liner:ENG"]

    assert "Did you mean linear:ENG?" in (await checkback("policy")).stderr
    assert "checkback policy --disallow liner:ENG" in (await checkback("doctor")).output
    assert "liner" not in (await checkback("policy", "--disallow", "liner:ENG")).output
