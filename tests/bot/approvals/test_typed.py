"""Decisions as people type them."""

import pytest

from tests.bot.approvals.ops import ADA, BOB, fates, request
from tests.support.fake_model import call
from tests.support.steps import texts
from tests.system.releases import dumps


@pytest.mark.parametrize(
    ("text", "fate"),
    [
        ("Approve.", "done"),
        ("Yes, approve it!", "done"),
        ("I approve", "done"),
        ("approve request `{id}`, thanks", "done"),
        ("No, deny that", "denied"),
    ],
)
async def test_a_plain_decision_counts(bed, model, text, fate):
    asked = await request(bed, model)
    await bed.say(text.format(id=asked.id))
    assert await fates(bed) == [fate]


@pytest.mark.parametrize(
    "text", ["approve 3", "Approved.", "aprove", "approve all", "please approve", "approve a7k2"]
)
async def test_what_is_nearly_one_gets_the_words_for_it_only_while_a_request_waits(
    bed, model, text
):
    assert texts(await bed.say(text)) == ["OK."]
    asked = await request(bed, model)
    [answer] = texts(await bed.say(text))
    assert answer.startswith("Nothing changed") and answer.endswith(f"say `approve {asked.id}`.")
    assert await fates(bed) == ["pending"]


@pytest.mark.parametrize("text", ["approve", "reject both", "list"])
async def test_requests_are_told_apart_by_whole_arguments_or_none(bed, model, text):
    for service in ("api", "db " * 40, "`db`"):
        await request(bed, model, call("roll_back", service=service))
    [answer] = texts(await bed.say(text))
    assert '(`roll_back service: "api", force: false`)' in answer
    assert answer.count("(roll_back)") == 2 and await fates(bed) == ["pending"] * 3


async def test_forgetting_the_asker_takes_their_arguments_out_of_others_lists(bed, model):
    await request(bed, model, call("roll_back", service="diary"), private=False)
    [listed] = await bed.say("list", person=BOB, private=False)
    assert "diary" in listed.text
    await bed.bot.forget(ADA)
    stored = await dumps.rows(bed.bot.settings.database_url, "SELECT text FROM checkback_outbox")
    assert "diary" not in str(stored)
