"""A follow-up that is set in a turn which two people share belongs to the one who asked."""

import pytest

from checkback import Agent, Bot, Check
from checkback.testing import Testbed
from tests.support.fake_model import call
from tests.support.steps import active, texts


async def both_write(bed, ada="one thing", bo="another"):
    await bed.send(ada, person="web:ada")
    await bed.say(bo, person="web:bo")


async def test_forgetting_takes_their_reminder_though_another_spoke_last():
    async with Testbed() as bed:
        await both_write(bed, "remind me in 10 minutes to see the doctor", "remind me in 1h to eat")
        assert [item.person for item in await active(bed)] == ["web:ada", "web:bo"]

        await bed.bot.forget("web:ada")

        assert texts(await bed.advance(hours=2)) == ["Reminder: eat"]


@pytest.mark.parametrize(
    ("asked_by", "owners"), [("Ada", ["web:ada"]), (None, ["web:bo"]), ("web:stranger", [])]
)
async def test_a_model_can_name_only_someone_of_this_turn(bed, model, asked_by, owners):
    model.will(call("schedule_follow_up", instruction="Go.", delay_minutes=5, asked_by=asked_by))
    model.will("All right.")

    await both_write(bed)

    assert [item.person for item in await active(bed)] == owners
    assert "asked_by" in model.requests[0].tools["schedule_follow_up"]["parameters"]["properties"]


async def test_a_watch_has_its_asker_too():
    async def run(turn):
        await turn.call("watch", {"instruction": "Tell.", "check": "build", "asked_by": "ada"})
        return "Watching."

    bot = Bot([Agent(run=run)], checks=[Check("build", "A build.", lambda argument: "running")])
    async with Testbed(bot) as bed:
        await both_write(bed)
        assert [item.person for item in await active(bed)] == ["web:ada"]


async def test_one_persons_turn_has_no_such_parameter(bed, model):
    await bed.say("Hello")
    assert "asked_by" not in str(model.requests[-1].tools)
