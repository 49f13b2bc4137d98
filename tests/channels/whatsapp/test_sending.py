"""Errors by their codes, late failures, and sends whose answer was lost."""

import asyncio
import time
from dataclasses import replace
from datetime import timedelta

import pytest

from checkback.proactivity.redelivery import retry_delivery
from checkback.proactivity.requester import CODE
from checkback_channels.posts import Absent, Delivered, Refused, RetryLater, Unknown
from checkback_channels.windows import Closed
from checkback_scheduler.mailbox.windows import waiting
from tests.channels.whatsapp.support import post_to
from tests.support.fake_whatsapp import FakeWhatsApp, Fault
from tests.support.process import eventually

LOST = Fault(accept=True, connection="drop")
CLASSES = {
    RetryLater: [4, 80007, 130429, 131056, 131016, 131057],
    Unknown: [131000, 135000],
    Closed: [131047],
    Refused: [131026, 131030, 131049, 130472, 130497, 100, 131008, 131062, 132001, 132015, 99999],
}
BROKEN = [0, 3, 10, 190, 200, 299, 368, 131005, 131031, 131042, 131048]


async def test_the_code_decides_and_not_the_status(whatsapp, desk, ada):
    for kind, codes in CLASSES.items():
        for code in codes:
            whatsapp.faults.append(Fault(code, 500 if code == 131016 else 400))
            post = post_to(whatsapp.person().thread)
            assert type(await desk.channel.send(post)) is kind, code
            assert (await desk.channel.reconcile(post) == Absent()) == (kind is not Unknown)
    assert desk.problems == {}


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (Fault(status=502), Unknown),
        (Fault(status=200), Unknown),
        (Fault(connection="drop"), Unknown),
        (Fault(99999, 500), Unknown),
        (Fault(status=429), RetryLater),
        (Fault(status=404), RetryLater),
    ],
)
async def test_an_answer_with_no_known_code(whatsapp, desk, ada, fault, kind):
    whatsapp.faults.append(fault)
    assert type(await desk.channel.send(post_to(ada.thread))) is kind


async def test_while_meta_cannot_be_reached_a_post_waits(run_bot, ada):
    async with FakeWhatsApp() as gone:
        pass
    desk = await run_bot(options={"api_url": gone.url})
    assert isinstance(await desk.channel.send(post_to(ada.thread)), RetryLater)


async def test_each_problem_of_the_account_is_reported(whatsapp, desk, ada):
    for code in BROKEN:
        whatsapp.faults.append(Fault(code, 400))
        assert isinstance(await desk.channel.send(post_to(ada.thread)), RetryLater)
        assert f"(code {code})" in desk.problems["whatsapp"]


async def test_a_reply_waits_for_a_good_token(whatsapp, desk, ada):
    token, whatsapp.token = whatsapp.token, "another"
    await desk.say(ada, "hello")
    assert "WHATSAPP_TOKEN" in desk.problems["whatsapp"] and token not in str(desk.problems)
    whatsapp.token = token
    await desk.bed.advance(minutes=1)
    assert (ada.texts, desk.problems) == (["You said: hello"], {})


async def test_one_person_gets_a_burst_and_then_metas_pace(whatsapp, desk, ada):
    results = [await desk.channel.send(post_to(ada.thread)) for _ in range(46)]
    assert [type(result) for result in results] == [Delivered] * 45 + [RetryLater]
    assert 0 < results[-1].seconds <= 6 and len(whatsapp.requests) == 45
    assert isinstance(await desk.channel.send(post_to(whatsapp.person().thread)), Delivered)


async def test_the_number_keeps_its_pace(whatsapp, run_bot):
    desk = await run_bot(options={"sends_per_second": 10})
    posts = [post_to(whatsapp.person().thread) for _ in range(80)]
    started = time.monotonic()
    results = await asyncio.gather(*map(desk.channel.send, posts))
    assert {type(result) for result in results} == {Delivered, RetryLater}
    # From the start, and not from the first send: a stall bunches them, but makes none early.
    assert all(sent.at - started > n / 20 for n, sent in enumerate(whatsapp.accepted))


