"""The first seconds of a hang, and slow models, which look the same from outside."""

import asyncio

import pytest

from checkback.dispatch.outage import hangs, pulse
from tests.support.outages import DOWN, WILL_ANSWER, is_down, real_requests
from tests.support.process import eventually
from tests.support.steps import texts


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(pulse, "QUIET_SECONDS", 0.05)
    monkeypatch.setattr(hangs, "PROBE_SECONDS", 0.3)


class Stalled:
    """Answers nothing until `go_on`."""

    def __init__(self):
        self._over = asyncio.Event()

    async def __call__(self, _):
        await self._over.wait()
        return self._answer

    def go_on(self, answer):
        self._answer = answer
        self._over.set()


def probes(model):
    return [request for request in model.requests if request.is_probe]


async def until_told(bed, threads):
    """The turns are left running."""

    async def all_are_told():
        await bed.worker.run_once()
        return len(bed.posts) == len(threads)

    for thread in threads:
        await bed.send("Hello", thread=thread)
    await eventually(all_are_told)
    assert all(post.text.startswith(WILL_ANSWER) for post in bed.posts)


async def test_writers_are_told_while_their_requests_hang_and_not_again_in_the_outage(bed, model):
    model.otherwise = stalled = Stalled()
    await until_told(bed, ["web:a", "web:b", "web:c"])
    stalled.go_on(DOWN)
    await bed.settle()
    assert await is_down(bed) == ["scripted"]
    await bed.say("Anyone?", thread="web:a")
    model.otherwise = "Back."
    await bed.advance(minutes=1)
    assert texts(bed.posts)[3:] == ["Back."] * 3


async def test_a_server_that_takes_one_request_at_a_time_keeps_its_answer(bed, model):
    model.otherwise = stalled = Stalled()
    await until_told(bed, ["web:test"])
    stalled.go_on("At last.")
    await bed.settle()

    async def slowly(_):
        await asyncio.sleep(0.2)
        return "Slowly."

    model.otherwise = slowly
    await bed.say("Again")
    await bed.say("And again")
    assert texts(bed.posts)[1:] == ["At last.", "Slowly.", "Slowly."]
    assert (len(real_requests(model)), len(probes(model))) == (3, 1)
    assert [state.down_at for state in await bed.bot.runtime.store.models.all()] == [None]


async def test_a_slow_model_that_answers_the_probe_causes_no_notice(bed, model, monkeypatch):
    monkeypatch.setattr(hangs, "PROBE_SECONDS", 30)

    async def slowly(request):
        if not request.is_probe:
            await eventually(lambda: probes(model))
            await asyncio.sleep(0.2)
        return "Slowly."

    model.otherwise = slowly
    assert texts(await bed.say("Hello") + await bed.say("Again")) == ["Slowly."] * 2
    assert len(probes(model)) == 1


async def test_an_answer_does_not_wait_for_the_probe_beside_it(bed, model, monkeypatch):
    monkeypatch.setattr(hangs, "PROBE_SECONDS", 3600)

    async def once_probed(_):
        await eventually(lambda: probes(model))
        return "Here."

    model.will(once_probed)
    model.otherwise = Stalled()
    assert texts(await bed.say("Hello")) == ["Here."]
    assert await bed.bot.runtime.store.models.lease("scripted", 1)


async def test_no_probe_is_sent_beside_another_replicas(bed, model):
    assert await bed.bot.runtime.store.models.lease("scripted", 60)
    model.otherwise = stalled = Stalled()
    await until_told(bed, ["web:test"])
    stalled.go_on("At last.")
    await bed.settle()
    assert probes(model) == []
