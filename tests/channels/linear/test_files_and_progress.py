"""Uploads in Linear's Markdown, and the activities of a long turn."""

import asyncio

import pytest

from checkback import Agent
from checkback_channels.linear.files import files_in
from tests.support.fake_linear import Fault
from tests.support.files import png
from tests.support.process import eventually


@pytest.mark.parametrize("credentials", ["app_settings", "key_settings"])
async def test_a_comments_files_reach_the_agent(linear, run_bot, issue, agents, credentials):
    bed = await run_bot(getattr(linear, credentials))
    log, shot = linear.upload("my\\_app.log", b"ERROR disk full"), linear.upload("a.png", png())
    await bed.ask(issue, f"why?\n\n{log}\n\n{shot}")
    text, picture = agents.turns[0].inputs[0].files
    assert (text.name, text.text, picture.media) == ("my_app.log", "ERROR disk full", png())


async def test_a_delegation_brings_the_descriptions_files(linear, bed, agents):
    issue = linear.issue(description=linear.upload("app.log", b"ERROR disk full"))
    await bed.deliver(linear.created_event(linear.delegate(issue)))
    await bed.settle()
    assert agents.turns[0].inputs[0].files[0].text == "ERROR disk full"


async def test_the_issues_own_files_can_be_read_from_any_thread_of_it(linear, bed, agents):
    await bed.ask(linear.issue(description=linear.upload("app.log", b"ERROR disk full")), "why?")
    [turn] = agents.turns
    assert "app.log: read_attachment opens it" in turn.briefing and "upload" not in linear.calls
    assert "disk full" in (await turn.call("read_attachment", {"file": "app.log"})).result


@pytest.mark.parametrize(
    ("content", "fault", "why"),
    [
        (b"x" * 10_000_001, None, "over 10 MB"),
        (b"a", Fault.bad_gateway(), "just now"),
        (b"a", Fault(302, headers={"Location": "/graphql"}), "no longer has it"),
    ],
    ids=["large", "down", "redirect"],
)
async def test_what_cannot_be_fetched_is_named(linear, bed, issue, content, fault, why):
    linear.fail("upload", fault)
    [answer] = linear.posts_under(await bed.ask(issue, linear.upload("app.log", content)))
    assert "I could not read `app.log`" in answer and why in answer


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/a/b",
        "https://uploads.linear.app.example.com/a",
        "https://uploads.linear.app@example.com/a",
        "https://uploads.linear.app/../graphql",
        "https://uploads.linear.app/%2e%2e/graphql",
    ],
)
def test_no_other_link_is_a_file(url):
    assert files_in(f"[a.log]({url})") == []


@pytest.mark.parametrize("event", ["session", "comment"])
async def test_a_long_turn_names_its_tool_and_ends_on_the_response(linear, run_bot, issue, event):
    let_go = asyncio.Event()

    async def read_logs(secret: str) -> str:
        await let_go.wait()
        return "fine"

    async def run(turn):
        await turn.call("read_logs", {"secret": "hunter2"})
        return "Done."

    def contents():
        return [activity["content"] for activity in linear.activities.values()]

    bed = await run_bot(own=[Agent(run=run, tools=[read_logs])], progress_after_seconds=0.01)
    root = linear.comment(issue, "@checkback why?")
    session = linear.session(root)
    await bed.deliver(
        linear.created_event(session) if event == "session" else linear.comment_event(root)
    )
    await bed.worker.run_once()
    running = {"type": "action", "action": "Running", "parameter": "read_logs"}
    await linear.wait_until(lambda: running in contents())
    let_go.set()
    await bed.settle()
    assert contents()[-1] == {"type": "response", "body": "Done."}
    assert session["status"] == "complete" and "hunter2" not in str(contents())


async def test_a_stopped_turn_shows_nothing_after_the_stop(linear, run_bot, issue):
    let_go, went_on = asyncio.Event(), asyncio.Event()

    async def first() -> str:
        await let_go.wait()
        return "fine"

    async def run(turn):
        await turn.call("first", {})
        await went_on.wait()
        return "Done."

    bed = await run_bot(own=[Agent(run=run, tools=[first])], progress_after_seconds=0.01)
    session = linear.session(linear.comment(issue, "@checkback why?"))
    await bed.deliver(linear.created_event(session))
    await bed.worker.run_once()
    await linear.wait_until(lambda: "action" in linear.activity_types(session))
    before = linear.activity_types(session)
    await bed.deliver(linear.prompted_event(session, signal="stop"))
    let_go.set()
    await eventually(lambda: not any("Progress._show" in str(t) for t in asyncio.all_tasks()))
    went_on.set()
    await bed.settle()
    assert linear.activity_types(session) == [*before, "response"]