async def test_a_stop_that_comes_while_a_send_keeps_its_pace_ends_it(
    whatsapp, desk, ada, monkeypatch
):
    host = desk.bed.bot.runtime.host
    take_slot, stop = host.take_slot, whatsapp.write(ada, "STOP")

    async def slow_slot(*arguments):
        assert await whatsapp.deliver(desk.url, stop) == 200
        return await take_slot(*arguments)

    monkeypatch.setattr(host, "take_slot", slow_slot)
    await desk.say(ada, "hello")
    await desk.bed.advance(minutes=5)
    assert whatsapp.accepted == [] and (await desk.store.thread(ada.thread)).opted_out


async def test_typing_is_shown_for_a_turn_and_not_for_a_command(whatsapp, desk, ada):
    events = [whatsapp.write(ada, text) for text in ("hello", "list")]
    await desk.deliver(*events)
    assert whatsapp.typing == [events[0]["value"]["messages"][0]["id"]]


@pytest.mark.parametrize("code", [131026, 131042, 131000])
async def test_a_late_failure_fails_the_post(whatsapp, desk, ada, code):
    await desk.say(ada, "in 2 hours")
    whatsapp.faults.append(Fault(late=code))
    await desk.bed.advance(hours=2)
    assert await desk.follow_ups() == [("done", None)]
    await desk.report()
    [(status, reason)] = await desk.follow_ups()
    assert status == "failed" and f"code {code}" in reason
    assert ("whatsapp" in desk.problems) == (code == 131042)


async def test_a_late_word_of_the_window_holds_it_once(whatsapp, run_bot, ada, database_url):
    desk = await run_bot(database_url=database_url)
    await desk.say(ada, "in 2 hours")
    whatsapp.faults.append(Fault(late=131047))
    await desk.bed.advance(hours=2)
    statuses = whatsapp.take_statuses()
    await desk.deliver(*statuses)
    assert await desk.follow_ups() == [("held", "window_closed")]
    await desk.bed.advance(hours=1)
    await desk.say(ada, "any news?")
    await desk.deliver(*statuses)
    await desk.say(ada, "thanks")
    assert ada.texts[1:] == ["The seller says yes.", "You said: any news?", "You said: thanks"]


@pytest.mark.parametrize(
    ("names", "status"),
    [
        (["sent", "failed", "sent"], "failed"),
        (["failed", "delivered"], "done"),
        (["read", "failed"], "done"),
        (["deleted", "warning"], "done"),
    ],
)
async def test_statuses_come_in_any_order(whatsapp, desk, ada, names, status):
    await desk.say(ada, "hello")
    [sent] = ada.received
    for name in names:
        await desk.deliver(whatsapp.status(sent, name, 131026 if name == "failed" else None))
    assert (await desk.row(sent)).status == status


async def test_a_failure_may_come_before_the_answer(whatsapp, desk, ada):
    whatsapp.faults.append(Fault(accept=True, connection="hang", late=131026))
    saying = asyncio.create_task(desk.say(ada, "hello"))
    await eventually(lambda: whatsapp.statuses)
    assert await whatsapp.deliver(desk.url, *whatsapp.take_statuses()) == 200
    whatsapp.release()
    await saying
    assert (await desk.row(whatsapp.accepted[0])).status == "failed"


async def in_doubt(desk, person, fault):
    """The bot's reply meets this fault, and the bot has begun to wait for a status."""
    desk.whatsapp.faults.append(fault)
    await desk.say(person, "hello")

    async def is_waiting():
        await desk.bed.settle()
        async with desk.store.database.read() as connection:
            posts = await waiting.unsent(connection, person.thread)
        return [post for post in posts if "waiting" in (post.reason or "")]

    return (await eventually(is_waiting))[0].id


async def test_a_status_on_any_replica_settles_a_lost_answer(whatsapp, run_bot, ada, database_url):
    one, other = [await run_bot(database_url=database_url, send_timeout=2) for _ in range(2)]
    await in_doubt(one, ada, LOST)
    await other.deliver(whatsapp.status(ada.received[0], "sent"))
    await one.say(ada, "thanks")
    assert ada.texts == ["You said: hello", "You said: thanks"]
    assert (await one.row(ada.received[0])).status == "done"


