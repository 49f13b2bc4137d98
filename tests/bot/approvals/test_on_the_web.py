"""The API, the console and the chat's buttons."""

import pytest
from playwright.async_api import expect

from checkback import Agent
from checkback.testing import Call, ScriptedModel
from checkback_channels.values import Profile, Unavailable
from tests.bot.http.chat.pages import PHONE, opened, sign_in
from tests.bot.http.console.desk import ADA, PRIVATE, PUBLIC, Desk
from tests.bot.http.site import NOTIFY_TOKEN, Site
from tests.support.process import eventually

ODD = "<img src=x> **api** " + "x" * 300


async def roll_back_as_told(turn):
    if turn.human_initiated:
        await turn.call("roll_back", {"service": turn.text})
    return turn.inputs[-1].data or "Noted."


@pytest.fixture
async def site(ops, database_url):
    agent = Agent(run=roll_back_as_told, tools=ops.agent.tools)
    async with Site(agents=[agent], database_url=database_url) as site:
        yield site


async def asked_by_ada(site, text="api"):
    ada = await site.person("ada")
    thread = await ada.new_thread()
    await ada.say(thread, text)
    await ada.messages(thread, at_least=3)
    [asked] = (await ada.api("GET", f"/api/approvals?thread={thread}&status=pending"))["items"]
    return ada, thread, asked


async def test_the_api(site, ops):
    ada, thread, asked = await asked_by_ada(site)
    path, yes = f"/api/approvals/{asked['id']}", {"decision": "approve"}
    bob = await site.person("bob")
    assert (await bob.api("GET", "/api/approvals"))["items"] == []
    for visitor, status in [(bob, 404), (site.visitor(NOTIFY_TOKEN), 403), (site.visitor(), 401)]:
        assert (await visitor.ask("POST", path, json=yes)).status == status
    assert (await ada.ask("POST", path, json={"decision": "maybe"})).status == 400

    await site.bot.policy.update({"approvers": {"web": ["web:bob"]}})
    for visitor in (ada, site.admin):
        refusal = await visitor.ask("POST", path, json=yes)
        assert refusal.status == 403 and "web:bob" in await refusal.text()
    assert (await bob.api("POST", path, yes))["decided_by"] == "web:bob"
    assert (await bob.ask("POST", path, json={"decision": "deny"})).status == 409
    assert (await ada.messages(thread, at_least=5))[-1]["text"] == "api is back on v1"

    await ada.say(thread, "db")
    await ada.messages(thread, at_least=8)
    first = await site.admin.api("GET", "/api/approvals?limit=1")
    second = await site.admin.api("GET", f"/api/approvals?limit=1&cursor={first['next']}")
    assert [page["items"][0]["status"] for page in (first, second)] == ["done", "pending"]
    assert (first["items"][0]["result"], second["next"]) == ("api is back on v1", None)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_the_chats_buttons(site, ops, browser):
    ada, thread, _ = await asked_by_ada(site, ODD)
    page = await opened(browser, site, thread, **PHONE)
    card = page.locator(".request")
    await expect(card.locator("pre")).to_contain_text(f'service: "{ODD}"')
    assert await card.locator("pre").evaluate("e => e.scrollWidth <= e.clientWidth")
    await card.get_by_role("button", name="Approve").dblclick()
    await expect(page.locator("#messages")).to_contain_text("is back on v1")
    await expect(card).to_have_count(0)

    await site.bot.policy.update({"approvers": {"web": ["web:bob"]}})
    await ada.say(thread, "db")
    await card.get_by_role("button", name="Deny").click()
    await expect(page.locator("#problem")).to_contain_text("Only web:bob")
    bobs = await browser.new_page()
    await sign_in(bobs, site, "bob")
    await bobs.get_by_role("button", name="Deny").click()
    await eventually(lambda: site.runtime.store.approvals(status="denied"))
    assert ops.ran == [ODD]


@pytest.fixture
async def desk(ops):
    async with Desk([Agent(run=roll_back_as_told, tools=ops.agent.tools)]) as desk:
        yield desk


async def test_the_console_shows_a_private_call_before_it_can_be_approved(desk, ops):
    await desk.ask("diary", thread=PRIVATE)
    listed = await desk.open("/admin/approvals")
    page = await desk.open(listed.link("/approvals/a"))
    assert "Nothing waits" not in listed.text and "decision" not in page.html
    assert "diary" not in listed.html + page.html + (await desk.open("/admin/log")).html
    page = await desk.submit(page, "/reveal")
    [asked] = await desk.bed.approvals()
    assert 'service: "diary"' in page.text
    assert "Approved." in (await desk.submit(page, asked.id, decision="approve")).text
    assert (await desk.submit(page, asked.id, decision="deny")).status == 409
    await desk.bed.settle()
    assert ops.ran == ["diary"] and "revealed" in (await desk.open("/admin/log")).text


async def test_the_log_says_who_asked_who_decided_what_ran_and_its_result(desk):
    await desk.ask("api", thread=PUBLIC)
    await desk.bed.approve(person="team:bob", admin=True)
    log = (await desk.open("/admin/log")).text
    for words in (f"{ADA} asked for", "team:bob approved", 'service: "api"', "api is back on v1"):
        assert words in log


async def test_so_does_a_follow_ups_story(ops):
    asking = Call(
        "request_approval", tool="roll_back", arguments='{"service":"api"}', follow_up="n"
    )
    setting = Call("schedule_follow_up", instruction="Look.", delay_minutes=5, key="n")
    script = ScriptedModel(setting, asking, "Asked.", Call("roll_back", service="api"), "Done.")
    async with Desk([Agent(model=script, tools=ops.agent.tools)]) as desk:
        item = await desk.ask("Tonight.")
        await desk.bed.approve(person=ADA)
        await desk.bed.advance(minutes=5)
        story = (await desk.story(item)).text
    assert "Approval was asked for in advance" in story and "approved by ada" in story
    assert "Its result: api is back on v1" in story


async def test_an_approver_who_never_wrote_is_shown_by_the_platforms_name(desk):
    known = {"team:u7": Profile("Sam Lee")}

    async def profile(person):
        if not known:
            raise Unavailable("away")
        return known.get(person, Profile())

    desk.team.profile = profile
    await desk.bot.policy.update({"approvers": {"team:*": ["team:u7", "team:u8"]}})
    await desk.ask("api", thread=PUBLIC)
    [asked] = await desk.bed.approvals()
    path = f"/admin/approvals/{asked.id}"
    assert "Only Sam Lee or team:u8 can decide" in (await desk.open(path)).text

    await desk.bed.approve(person="team:u7")
    for page in (path, "/admin/approvals"):
        assert "approved by Sam Lee" in (await desk.open(page)).text
    assert "Sam Lee team:u7 approved" in (await desk.open("/admin/log")).text

    known.clear()
    assert "approved by team:u7" in (await desk.open(path)).text

    known["team:u7"] = Profile("Sam Lee")
    await desk.bot.forget("team:u7")
    for page in (path, "/admin/approvals", "/admin/log"):
        assert "Sam Lee" not in (await desk.open(page)).text


async def test_approvers_are_edited_in_the_policy_form(desk):
    form = await desk.open("/admin/policy")
    assert (await desk.submit(form, "/policy", approvers="team:ada")).status == 400
    saved = await desk.submit(form, "/policy", approvers="team:* = team:ada,team:bob\r\n\r\n")
    assert desk.bot.policy.current.approvers == {"team:*": ["team:ada", "team:bob"]}
    assert "team:* = team:ada, team:bob" in saved.text
