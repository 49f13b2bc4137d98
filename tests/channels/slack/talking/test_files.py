"""Files from Slack, with the real bot behind the channel."""

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from yarl import URL

from checkback_channels.slack.client.files import _is_file_host
from tests.channels.slack.support import texts
from tests.support.fake_slack.workspace import SAM


@pytest.fixture
def attach(slack, bed, turns):
    async def attach(file):
        """What the agent got of it, and the answer."""
        root = await slack.mention("why?", files=[file])
        await bed.settle()
        return turns[-1].inputs[0].files[0], texts(slack, root)[0]

    return attach


async def test_an_attached_log_reaches_the_agent(slack, attach):
    file, answer = await attach(slack.upload("app.log", b"ERROR disk full"))
    assert (file.name, file.text) == ("app.log", "ERROR disk full") and "could not" not in answer


async def test_a_stub_in_a_shared_channel_is_looked_up(slack, attach):
    stub = {"id": slack.upload("app.log", b"hello")["id"], "file_access": "check_file_info"}
    assert (await attach(stub))[0].text == "hello"


async def test_a_file_earlier_in_the_thread_is_fetched_only_when_asked_for(slack, bed, turns):
    root = slack.write("Look", SAM, files=[slack.upload("app.log", b"ERROR disk full")])
    await slack.mention("why?", thread_ts=root["ts"])
    await bed.settle()
    [file] = turns[0].history[0].files
    assert slack.downloads == []
    assert "disk full" in (await turns[0].call("read_attachment", {"file": file.id})).result


@pytest.mark.parametrize("known", [True, False])
async def test_a_missing_scope_is_named_and_no_sign_in_page_is_read(slack, bed, attach, known):
    if known:
        slack.scopes.remove("files:read")
    slack.serves_files = False
    file, answer = await attach(slack.upload("app.log", b"a"))
    assert file.text == "" and "could not read `app.log`" in answer and "files:read" in answer
    assert bed.bot.runtime.alerts.problems == {}


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"size": 900_000_000}, "over 10 MB"),
        ({"mimetype": "video/mp4"}, "I read only text"),
        ({"is_external": True}, "outside Slack"),
        ({"mode": "hidden_by_limit", "url_private": None}, "no longer has it"),
    ],
)
async def test_what_is_known_to_be_unreadable_is_not_downloaded(slack, attach, fields, why):
    _, answer = await attach({**slack.upload("it", b"a"), **fields})
    assert why in answer and slack.downloads == []


async def test_a_size_that_was_announced_wrongly_is_found_out(slack, attach):
    _, answer = await attach(slack.upload("big.log", b"x" * 10_000_001, size=5))
    assert "over 10 MB" in answer


async def test_the_token_goes_to_no_other_host_and_follows_no_redirect(slack, attach):
    asked = []

    async def elsewhere(request):
        asked.append(request.path)
        return web.Response(text="hello")

    app = web.Application()
    app.router.add_get("/{name}", elsewhere)
    async with TestServer(app) as other:
        url = str(other.make_url("/file"))
        _, foreign = await attach(slack.upload("a.log", b"a", url_private=url))
        _, redirected = await attach(slack.upload("b.log", b"b", redirect_to=url))
    assert asked == [] and "outside Slack" in foreign and "Slack refused it" in redirected


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://files.slack.com/files-pri/T1-F1/a.log", True),
        ("http://files.slack.com/a", False),
        ("https://files.slack.com.example.com/a", False),
        ("https://files.slack.com@example.com/a", False),
        ("https://files.slack.com:8443/a", False),
        ("https://slack.com/api/auth.test", False),
    ],
)
def test_the_real_file_host_is_one_origin(url, allowed):
    assert _is_file_host(URL(url), URL("https://slack.com/api/")) is allowed


async def test_a_forwarded_messages_file_is_read(slack, bed, turns):
    files = [slack.upload("app.log", b"ERROR disk full")]
    forwarded = {"is_msg_unfurl": True, "author_name": "Sam", "text": "Look", "files": files}
    await slack.mention("why?", attachments=[forwarded])
    await bed.settle()
    [line] = turns[0].inputs
    assert [file.text for file in line.files] == ["ERROR disk full"]


async def test_a_later_turn_is_not_offered_a_file_of_the_wrong_type(slack, bed, turns):
    root = slack.write("Look", SAM, files=[slack.upload("dump.zip", b"PK", "application/zip")])
    await slack.mention("why?", thread_ts=root["ts"])
    await bed.settle()
    assert "I read only text" in turns[0].history[0].files[0].unreadable
    assert "read_attachment" not in turns[0].tools
