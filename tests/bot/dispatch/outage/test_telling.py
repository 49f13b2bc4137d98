"""Who is told of an outage, and what carries on."""

import pytest

from checkback import Agent, Bot, Settings
from checkback.testing import Testbed
from tests.support.fake_model import Fail, call
from tests.support.outages import DOWN, WILL_ANSWER, real_requests
from tests.support.steps import ask, state, texts


@pytest.mark.parametrize("fault", [DOWN, Fail(429), Fail(429, "insufficient_quota")], ids=repr)
async def test_someone_who_writes_is_told_once_within_seconds_and_answered_later(bed, model, fault):
    model.otherwise = fault
    await bed.send("First question")
    [notice] = await bed.advance(seconds=5)
    assert notice.text.startswith(WILL_ANSWER) and notice.role == "notice"
    assert await bed.say("Second question") + await bed.advance(minutes=30) == []
    model.otherwise = "Both answers."
    assert texts(await bed.advance(minutes=5)) == ["Both answers."]
    assert "First question" in model.requests[-1].last
    assert "Second question" in model.requests[-1].last


async def test_each_person_is_told_and_told_again_in_the_next_outage(bed, model):
    model.otherwise = DOWN
    assert len(await bed.say("Hello")) == len(await bed.say("Hi", person="web:other")) == 1
    assert len(real_requests(model)) == 1
    model.otherwise = "Back."
    assert texts(await bed.advance(minutes=5)) == ["Back."]
    model.otherwise = DOWN
    assert len(await bed.say("Hello again")) == 1


async def test_after_an_hour_the_bot_says_to_ask_again(bed, model):
    model.otherwise = DOWN
    await bed.say("Old question")
    assert await bed.advance(minutes=50) + await bed.say("New question") == []
    assert await bed.advance(minutes=9, seconds=59) == []
    [notice] = await bed.advance(seconds=1)
    assert "ask again" in notice.text
    model.otherwise = "An answer."
    assert texts(await bed.advance(minutes=5)) == ["An answer."]
    assert "Old question" not in model.requests[-1].last


async def test_the_file_of_a_message_that_was_given_up_can_still_be_read(bed, model):
    model.otherwise = DOWN
    await bed.say("What went wrong?", files={"api.log": b"pool exhausted"})
    await bed.advance(hours=1)
    model.otherwise = "An answer."
    await bed.advance(minutes=5)
    model.will(call("read_attachment", file="api.log"))
    await bed.say("Please look again.")
    assert "pool exhausted" in model.requests[-1].last


async def test_a_model_that_is_back_in_the_hours_last_second_answers(bed, model):
    model.otherwise = DOWN
    await bed.say("Hello")
    await bed.advance(minutes=59, seconds=59)
    model.otherwise = "Just in time."
    assert texts(await bed.advance(seconds=1)) == ["Just in time."]


async def test_a_thread_that_is_owed_an_answer_is_told_once_at_15_minutes(bed, model):
    row = await ask(bed, model, delay_minutes=5)
    await ask(bed, model, "Check the other.", delay_minutes=30)
    model.otherwise = DOWN
    assert await bed.advance(minutes=19, seconds=59) == []
    [notice] = await bed.advance(seconds=1)
    assert row.id in notice.text and "late" in notice.text
    assert await bed.advance(hours=3) == []


async def test_a_check_that_posts_only_news_waits_without_a_word(bed, model):
    row = await ask(bed, model, delay_minutes=5, only_if_news=True)
    model.otherwise = DOWN
    assert await bed.advance(hours=1) == []
    assert await state(bed, row) == ("held", "model_unavailable")


async def test_plain_reminders_and_commands_carry_on(bed, model):
    await ask(bed, model, delay_minutes=5)
    await ask(bed, model, "Stand up.", delay_minutes=5, post_as_is=True)
    await ask(bed, model, "Sit down.", delay_minutes=10, post_as_is=True)
    model.otherwise = DOWN
    await bed.say("Hello?")
    assert texts(await bed.advance(minutes=10)) == ["Stand up.", "Sit down."]
    [listed] = await bed.say("list")
    assert "(held)" in listed.text


async def test_agents_on_other_models_carry_on(model):
    settings = Settings(model="first", model_base_url=model.url)
    agents = [Agent("a"), Agent("b", model="second")]
    model.otherwise = lambda request: DOWN if request["model"] == "first" else "Here."
    async with Testbed(Bot(agents, route=lambda _, t: t[-1], settings=settings)) as bed:
        await bed.say("Hello", thread="web:a")
        assert texts(await bed.say("Hello", thread="web:b")) == ["Here."]


async def test_the_alerts_thread_and_the_metrics_show_the_outage_and_its_end(start, model):
    bed = await start(settings={"alerts_thread": "web:alerts"})
    scrape = bed.bot.runtime.metrics.scrape
    assert b'checkback_model_up{model="scripted"} 1.0' in await scrape()
    model.otherwise = Fail(401, "bad key sk-abc")
    await bed.say("Hello")
    await bed.advance(minutes=10)
    assert b'checkback_model_up{model="scripted"} 0.0' in await scrape()
    model.otherwise = "Back."
    await bed.advance(minutes=10)
    assert b'checkback_model_up{model="scripted"} 1.0' in await scrape()
    down, back = [post.text for post in bed.posts if post.thread == "web:alerts"]
    assert down.startswith("The model scripted is down: the key is refused")
    assert back.startswith("The model scripted is back after ")
    assert "sk-abc" not in down
