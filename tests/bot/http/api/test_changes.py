"""The API changes a follow-up with its caller's rights and limits."""

import pytest


@pytest.fixture
async def ada(site):
    await site.bot.policy.update({"max_delay_days": 1})
    return await site.person("ada")


async def add(site, owner, minutes=10):
    wanted = {"thread": await owner.new_thread(), "instruction": "Go.", "delay_minutes": minutes}
    return "/api/follow-ups/" + (await site.admin.api("POST", "/api/follow-ups", wanted))["id"]


async def move(visitor, path, days):
    return (await visitor.ask("PATCH", path, json={"delay_minutes": days * 1440})).status


async def test_a_persons_delete_is_theirs_and_the_admin_tokens_is_the_applications(site, ada):
    by_person = await ada.api("DELETE", await add(site, ada))
    by_token = await site.admin.api("DELETE", await add(site, ada))
    assert (by_person["reason"], by_token["reason"]) == ("cancelled_by_person", "cancelled_by_code")


async def test_a_person_moves_within_max_delay_days_and_an_admin_within_ninety(site, ada):
    path, boss = await add(site, ada), await site.person("boss", admin=True)
    assert [await move(ada, path, days) for days in (80, 1)] == [400, 200]
    for admin in (boss, site.admin):
        assert [await move(admin, path, days) for days in (91, 80)] == [400, 200]


async def test_a_person_may_bring_forward_what_code_set_further_ahead(site, ada):
    path = await add(site, ada, minutes=60 * 1440)
    assert [await move(ada, path, days) for days in (61, 45)] == [400, 200]
