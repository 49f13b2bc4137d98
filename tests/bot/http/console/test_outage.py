"""A model's outage, as an admin sees it."""

from pydantic_ai.exceptions import ModelHTTPError

from checkback import Agent
from checkback.testing import Call, ScriptedModel
from tests.support.steps import active


async def test_the_overview_shows_an_outage_and_its_end_and_the_story_names_the_model(start):
    down = True

    def answer(_):
        if down:
            raise ModelHTTPError(529, "script")
        return "It passed."

    later = Call("schedule_follow_up", instruction="Check it.", delay_minutes=1)
    desk = await start(agents=[Agent(model=ScriptedModel(later, "Will do.", otherwise=answer))])
    await desk.ask("check it soon")
    [row] = await active(desk.bed)
    await desk.bed.advance(minutes=11)
    text = (await desk.open("/admin")).text
    assert "The model script of generalist is down For 10 minutes now, it answers HTTP 529" in text
    assert "1 item held The model could not be reached." in text

    down = False
    await desk.bed.advance(minutes=10)
    assert "The model script of generalist is back" in (await desk.open("/admin")).text
    assert "tokens · script" in (await desk.open(f"/admin/follow-ups/{row.id}")).text
    await desk.bed.advance(hours=24)
    assert "The model" not in (await desk.open("/admin")).text
