import asyncio
import csv
import io
from datetime import date, timedelta

import pytest

from checkback import Agent
from checkback.core.turn import Usage
from checkback.monitoring.spend_periods import periods
from checkback_channels.values import Message
from checkback_scheduler import Amount, Charge
from checkback_scheduler.reports.story import story
from tests.bot.http.console.desk import ADA, PREFIX, PUBLIC


async def pay(turn):
    await turn.meter.reserve(Usage(0.4, 3000, 1))
    await turn.meter.settle(Usage(0.4, 3000, 1), Usage(0.25, 1200, 1))
    return "Paid."


async def write(desk, name, person=ADA, thread=PUBLIC):
    id = f"{person}/{desk.bed.clock.now()}"
    await desk.bot.runtime.intake.receive(Message(thread, person, "hi", id, name=name))
    await desk.bed.settle()


async def spent_today(desk):
    [today] = await desk.bot.runtime.daily_spend.last_days(1)
    return today.total.microdollars / 1e6


@pytest.mark.parametrize("by", ["a cancel", "a move", "a message", "a forgetting"])
async def test_a_story_has_the_cost_of_an_interrupted_turn(start, database_url, by):
    seen = []

    async def run(turn):
        if turn.human_initiated:
            return "Hello."
        await pay(turn)
        if not seen:
            seen.append((await desk.story(item)).text)
            await interruptions[by]()
        return "Done."

    desk = await start(agents=[Agent(run=run)], database_url=database_url)
    follow_ups = desk.bot.follow_ups
    await write(desk, "Bo", "team:bo")
    item = (await follow_ups.add("Look.", thread=PUBLIC, person=ADA, delay_minutes=5)).follow_up
    interruptions = {
        "a cancel": lambda: follow_ups.cancel(item.id),
        "a move": lambda: follow_ups.move(item.id, delay_minutes=5),
        "a message": lambda: desk.bot.runtime.intake.receive(Message(PUBLIC, ADA, "hi", "m")),
        "a forgetting": lambda: desk.store.forget("team:bo"),
    }

    await desk.bed.advance(minutes=15)

    page, spent = await desk.story(item), await spent_today(desk)
    assert spent == (0.25 if by == "a cancel" else 0.5)
    assert "The turn has not finished yet" in seen[0]
    assert f"Cost ${spent:.2f}" in page.text and "The turn was interrupted" in page.text


async def test_a_story_has_what_a_turn_that_was_cut_off_had_reserved(start):
    async def run(turn):
        if not await spent_today(desk):
            await turn.meter.reserve(Usage(0.4, 3000, 1))
            asking.set()
            await over.wait()
        return "Done."

    asking, over = asyncio.Event(), asyncio.Event()
    desk = await start(agents=[Agent(run=run)])
    item = (await desk.bot.follow_ups.add("Look.", thread=PUBLIC, delay_minutes=5)).follow_up
    running = asyncio.create_task(desk.bed.advance(minutes=5))
    await asking.wait()
    running.cancel()
    await asyncio.wait([running])

    assert (await story(desk.store.database, item.id)).cost.dollars == 0.4
    assert await spent_today(desk) == 0.4
    over.set()


async def test_the_shares_of_a_shared_turn_add_up(start, database_url):
    desk = await start(agents=[Agent(run=pay)], database_url=database_url)
    added = [await desk.bot.follow_ups.add(n, thread=PUBLIC, delay_minutes=5) for n in "ab"]
    await desk.bed.advance(minutes=5)

    told = [await story(desk.store.database, each.follow_up.id) for each in added]

    assert sum(each.cost.share for each in told) == await spent_today(desk) == 0.25
    assert "Its share $0.12" in (await desk.story(added[0].follow_up)).text


def test_periods_cross_months_and_years():
    found = {key: (str(p.first), str(p.last)) for key, p in periods(date(2027, 1, 1)).items()}
    assert found == {
        "today": ("2027-01-01", "2027-01-01"),
        "week": ("2026-12-28", "2027-01-01"),
        "month": ("2027-01-01", "2027-01-01"),
        "last_month": ("2026-12-01", "2026-12-31"),
    }


async def test_spend_is_totalled_by_period_agent_destination_and_person(start, database_url):
    desk = await start(agents=[Agent(run=pay)], database_url=database_url)
    await desk.store.ledger.charge(Charge(Amount(2_000_000, 10, 1), {"day/2027-02-28": None}))
    await write(desk, "Ada")
    desk.bed.clock.advance(timedelta(days=6))
    await write(desk, "Ada")
    await desk.bot.follow_ups.add("Look.", thread="team:c1:1", delay_minutes=24 * 60)
    await desk.bed.advance(days=1)

    text = (await desk.open("/admin/spend")).text

    for expected in [
        "Today $0.25 9 Mar 2027",
        "This week $0.50 8 to 9 Mar 2027",
        "This month $0.75 1 to 9 Mar 2027",
        "Last month $2 1 to 28 Feb 2027",
        "generalist $0.75 3.6k 3 Total $0.75",
        "team:deploys $0.50 2.4k 2 #sales $0.25 1.2k 1 Total $0.75",
        "Ada $0.50 2.4k 2 Nobody in particular $0.25 1.2k 1 Total $0.75",
    ]:
        assert expected in text
    last_month = await desk.open("/admin/spend", period="last_month")
    assert "Not recorded $2 10 1 Total $2" in last_month.text


async def test_text_stays_text_in_the_export(start):
    desk = await start(agents=[Agent(run=pay)])
    risky, plain = ["=1+1", " @SUM(A1)", "-2", "007", "3/4"], ['Zoë "Z", Ng', "3M Support"]
    for number, name in enumerate(risky + plain):
        await write(desk, name, f"team:p{number}")

    response = await desk.client.get(f"{PREFIX}/admin/spend.csv?period=today")

    rows = list(csv.DictReader(io.StringIO((await response.read()).decode("utf-8-sig"))))
    people = [row for row in rows if row["by"] == "person"]
    assert [row["name"] for row in people] == [f"'{name}" for name in risky] + plain
    assert (people[0]["from"], people[0]["id"], people[0]["dollars"]) == (
        "2027-03-02",
        "team:p0",
        "0.25",
    )
    assert {row["by"] for row in rows} == {"agent", "destination", "person"}
