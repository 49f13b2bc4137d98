"""What open pages cost, and that they still learn of every change."""

import asyncio
import time
from contextlib import AsyncExitStack
from datetime import timedelta

import pytest
from playwright.async_api import expect

from checkback.http import streams
from checkback.http.chat.view import ChatView
from checkback.http.streams.lookout import LOOKOUT
from checkback_scheduler import WebMessage
from tests.bot.http.chat.pages import sign_in
from tests.bot.http.site import next_event, signed
from tests.support.process import eventually

HIDE = """Object.defineProperty(document, "hidden", { value: %s, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"))"""


@pytest.fixture
async def follow():
    async with AsyncExitStack() as stack:

        async def open_page(visitor, thread=""):
            response = await visitor.open("GET", "/chat/live", params={"thread": thread})
            stream = await stack.enter_async_context(response)
            await state_where(stream, lambda _: True)
            return stream

        yield open_page


async def state_where(stream, holds):
    async with asyncio.timeout(30):
        while True:
            event = await next_event(stream)
            if event.get("event") == "state" and holds(event["data"]):
                return event["data"]


async def post(site, thread, id="news"):
    now = site.runtime.clock.now()
    await site.runtime.store.feed.add(WebMessage(thread, id, "agent", "News.", False, now))


def readers(site):
    return site.server.app[LOOKOUT]._readers


async def test_a_post_makes_only_its_own_page_read_and_the_owners_others_count_it(
    start, database_url, follow, monkeypatch
):
    site = await start(database_url=database_url)
    ada, bob = await site.person("ada"), await site.person("bob")
    busy, quiet, his = await ada.new_thread(), await ada.new_thread(), await bob.new_thread()
    pages = [await follow(*each) for each in [(ada, busy), (ada, quiet), (bob, his)]]
    read, reading = set(), ChatView._read_state
    monkeypatch.setattr(ChatView, "_read_state", lambda v: read.add(v._thread.id) or reading(v))
    await post(site, busy)
    for page in pages[:2]:
        state = await state_where(page, lambda state: state["unread"] == {busy: 1})
    assert quiet in state["parts"]["threads"] and read == {busy}


async def test_without_signals_a_page_learns_of_another_processs_changes(start, follow):
    site, other = await start(), await start()
    ada = await site.person("ada")
    thread = await ada.new_thread()
    page = await follow(ada, thread)
    await other.bot.policy.update({"enabled": True})
    await state_where(page, lambda state: not state["parts"]["banner"])
    await other.bot.follow_ups.add("Look.", thread=thread, delay_minutes=60)
    await state_where(page, lambda state: state["pending"] == 1)
    await ada.say(await ada.new_thread(), "timezone Asia/Tokyo")
    await state_where(page, lambda state: state["zone"] == "Asia/Tokyo")
    await other.runtime.store.access_tokens.revoke("web:ada")
    await page.text()
    await eventually(lambda: not readers(site))


async def test_an_undo_button_goes_when_its_time_is_up(site, follow, monkeypatch):
    ada = await site.person("ada")
    thread = await ada.new_thread()
    id = (await site.bot.follow_ups.add("Look.", thread=thread, delay_minutes=60)).follow_up.id
    page = await follow(ada, thread)
    await ada.api("DELETE", f"/api/follow-ups/{id}")
    await state_where(page, lambda state: "Undo" in state["parts"]["follow-ups"])
    await eventually(lambda: all(reader.stale_at and not reader.stale for reader in readers(site)))
    later = site.runtime.clock.now() + timedelta(minutes=3)
    monkeypatch.setattr(site.runtime.clock, "now", lambda: later)
    await state_where(page, lambda state: "Undo" not in state["parts"]["follow-ups"])


async def test_a_stream_ends_with_its_jwt_and_one_that_was_left_is_dropped(site, follow):
    leaving = await follow(site.admin)
    expiring = await follow(site.visitor(signed(exp=int(time.time()) - 6)))  # 10 s are allowed
    leaving.close()
    await expiring.text()
    await eventually(lambda: not readers(site))


async def test_an_idle_page_is_told_that_the_server_is_alive(site, follow, monkeypatch):
    monkeypatch.setattr(streams, "_HEARTBEAT_SECONDS", 0.01)
    assert (await next_event(await follow(site.admin)))["event"] == "alive"


async def test_hidden_tabs_share_one_stream_and_all_count_what_is_unread(site, browser):
    thread = await (await site.person("ada")).new_thread()
    first = await browser.new_page()
    tabs = [first, await first.context.new_page(), await first.context.new_page()]
    await sign_in(tabs[0], site, "ada")
    for tab in tabs:
        await tab.goto(f"{site.url}/#{thread}")
        await expect(tab.locator("#threads [aria-current]")).to_be_attached()
        await tab.evaluate(HIDE % "true")
    await eventually(lambda: len(readers(site)) == 1)
    for count in (1, 2):
        await post(site, thread, f"news {count}")
        for tab in tabs:
            await expect(tab).to_have_title(f"({count}) Chat · Checkback")
        await tabs.pop(0).close()  # the next takes its place
    await tabs[0].evaluate(HIDE % "false")
    await expect(tabs[0].locator(".message")).to_have_count(2)
    await expect(tabs[0]).to_have_title("Chat · Checkback")
