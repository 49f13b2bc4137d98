import re
from datetime import timedelta

from pydantic_ai.exceptions import ModelHTTPError

from checkback import Agent
from checkback.core.turn import AgentFailed
from checkback.testing import Call, ScriptedModel
from checkback_channels.posts import Refused, RetryLater
from checkback_scheduler.stores.spend import Amount, Charge
from tests.bot.http.console.agents import checker
from tests.support.steps import active


async def test_a_healthy_bot_says_so_with_what_is_due_and_how_late_it_ran(desk):
    assert "Nothing is scheduled" in (await desk.open("/admin")).text
    for minutes, what in ((90, "walk"), (5, "stretch"), (30, "drink")):
        await desk.ask(f"remind me in {minutes} minutes to {what}")
    desk.bed.clock.advance(timedelta(minutes=5, seconds=20))
    await desk.bed.settle()

    text = (await desk.open("/admin")).text

    assert "Everything is working" in text
    assert re.search("Due next.*drink.*in 25 min.*walk.*in 85 min.*Channels", text)
    assert "Typical lateness 20 s" in text
    assert "1 to 10 s 0 10 to 60 s 1" in text
    assert "team Last delivery now . healthy" in text


async def test_each_kind_of_trouble_is_named(start, database_url):
    desk = await start(database_url=database_url)
    await desk.ask("remind me in 1 minute to fail", thread="team:a:1")
    await desk.ask("remind me in 3 minutes to be held", thread="team:b:1")
    await desk.ask("remind me in 20 minutes to be late", thread="team:c:1")
    desk.team.answers = [Refused("the room is archived"), RetryLater("rate limited", 3600)]
    await desk.bed.advance(minutes=2)
    await desk.ask("hello", thread="team:d:1")
    await desk.bot.policy.update({"enabled": False})
    await desk.bed.advance(minutes=2)
    await desk.bot.runtime.alerts.report("web", "the token was revoked")
    desk.bed.clock.advance(timedelta(minutes=26))

    text = (await desk.open("/admin")).text

    for expected in (
        "6 things need attention",
        "web is broken The token was revoked.",
        "1 thread with overdue work The oldest has waited 10 min.",
        "1 thread with an unsent post",
        "1 follow-up failed The room is archived.",
        "1 item held Follow-ups are switched off.",
        "Rate limited. delayed",
    ):
        assert expected in text


async def test_an_undelivered_answer_to_a_notification_needs_attention(desk):
    desk.team.answers = [Refused("the room is archived")]
    await desk.bot.notify("team:a:1", "The build failed.")
    await desk.bed.advance(minutes=1)

    assert "1 post not delivered The room is archived." in (await desk.open("/admin")).text


async def test_a_failing_model_shows_before_any_follow_up_has_failed(start):
    async def run(turn):
        raise AgentFailed("401 from the provider")

    desk = await start(agents=[Agent(run=run)])
    await desk.ask("hello")

    assert "1 of 1 recent turns failed" in (await desk.open("/admin")).text


async def test_spend_is_charted_by_day_and_agent_against_the_cap(start, database_url):
    desk = await start(agents=[Agent(run=checker("kiwi"))], database_url=database_url)
    await desk.bot.policy.update({"max_dollars_per_day": 2, "max_unprompted_dollars_per_day": 0.6})
    for day in ("day/2027-02-28", "day/2027-02-16"):
        accounts = dict.fromkeys([day, f"{day}/agent/support"])
        await desk.store.ledger.charge(Charge(Amount(1_500_000, 9000, 3), accounts))
    await desk.ask("check the build")
    await desk.bed.advance(minutes=20)

    page = await desk.open("/admin")

    assert re.findall(r'height="([\d.]+)%"><title>(.*?)</title>', page.html) == [
        ("75.00", "Sun 28 Feb, support: $1.50"),
        ("37.50", "Tue 02 Mar, generalist: $0.75"),
    ]
    assert "Daily cap, $2" in page.text
    assert "83% of today's cap is used Unprompted turns: $0.50 of $0.60." in page.text
    tokens = await desk.open("/admin", spend="tokens")
    assert "generalist: 3.6k tokens" in tokens.text
    assert "The daily cap, 100M, is far above the chart." in tokens.text


async def test_caps_of_zero_can_be_drawn(desk):
    await desk.bot.policy.update({"max_dollars_per_day": 0})

    assert "$0 of $0" in (await desk.open("/admin")).text


async def test_the_overview_shows_an_outage_and_its_end_and_the_story_names_the_model(start):
    down = True

    def answer(_):
        if down:
            raise ModelHTTPError(529, "script")
        return "It passed."

    later = Call("schedule_follow_up", instruction="Check it.", delay_minutes=1)
    desk = await start(agents=[Agent(model=ScriptedModel(later, "Will do.", otherwise=answer))])
    await desk.ask("check it soon")
    [row] = await active(desk.bed)
    await desk.bed.advance(minutes=11)
    text = (await desk.open("/admin")).text
    assert "The model script of generalist is down For 10 minutes now, it answers HTTP 529" in text
    assert "1 item held The model could not be reached." in text

    down = False
    await desk.bed.advance(minutes=10)
    assert "The model script of generalist is back" in (await desk.open("/admin")).text
    assert "tokens · script" in (await desk.open(f"/admin/follow-ups/{row.id}")).text
    await desk.bed.advance(hours=24)
    assert "The model" not in (await desk.open("/admin")).text
