import asyncio

from checkback.dispatch.turn.start_limiter import StartLimiter


async def test_runs_start_in_groups_but_slow_ones_do_not_keep_the_rest_waiting():
    pacer, started, everyone = StartLimiter(), [], asyncio.Barrier(40)

    async def run(number):
        async with pacer.run():
            started.append(number)
            await everyone.wait()

    runs = asyncio.gather(*map(run, range(40)))
    await asyncio.sleep(0)
    assert started == list(range(16))
    await runs
    assert started == list(range(40))
