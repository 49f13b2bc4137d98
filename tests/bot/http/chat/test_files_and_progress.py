"""Attaching files in the chat page, and the line that says what a long turn is doing."""

import asyncio

from playwright.async_api import expect

from checkback import Agent
from tests.bot.http.chat.pages import box, press, say, sign_in


def file(name, content=b"hello"):
    return {"name": name, "mimeType": "text/plain", "buffer": content}


async def reads(turn):
    return "I read: " + ", ".join(file.text for line in turn.inputs for file in line.files)


async def chat(browser, site):
    page = await browser.new_page()
    await sign_in(page, site, "ada")
    return page


async def test_files_are_chosen_removed_sent_without_words_and_downloaded(browser, start, tmp_path):
    page = await chat(browser, await start(agents=[Agent(run=reads)]))
    async with page.expect_file_chooser() as chooser:
        await press(page, "Attach files")
    await (await chooser.value).set_files([file("<b>a.log", b"one"), file("b.log", b"two")])
    await press(page, "Remove b.log")
    await press(page, "Send")
    await expect(page.locator(".message.agent .body")).to_have_text("I read: one")
    await expect(page.locator("#chosen")).to_be_hidden()
    await expect(page.locator("#title")).to_have_text("<b>a.log")
    async with page.expect_download() as download:
        await page.locator("#messages").get_by_role("link", name="<b>a.log").click()
    await (await download.value).save_as(tmp_path / "saved")
    assert (tmp_path / "saved").read_bytes() == b"one"


async def test_what_is_past_a_limit_is_refused_before_any_upload(browser, site, tmp_path):
    page = await chat(browser, site)
    chosen = [tmp_path / f"{name}.log" for name in ("big", *range(6))]
    for path in chosen:
        path.write_bytes(b"x" * 10_000_001 if path.stem == "big" else b"hello")
    await page.locator("#picker").set_input_files(chosen)
    await expect(page.locator("#problem")).to_have_text(
        "big.log is over 10 MB. 5.log is left out: a message can have 5 files."
    )
    await expect(page.locator("#chosen li")).to_have_count(5)


async def test_a_failed_upload_loses_neither_the_words_nor_the_file(browser, start):
    page = await chat(browser, await start(agents=[Agent(run=reads)]))
    await page.route("**/files?*", lambda route: route.abort(), times=1)
    await page.locator("#picker").set_input_files([file("a.log")])
    await say(page, "Why?")
    await expect(page.locator("#problem")).to_contain_text("cannot be reached")
    await expect(box(page)).to_have_value("Why?")
    await expect(page.locator("#chosen")).to_contain_text("a.log")
    await press(page, "Send")
    await expect(page.locator(".message.agent .body")).to_have_text("I read: hello")


async def test_a_long_turn_names_its_tool_on_another_replica_and_then_no_more(browser, start):
    let_go = asyncio.Event()

    async def read_logs() -> str:
        await let_go.wait()
        return "fine"

    async def run(turn):
        await turn.call("read_logs", {})
        return "Done."

    options = {"agents": [Agent(run=run, tools=[read_logs])], "progress_after_seconds": 0.01}
    await start(**options)
    page = await chat(browser, await start(**options))
    await say(page, "Why?")
    await expect(page.locator("#working")).to_have_text("Running read_logs")
    let_go.set()
    await expect(page.locator(".message.agent .body")).to_have_text("Done.")
    await expect(page.locator("#working")).to_be_hidden()
    await expect(page.locator("#doing")).to_have_text("Working")
