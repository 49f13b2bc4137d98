"""Answers for a fake model that is in trouble, and ways to see what the bot makes of it."""

import asyncio

from tests.support.fake_model import Fail

DOWN = Fail(503)
WILL_ANSWER = "My model is slow or out of reach"


async def hang(_):
    await asyncio.Event().wait()


def unless_probed(answer):
    """The model is up, and this is what real requests get."""
    return lambda request: "OK" if request.is_probe else answer


def timed(bed, answer):
    """An answer that notes the second of each request, and the list of those seconds."""
    start, seconds = bed.clock.now(), []

    def note(request):
        seconds.append((bed.clock.now() - start).total_seconds())
        return answer(request) if callable(answer) else answer

    return note, seconds


def real_requests(model):
    return [request for request in model.requests if not request.is_probe]


async def is_down(bed):
    return [state.id for state in await bed.bot.runtime.store.models.all() if state.down]


async def due_in_threads(bed, count, minutes=lambda _: 5):
    """Follow-ups set by code, one to a thread. The instruction is `job` and the number."""
    rows = []
    for number in range(count):
        thread = f"web:t{number}"
        async with bed.bot.runtime.store.edit(thread):
            pass
        added = await bed.bot.follow_ups.add(
            f"job {number}.", thread=thread, delay_minutes=minutes(number)
        )
        rows.append(added.follow_up)
    return rows
