from datetime import UTC, datetime, timedelta

import pytest

import checkback
from checkback import Agent
from tests.support.fake_model import Fail, call, schedule, silent
from tests.support.steps import active, ask, state, texts, tool_result


async def test_the_tools_are_granted_by_policy_alone(start, model):
    bed = await start(policy={"enabled": False})
    await bed.say("Hello")
    assert set(model.requests[-1].tools) == {"fetch_url", "run_check"}
    assert "cannot come back later" in model.requests[-1].prompt
    assert "checkback policy --enable" in model.requests[-1].prompt

    await bed.bot.policy.update({"enabled": True})
    await bed.say("Hello")
    tools = model.requests[-1].tools
    assert {"schedule_follow_up", "cancel_follow_up"} <= tools.keys()
    assert "stay_silent" not in tools
    assert "calendar" in tools["schedule_follow_up"]["description"]


async def test_only_listed_agents_get_the_tools(start, model):
    bed = await start(Agent("generalist"), Agent("ops"), policy={"allowedAgentIds": ["ops"]})
    await bed.say("Hello")
    assert "schedule_follow_up" not in model.requests[-1].tools
    assert "--allow-agent generalist" in model.requests[-1].prompt


async def test_schemas_are_flat_and_name_no_recipient(bed, model):
    await bed.say("Hello")
    for tool in model.requests[-1].tools.values():
        for name, schema in tool["parameters"]["properties"].items():
            assert schema["type"] in ("string", "number", "integer", "boolean")
            assert name not in ("channel", "thread", "person", "recipient", "destination")


async def test_a_destination_that_is_not_allowed_refuses_and_says_how(start, model):
    bed = await start(policy={"allowed_destinations": ["slack:*"]})
    told = await tool_result(bed, model, schedule(delay_minutes=5))
    assert "promise nothing" in told
    assert "checkback policy --allow web" in told
    assert await active(bed) == []


@pytest.mark.parametrize(
    ("arguments", "when"),
    [
        ({"delay_minutes": 90}, "Tue 2027-03-02 14:30"),
        ({"delayMinutes": "90", "run_at": None, "key": " "}, "Tue 2027-03-02 14:30"),
        ({"runAt": "2027-03-03 09:00"}, "Wed 2027-03-03 09:00"),
        ({"run_at": "2027-03-03T09:00:00Z"}, "Wed 2027-03-03 10:00"),
        ({"run_at": "2027-03-03t09:00:00-05:00"}, "Wed 2027-03-03 15:00"),
    ],
)
async def test_times_are_read_and_reported_in_the_persons_zone(start, model, arguments, when):
    bed = await start(timezone="Europe/Berlin")
    told = await tool_result(bed, model, schedule(**arguments))
    [row] = await active(bed)
    assert told == {"status": "scheduled", "id": row.id, "when": f"{when} Europe/Berlin"}
    assert bed.posts[-1].confirms[0].summary == told["when"]


async def test_mistakes_come_back_as_errors_that_the_model_can_correct(start, model):
    bed = await start()
    for arguments, hint in [
        ({}, "Give a time"),
        ({"delay_minutes": 5, "run_at": "2027-03-03 09:00"}, "not both"),
        ({"run_at": "2024-03-02 12:00"}, "It is now Tue 2027-03-02 12:00 UTC"),
        ({"run_at": "tomorrow"}, "YYYY-MM-DD HH:MM"),
        ({"run_at": "9999-12-31 23:59-23:00"}, "YYYY-MM-DD HH:MM"),
        ({"delay_minutes": -5}, "negative"),
        ({"delay_minutes": "soon"}, "delay_minutes"),
        ({"delay_minutes": True}, "delay_minutes"),
        ({"delay_minutes": 5, "channel": "C1"}, "Unknown parameter channel"),
        ({"delay_minutes": 5, "instruction": " "}, "instruction"),
        ({"delay_minutes": 5, "instruction": "x" * 2001}, "2,000"),
        ({"delay_minutes": 5, "key": "k" * 201}, "200"),
        ({"delay_minutes": 5, "until": "3d"}, "belongs to a repeat"),
        ({"cron": "often"}, "five fields"),
        ({"cron": "0 9 30 2 *"}, "Bad cron"),
        ({"every_minutes": 0}, "every_minutes"),
        ({"every_minutes": 60, "until": "10m"}, "before the first run"),
    ]:
        assert hint in await tool_result(bed, model, schedule(**arguments))
    assert await active(bed) == []


async def test_delays_are_clamped_and_the_model_is_told(bed, model):
    short = await tool_result(bed, model, schedule(delay_minutes=0.1))
    long = await tool_result(bed, model, schedule(delay_minutes=1e300))
    assert short["when"] == "Tue 2027-03-02 12:01 UTC"
    assert (await active(bed))[-1].due_at == datetime(2027, 4, 1, 12, tzinfo=UTC)
    assert "Clamped" in short["note"]
    assert "Clamped" in long["note"]


async def test_a_turn_woken_by_the_ceiling_learns_the_time_first_asked_for(bed, model):
    await ask(bed, model, run_at="2027-06-01 09:00")
    await bed.advance(days=30)
    assert "first asked for Tue 2027-06-01 09:00 UTC" in model.requests[-1].last


