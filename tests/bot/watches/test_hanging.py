"""Many watches on one check that hangs."""

import asyncio

from checkback import Check
from tests.bot.watches.support import Bed


async def test_a_check_that_hangs_gets_half_the_slots_until_it_answers(monkeypatch):
    monkeypatch.setattr("checkback.watches.checks.check.TIMEOUT_SECONDS", 0.3)
    monkeypatch.setattr("checkback.watches.hanging.HANG_SECONDS", 0.2)
    answer, asked = "waiting", []

    async def order(argument):
        asked.append(argument)
        return answer or await asyncio.Event().wait()

    settings = {"worker": {"check_slots": 4}}
    async with Bed(checks=[Check("order", "A state.", order)], settings=settings) as bed:
        for name in "abcd":
            await bed.watch(thread=f"web:{name}", check="order", argument=name, every_minutes=5)
        answer = None
        await bed.wait(minutes=5)
        asked.clear()
        await bed.wait(minutes=5)
        assert len(asked) == 2
        answer = "shipped"
        assert len(await bed.wait(minutes=5)) == 4
