from datetime import timedelta

from tests.support.steps import texts


async def test_a_person_is_answered_after_the_clock_steps_back_an_hour(start):
    bed = await start(policy={"max_messages_per_minute": 3})
    for _ in range(4):
        await bed.say("Hello")
        await bed.advance(minutes=2)
    bed.clock.advance(timedelta(hours=-1))
    assert texts(await bed.say("Again")) == ["OK."]
