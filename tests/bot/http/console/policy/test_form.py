import asyncio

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
        ("allowed_destinations", "slak:dm", "Did you mean slack:dm?"),
        ("quiet_hours_exempt", "liner:ENG", "Did you mean linear:ENG?"),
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


async def test_two_admins_lists_are_merged(desk, form):
    await desk.submit(form, "/policy", allowed_destinations="team:*\r\nteam:a")

    after = await desk.submit(form, "/policy", allowed_destinations="web\r\nteam:*\r\nteam:b")

    assert desk.bot.policy.current.allowed_destinations == ["team:*", "team:b", "team:a"]
    assert "together with what someone else changed" in after.text


async def test_lists_stay_merged_through_an_error_and_a_conflict(desk, form):
    await desk.bot.policy.update({"mention_groups": ["S1"], "paused": True})
    wrong = await desk.submit(form, "/policy", mention_groups="S2", max_key_chars="x")
    await desk.bot.policy.update({"mention_groups": ["S1", "S3"], "notices": False})

    conflict = await desk.submit(wrong, "/policy", max_key_chars="50")
    await desk.submit(conflict, "/policy")

    assert (wrong.status, conflict.status) == (400, 409)
    assert desk.bot.policy.current.mention_groups == ["S2", "S1", "S3"]


@pytest.mark.parametrize(("whose", "cap"), [("theirs", 5), ("mine", 900)])
async def test_a_value_that_both_changed_is_overwritten_only_by_choice(desk, form, whose, cap):
    await desk.bot.policy.update({"max_dollars_per_day": 5})
    conflict = await desk.submit(form, "/policy", max_dollars_per_day="900", paused="on")

    again = await desk.submit(conflict, "/policy")
    assert (again.status, desk.bot.policy.current.max_dollars_per_day) == (409, 5)

    await desk.submit(again, "/policy", **{"choice.max_dollars_per_day": f"{whose}:5"})
    policy = desk.bot.policy.current
    assert (policy.max_dollars_per_day, policy.paused) == (cap, True)


async def test_a_choice_covers_only_the_value_that_was_shown(desk, form):
    await desk.bot.policy.update({"max_dollars_per_day": 5})
    conflict = await desk.submit(form, "/policy", max_dollars_per_day="900")
    await desk.bot.policy.update({"max_dollars_per_day": 1})

    after = await desk.submit(conflict, "/policy", **{"choice.max_dollars_per_day": "mine:5"})

    assert (after.status, desk.bot.policy.current.max_dollars_per_day) == (409, 1)


async def test_a_form_that_is_posted_twice_is_one_save(desk, form):
    version = desk.bot.policy.version
    edits = {"quiet_hours": "22-7", "allowed_destinations": "team:a", "allowed_agent_ids": []}

    pages = await asyncio.gather(*(desk.submit(form, "/policy", **edits) for _ in range(2)))
    pages.append(await desk.submit(form, "/policy", **edits))

    assert [(page.status, "Saved." in page.text) for page in pages] == [(200, True)] * 3
    assert desk.bot.policy.version == version + 1


async def test_a_save_says_so_if_follow_ups_are_still_off(desk, form):
    off = await desk.submit(form, "/policy", allowed_agent_ids=[])

    after = await desk.submit(off, "/policy", allowed_agent_ids=["support"])

    assert "Follow-ups are switched off." in after.text


async def test_a_stored_mistake_is_pointed_out_and_an_unknown_prefix_is_warned_of(desk):
    async with desk.store.state.edit("policy") as stored:
        stored.value["allowed_destinations"] = ["slak:dm"]
    form = await desk.open("/admin/policy")
    assert "1 mistaken destination" in (await desk.open("/admin")).text

    after = await desk.submit(form, "/policy", allowed_destinations="slak:dm\r\nforum:a")

    assert desk.bot.policy.current.allowed_destinations == ["slak:dm", "forum:a"]
    assert "Did you mean slack:dm?" in after.text
    assert "'forum:a' matches nothing, unless" in after.text
