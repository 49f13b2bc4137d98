from dataclasses import replace

import pytest

from checkback import Agent
from tests.bot.http.console.agents import checker
from tests.bot.http.console.desk import ADA, PRIVATE, PUBLIC


async def meet_ada(desk):
    await desk.ask("timezone Asia/Tokyo", thread=PRIVATE)
    await desk.ask("remind me in 5 minutes to stretch")
    await desk.ask("remind me in 5 minutes to call the doctor", thread=PRIVATE)
    await desk.bot.records.put("habits", "run", {"goal": "5 km"}, owner=ADA)
    return await desk.open((await desk.open("/admin/people", q="ADA")).link("/people/"))


async def test_a_persons_page_has_their_follow_ups_preferences_and_records(desk):
    await desk.ask("remind me in 5 minutes to water plants", person="team:bo")

    page = await meet_ada(desk)

    for shown in ("Asia/Tokyo", "stretch", "1 record in habits"):
        assert shown in page.text
    for hidden in ("doctor", "5 km", "plants"):
        assert hidden not in page.html
    revealed = await desk.submit(page, "/reveal")
    assert "doctor" in revealed.text
    assert '"goal": "5 km"' in revealed.text
    assert f"revealed the private text of {ADA}" in (await desk.open("/admin/log")).text


async def test_forget_asks_first_then_deletes_only_that_person(desk):
    other = await desk.ask("remind me in 5 minutes to water plants", person="team:bo")
    question = await desk.open((await meet_ada(desk)).link("/forget"))
    assert "Follow-ups 2" in question.text
    assert len(await desk.bot.follow_ups.list()) == 3

    after = await desk.submit(question, "/forget")

    assert "They have no follow-ups" in after.text
    assert not any((await desk.bot.forget(ADA, dry_run=True)).values())
    assert await desk.bot.follow_ups.list() == [other]
    assert f"web:admin forgot {ADA}" in (await desk.open("/admin/log")).text


@pytest.mark.parametrize("order", [1, -1])
async def test_a_shared_turn_keeps_its_cost_and_says_why_its_text_is_gone(start, order):
    desk = await start(agents=[Agent(run=checker("kiwi"))])
    desk.build = "passed"
    for person in [ADA, "team:bo"][::order]:
        await desk.bed.send("check the build", thread=PUBLIC, person=person)
    await desk.bed.settle()
    [his] = await desk.bot.follow_ups.list()
    gone = ADA if his.person != ADA else "team:bo"
    async with desk.store.edit(PUBLIC) as edit:
        await edit.add(replace(his, id="fother", key=None, person=gone))
    await desk.bed.advance(minutes=10)
    assert "Shared turns 2" in (await desk.open(f"/admin/people/{gone}/forget")).text

    await desk.bot.forget(gone)

    story = (await desk.story(his)).text
    assert "Cost $0.25 1 turn" in story
    assert story.count("because someone who shared it was forgotten") == 2
    assert "kiwi post" not in story and "kiwi argument" not in story
