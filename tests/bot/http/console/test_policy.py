import pytest

from checkback.policy.policy import Policy


@pytest.fixture
async def form(desk):
    return await desk.open("/admin/policy")


async def test_every_key_has_a_field_and_an_untouched_form_changes_nothing(desk, form):
    version = desk.bot.policy.version

    after = await desk.submit(form, "/policy")

    assert all(f'name="{key}"' in form.html for key in Policy.model_fields)
    assert ("Nothing was changed" in after.text, desk.bot.policy.version) == (True, version)


async def test_changes_are_saved_and_logged_with_who_and_when(desk, form):
    await desk.bed.advance(minutes=3)

    await desk.submit(
        form,
        "/policy",
        paused="on",
        notices=[],
        allowed_agent_ids=["support"],
        allowed_destinations="web\r\n team:deploys, web\r\n",
        quiet_hours="22-7",
        max_dollars_per_day="12.5",
        max_active_per_thread="3",
    )

    assert desk.bot.policy.current == Policy(
        enabled=True,
        paused=True,
        notices=False,
        allowed_agent_ids=["support"],
        allowed_destinations=["web", "team:deploys"],
        quiet_hours="22:00-07:00",
        max_dollars_per_day=12.5,
        max_active_per_thread=3,
    )
    log = (await desk.open("/admin/log", action="policy", actor="web:admin")).text
    for part in ("Dollars per day: 200 → 12.5", "every agent → support", "Tue 2 Mar, 12:03"):
        assert part in log


async def test_unticking_the_last_agent_switches_follow_ups_off(desk, form):
    after = await desk.submit(form, "/policy", allowed_agent_ids=[])

    assert desk.bot.policy.current.enabled is False
    assert "follow-ups are now switched off" in after.text


async def test_ticking_every_agent_admits_later_ones_only_if_asked(desk, form):
    both = ["generalist", "support"]
    form = await desk.submit(form, "/policy", new_agents=[])
    assert desk.bot.policy.current.allowed_agent_ids == both

    await desk.submit(form, "/policy", new_agents="on")

    assert desk.bot.policy.current.allowed_agent_ids == []


@pytest.mark.parametrize(
    ("field", "text", "error"),
    [
        ("allowed_agent_ids", "suport", "no agent 'suport'. Did you mean support?"),
        ("allowed_destinations", "web\r\nNot_one", "Allowed destinations:"),
        ("quiet_hours", "at night", "Default quiet hours: write quiet hours as 22:00-07:00"),
        ("max_dollars_per_day", "nan", "Dollars per day:"),
        ("max_tokens_per_day", "", "Tokens per day: give a whole number."),
        ("max_delay_days", "-1", "Longest delay, in days:"),
    ],
)
async def test_a_bad_value_is_named_and_the_other_edits_are_kept(desk, form, field, text, error):
    before = desk.bot.policy.current

    after = await desk.submit(form, "/policy", max_key_chars="77", **{field: text})

    assert (after.status, desk.bot.policy.current) == (400, before)
    assert error in after.text
    assert 'value="77"' in after.html


async def test_a_second_admin_is_told_of_the_first_and_loses_neither_change(desk, form):
    await desk.bot.policy.update({"max_dollars_per_day": 5, "paused": True}, actor="web:grace")

    conflict = await desk.submit(form, "/policy", quiet_hours="23:00-06:00")

    assert (conflict.status, desk.bot.policy.current.quiet_hours) == (409, None)
    warning = conflict.text.partition("Switches")[0]
    assert "web:grace" in warning
    assert "Dollars per day: 200 → 5" in warning
    await desk.submit(conflict, "/policy")
    policy = desk.bot.policy.current
    assert (policy.max_dollars_per_day, policy.paused) == (5, True)
    assert policy.quiet_hours == "23:00-06:00"


async def test_a_bad_value_does_not_hide_a_conflict(desk, form):
    await desk.bot.policy.update({"quiet_hours": "20:00-08:00"}, actor="web:grace")

    after = await desk.submit(form, "/policy", quiet_hours="23:00-06:00", max_key_chars="x")

    assert "Someone else changed the policy" in after.text


async def test_a_form_without_its_version_is_refused(desk, form):
    after = await desk.submit(form, "/policy", version=[], paused="on")

    assert (after.status, desk.bot.policy.current.paused) == (400, False)