async def test_policy_raises_the_ceiling(start, model):
    bed = await start(policy={"max_delay_days": 365})
    assert (await ask(bed, model, run_at="2027-12-01 09:00")).due_at.month == 12


async def test_a_delay_is_real_time_across_a_clock_change(start, model):
    now = datetime(2026, 3, 8, 6, 30, tzinfo=UTC)  # 01:30 in Toronto
    bed = await start(start=now, timezone="America/Toronto")
    assert (await ask(bed, model, delay_minutes=120)).due_at - now == timedelta(seconds=7200)


@pytest.mark.parametrize(
    ("wall", "instant"),
    [
        ("2027-03-28 02:30", datetime(2027, 3, 28, 1, 0, tzinfo=UTC)),
        ("2027-10-31 02:30", datetime(2027, 10, 31, 0, 30, tzinfo=UTC)),
    ],
)
async def test_a_skipped_time_is_the_next_minute_and_a_repeated_one_the_first(
    start, model, wall, instant
):
    bed = await start(timezone="Europe/Berlin", policy={"max_delay_days": 365})
    assert (await ask(bed, model, run_at=wall)).due_at == instant


async def test_a_key_returns_the_pending_one_unchanged(bed, model):
    first = await ask(bed, model, delay_minutes=5, key="deploy")
    told = await tool_result(bed, model, schedule("Other", delay_minutes=50, key="deploy"))
    assert (told["status"], told["id"]) == ("exists", first.id)
    assert await active(bed) == [first]


async def test_cancel_then_schedule_moves_it_within_one_turn(bed, model):
    first = await ask(bed, model, delay_minutes=5, key="deploy")
    both = [call("cancel_follow_up", id="deploy"), schedule(delay_minutes=50, key="deploy")]
    await tool_result(bed, model, both)
    [moved] = await active(bed)
    assert moved.due_at - first.due_at == timedelta(minutes=45)
    assert await state(bed, first) == ("cancelled", "cancelled_by_agent")


async def test_a_wake_can_schedule_again_under_its_own_key(start, model):
    bed = await start(policy={"max_active_per_thread": 1, "max_active_per_person": 1})
    first = await ask(bed, model, delay_minutes=5, key="deploy")
    model.will([schedule(delay_minutes=5, key="deploy"), silent()])
    assert await bed.advance(minutes=5) == []
    [second] = await active(bed)
    assert (second.key, second.person) == ("deploy", "web:tester")
    assert await state(bed, first) == ("done", None)


async def test_an_agent_reaches_only_what_agents_set_in_its_own_thread(bed, model):
    elsewhere = await ask(bed, model, delay_minutes=5, thread="web:other")
    await bed.say("Hello")
    by_code = (await bed.bot.follow_ups.add("Secret", thread="web:test", delay_minutes=5)).follow_up
    for item in (elsewhere, by_code):
        assert "no pending" in await tool_result(bed, model, call("cancel_follow_up", id=item.id))
    assert "Secret" not in model.requests[-1].prompt
    assert len(await active(bed)) == 2


@pytest.mark.parametrize(
    ("limit", "where"),
    [
        ("max_active_per_thread", {}),
        ("max_active_per_person", {"thread": "web:other"}),
        ("max_active_per_agent", {"thread": "web:other", "person": "web:other"}),
    ],
)
async def test_past_a_limit_the_model_is_told_what_to_do(start, model, limit, where):
    bed = await start(policy={limit: 2})
    await ask(bed, model, delay_minutes=5)
    told = await tool_result(
        bed, model, [schedule(delay_minutes=6), schedule(delay_minutes=7)], **where
    )
    assert "cancel" in told.lower()
    assert len(await active(bed)) == 2


def test_the_limits_are_exported():
    names = [
        "ACTIVE_PER_THREAD",
        "ACTIVE_PER_PERSON",
        "ACTIVE_PER_AGENT",
        "INSTRUCTION_CHARS",
        "KEY_CHARS",
    ]
    assert [getattr(checkback, f"MAX_{name}") for name in names] == [10, 50, 10_000, 2000, 200]


async def test_a_turn_replayed_after_its_tool_call_leaves_one_follow_up(bed, model):
    again = schedule(delay_minutes=5)
    model.will(again, Fail(), again, Fail(), again, "Scheduled it.")
    assert await bed.say("Check in five minutes") == []
    assert await active(bed) == []
    assert texts(await bed.advance(seconds=10)) == ["Scheduled it."]
    assert len(await active(bed)) == 1


async def test_a_late_follow_up_runs_and_is_told_when_it_was_due(start, model):
    bed = await start(timezone="Europe/Berlin")
    row = await ask(bed, model, delay_minutes=120)
    bed.clock.advance(timedelta(hours=5))
    assert len(await bed.settle()) == 1
    assert model.requests[-1].last == (
        f"[Tue 2027-03-02 18:00 Europe/Berlin · your follow-up {row.id}, not from a person"
        " · was due 15:00] Check the deploy."
    )
