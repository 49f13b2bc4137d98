"""A watch obeys the gate, the limits, keys, quiet hours and commands."""

import asyncio
from datetime import timedelta

import pytest

from checkback import Check
from tests.bot.watches.support import Bed

HOLDS = [({"paused": True}, {"paused": False}), ({"enabled": False}, {"enabled": True})]


async def test_it_is_granted_with_the_follow_up_tools(bed):
    await bed.bot.policy.update({"enabled": False})
    assert "no tool watch" in await bed.refusal(event="deploy")
    assert "deploy" not in bed.agent.turns[0].briefing


@pytest.mark.parametrize(("hold", "release"), HOLDS)
async def test_no_check_runs_while_it_is_held_and_it_then_goes_on(
    each_database, site, hold, release
):
    bed = each_database
    await bed.watch(url=site.url)
    await bed.bot.policy.update(hold)
    assert await bed.wait(hours=2) == []
    assert len(site.requests) == 1 and (await bed.row()).status == "held"
    await bed.bot.policy.update(release)
    assert await bed.wait(minutes=2) == [] and len(site.requests) == 4
    site.text = "Shipped"
    assert len(await bed.wait(minutes=1)) == 1


async def test_held_past_its_deadline_it_reports_what_happened_meanwhile(bed, site):
    await bed.watch(url=site.url, until="1h")
    await bed.watch(event="deploy", until="1h")
    await bed.bot.policy.update({"paused": True})
    await bed.wait(minutes=5)
    site.text = "Shipped"
    await bed.bot.emit("deploy", "went out")
    assert await bed.wait(hours=3) == [] and len(site.requests) == 1
    await bed.bot.policy.update({"paused": False})
    [post] = await bed.wait(minutes=1)
    assert "Shipped" in post and "went out" in post and "deadline" not in post


async def test_off_the_allowlist_nothing_is_fetched(bed, site):
    await bed.watch(url=site.url)
    await bed.bot.policy.update({"allowed_destinations": []})
    assert await bed.wait(days=2) == [] and (await bed.row()).status == "blocked"
    assert "not allowed in web" in await bed.refusal(url=site.url)
    assert len(site.requests) == 1


async def test_a_finding_waits_out_quiet_hours_and_a_hold_and_is_kept(bed, site):
    await bed.say("quiet 13:00-15:00")
    await bed.watch(url=site.url, every_minutes=90)
    site.text = "On sale"
    assert await bed.wait(minutes=100) == []
    site.text = "Pending"
    assert "15:00 UTC, to report on" in (await bed.say("list"))[0].text
    await bed.bot.policy.update({"paused": True})
    assert await bed.wait(hours=2) == []
    await bed.bot.policy.update({"paused": False})
    [post] = await bed.wait(minutes=1)
    assert "it changed (seen 13:30)" in post and "On sale" in post and len(site.requests) == 2


async def test_keys_limits_and_the_ceiling_apply(site):
    async with Bed(policy={"max_active_per_thread": 1}) as bed:
        first = await bed.watch(url=site.url, key="deploy", until="90d")
        assert first["when"].startswith("Thu 2027-04-01") and "Clamped" in first["note"]
        again = await bed.watch(url=site.url, key="deploy")
        assert (again["status"], again["id"]) == ("exists", first["id"])
        assert "as many follow-ups as it may" in await bed.refusal(url=site.url)
        assert len(site.requests) == 1


async def test_list_says_what_each_waits_for(bed, site):
    await bed.watch(url=site.url, contains="ok|failed", every_minutes=5, until="2h")
    await bed.watch(event="deploy")
    listed = (await bed.say("list"))[0].text
    assert f"watching `{site.url}` for `ok` or `failed` every 5 minutes, until Tue 2027" in listed
    assert "waiting for the event `deploy`, until Wed 2027-03-03 12:00 UTC" in listed


@pytest.mark.parametrize("command", ["cancel", "stop"])
async def test_a_cancelled_watch_checks_no_more(bed, site, command):
    await bed.watch(url=site.url)
    await bed.say(command)
    site.text = "Shipped"
    assert await bed.wait(days=2) == [] and len(site.requests) == 1


async def test_snooze_keeps_it_watching_for_longer(bed, site):
    await bed.watch(url=site.url, every_minutes=20, until="30m")
    await bed.wait(minutes=25)
    assert "keeps watching until Tue 2027-03-02 13:30" in (await bed.say("snooze 1h"))[0].text
    assert await bed.wait(minutes=10) == []
    site.text = "Shipped"
    assert "Shipped" in (await bed.wait(minutes=20))[0]


async def test_run_now_looks_once_more_and_ends_it(bed, site):
    await bed.watch(url=site.url, contains="shipped")
    site.text = "Half way"
    answer, report = await bed.say("run now")
    assert "ends the watch" in answer.text
    assert "ran it early" in report.text and "Half way" in report.text
    assert await bed.wait(days=2) == [] and len(site.requests) == 2


class Slow:
    """A check that answers the first look at once, and later ones when it is let go."""

    def __init__(self):
        self.calls, self.waiting, self.let_go = 0, asyncio.Event(), asyncio.Event()
        self.check = Check("slow", "Slow.", self.run)

    async def run(self, _):
        self.calls += 1
        if self.calls == 1:
            return "before"
        self.waiting.set()
        await self.let_go.wait()
        return "after"

    async def begin(self, bed):
        await bed.watch(check="slow")
        bed.clock.advance(timedelta(minutes=1))
        await bed.worker.run_once()
        await self.waiting.wait()


async def test_a_slow_check_holds_up_no_turn_and_no_other_replica_repeats_it(database_url):
    slow = Slow()
    async with (
        Bed(database_url=database_url, checks=[slow.check]) as one,
        Bed(database_url=database_url, checks=[slow.check]) as other,
    ):
        await slow.begin(one)
        other.clock.advance(timedelta(minutes=1))
        assert [post.text for post in await other.say("hello")] == ["Noted."]
        slow.let_go.set()
        assert len(await one.settle() + await other.settle()) == 1 and slow.calls == 2


async def test_a_cancel_during_a_check_wins():
    slow = Slow()
    async with Bed(checks=[slow.check]) as bed:
        await slow.begin(bed)
        await bed.bot.follow_ups.cancel((await bed.row()).id)
        slow.let_go.set()
        assert await bed.wait(days=2) == [] and (await bed.row()).status == "cancelled"


async def test_a_watch_is_no_way_round_a_people_only_fetch(site):
    async with Bed(agent={"people_only_tools": ["fetch_url"]}) as bed:
        await bed.say("hello")
        bed.agent.on_wake = lambda turn: turn.call("watch", {"instruction": "x", "url": site.url})
        await bed.bot.notify("web:test", "Look at this page.")
        await bed.settle()
        assert "only a person" in bed.agent.wakes[0].calls[0].result and site.requests == []