@pytest.mark.parametrize("arrived", [True, False])
async def test_with_no_status_it_is_unconfirmed_and_not_sent_again(whatsapp, run_bot, ada, arrived):
    desk = await run_bot(send_timeout=2)
    id = await in_doubt(desk, ada, replace(LOST, accept=arrived))
    await desk.bed.advance(seconds=59)
    assert (await desk.store.posts([id]))[0].status == "running"
    await desk.bed.advance(hours=1)
    [post] = await desk.store.posts([id])
    assert (post.status, post.reason, len(ada.texts)) == ("failed", "unconfirmed", arrived)
    if arrived:
        await desk.report()
    else:
        async with desk.store.edit(ada.thread) as edit:
            await retry_delivery(edit, post.turn, CODE, desk.bed.bot.runtime.policy.current)
        await desk.bed.settle()
    assert ((await desk.store.posts([id]))[0].status, ada.texts) == ("done", ["You said: hello"])


def stall_once(monkeypatch, desk, method, when=lambda *_: True):
    """The host does the work, and its answer does not come within the send's timeout."""
    host = desk.bed.bot.runtime.host
    real = getattr(host, method)

    async def stalled(*arguments):
        answer = await real(*arguments)
        if when(*arguments):
            monkeypatch.setattr(host, method, real)
            await asyncio.Event().wait()
        return answer

    monkeypatch.setattr(host, method, stalled)


@pytest.mark.parametrize("method", ["remember", "is_wanted"])
async def test_a_send_that_times_out_before_it_leaves_is_tried_again(
    whatsapp, run_bot, ada, monkeypatch, method
):
    desk = await run_bot(send_timeout=1)
    stall_once(monkeypatch, desk, method)
    await desk.say(ada, "hello")
    [post] = await desk.store.unsent_posts(ada.thread)
    assert (post.status, whatsapp.accepted) == ("pending", [])
    await desk.bed.advance(minutes=1)
    assert ada.texts == ["You said: hello"]


@pytest.mark.parametrize("faults", [[], [Fault(130429, 400)]], ids=["accepted", "busy"])
async def test_a_timeout_after_metas_answer_does_not_lose_it(
    whatsapp, run_bot, ada, monkeypatch, faults
):
    desk = await run_bot(send_timeout=1)
    whatsapp.faults += faults
    stall_once(monkeypatch, desk, "remember", lambda _, note: note["state"] != "in doubt")
    await desk.say(ada, "hello")
    await desk.bed.advance(minutes=1)
    assert (ada.texts, await desk.store.unsent_posts(ada.thread)) == (["You said: hello"], [])


async def test_a_timeout_while_a_refusal_is_reported_does_not_lose_the_post(
    whatsapp, run_bot, ada, monkeypatch
):
    desk = await run_bot(send_timeout=1)
    whatsapp.faults.append(Fault(BROKEN[0], 400))
    stall_once(monkeypatch, desk, "report")
    await desk.say(ada, "hello")
    await desk.bed.advance(minutes=10)
    assert (ada.texts, await desk.store.unsent_posts(ada.thread)) == (["You said: hello"], [])


async def test_a_send_that_times_out_on_its_way_is_not_tried_again(whatsapp, run_bot, ada):
    desk = await run_bot(send_timeout=1)
    id = await in_doubt(desk, ada, Fault(accept=True, connection="hang"))
    await desk.bed.advance(hours=1)
    [post] = await desk.store.posts([id])
    assert (post.reason, ada.texts) == ("unconfirmed", ["You said: hello"])


async def test_an_old_acceptance_does_not_stand_for_a_new_attempt(desk, ada):
    """As after a late failure and a Retry, whose sender died before it made its request."""
    post = post_to(ada.thread)
    assert await desk.channel.send(post) == await desk.channel.reconcile(post) == Delivered(post.id)
    again = replace(post, first_sent_at=post.first_sent_at + timedelta(hours=1))
    assert await desk.channel.reconcile(again) == Absent()
