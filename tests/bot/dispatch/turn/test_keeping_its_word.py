import asyncio

from tests.support.fake_model import Fail, schedule, silent
from tests.support.outages import real_requests, unless_probed
from tests.support.steps import active, ask, state, texts

PROMISE = "I'll check back in ten minutes."


async def test_a_bare_promise_goes_back_to_the_model_before_anything_is_posted(bed, model):
    model.will(PROMISE, schedule(delay_minutes=10), PROMISE)
    assert texts(await bed.say("Check the deploy soon")) == [PROMISE]
    assert "nothing is scheduled" in model.requests[1].last
    assert len(await active(bed)) == 1


async def test_a_promise_that_is_neither_kept_nor_taken_back_is_marked(bed, model):
    model.will(PROMISE, PROMISE)
    [post] = await bed.say("Check the deploy soon")
    assert "nothing is scheduled" in post.text
    assert len(model.requests) == 2


async def test_the_same_words_pass_when_a_follow_up_is_pending(bed, model):
    await ask(bed, model, delay_minutes=10)
    model.will(PROMISE)
    assert texts(await bed.say("Will you?")) == [PROMISE]


async def test_a_turn_that_ends_on_the_tool_call_still_confirms(bed, model):
    model.will(schedule(delay_minutes=10), "")
    [post] = await bed.say("Check in ten")
    assert (post.text, post.confirms[0].summary) == ("Scheduled.", "Tue 2027-03-02 12:10 UTC")


async def test_an_owed_answer_is_asked_for_once_more_then_a_notice_is_posted(bed, model):
    row = await ask(bed, model, delay_minutes=5)
    model.will(silent(), silent())
    [notice] = await bed.advance(minutes=5)
    assert "waiting for an answer" in model.requests[-1].last
    assert (notice.role, len(model.requests)) == ("notice", 4)
    assert await state(bed, row) == ("done", None)


async def test_silence_posts_nothing_whatever_else_was_written(bed, model):
    await ask(bed, model, delay_minutes=5, only_if_news=True)
    model.will(["Here is some text.", silent()])
    assert await bed.advance(minutes=5) == []
    assert (await bed.bot.runtime.store.turns("web:test"))[0].outcome == "silent_unchecked"


async def test_no_word_in_the_text_means_silence(bed, model):
    await ask(bed, model, delay_minutes=5, only_if_news=True)
    model.will("NO_REPLY stay_silent")
    assert texts(await bed.advance(minutes=5)) == ["NO_REPLY stay_silent"]


async def test_policy_can_turn_notices_off(start, model):
    bed = await start(policy={"notices": False})
    await ask(bed, model, delay_minutes=5)
    model.otherwise = silent()
    assert await bed.advance(minutes=5) == []


async def test_a_failing_input_is_retried_then_the_person_gets_a_plain_message(bed, model):
    model.otherwise = unless_probed(Fail(500, "secret_internal_detail"))
    await bed.say("Hello")
    [notice] = await bed.advance(minutes=1)
    assert (
        notice.text
        == "Sorry, I could not answer: something went wrong on my side. Please try again."
    )
    assert len(real_requests(model)) == 3
    model.otherwise = "Back."
    assert texts(await bed.say("And now?")) == ["Back."]


async def test_a_model_that_hangs_is_retried(start, model):
    bed = await start(settings={"model_timeout_seconds": 2})
    model.will(lambda _: asyncio.Event().wait())
    await bed.say("Hello")
    assert texts(await bed.advance(minutes=1)) == ["OK."]


async def test_a_final_failure_gives_one_notice(bed, model):
    row = await ask(bed, model, delay_minutes=5)
    model.otherwise = unless_probed(Fail(500, "secret_internal_detail"))
    [notice] = await bed.advance(days=1)
    assert row.id in notice.text
    assert "secret" not in notice.text
    assert await state(bed, row) == ("failed", "agent_error")


async def test_a_repeat_outlives_a_failure_and_says_so_once(bed, model):
    await ask(bed, model, every_minutes=60)
    model.otherwise = unless_probed(Fail())
    assert len(await bed.advance(hours=3, minutes=30)) == 1
    model.otherwise = "Back."
    assert texts(await bed.advance(hours=1)) == ["Back."]


async def test_hours_without_quota_hold_work_and_tell_the_thread_once(bed, model):
    row = await ask(bed, model, delay_minutes=5)
    model.otherwise = Fail(429, "insufficient_quota")
    assert len(await bed.advance(hours=8)) == 1
    assert len(real_requests(model)) == 3  # two of them set the follow-up
    assert await state(bed, row) == ("held", "model_quota")
    model.otherwise = "At last."
    assert texts(await bed.advance(hours=1)) == ["At last."]
