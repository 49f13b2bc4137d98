import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from checkback import Bot, Settings, SettingsError
from tests.bot.app_threads.hosts import ADA, ADMIN_TOKEN, SECRET, THREAD
from tests.bot.http.site import Site, Visitor, signed
from tests.bot.http.test_every_route import OPEN, Walk

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
JSON = {"Accept": "application/json, text/event-stream"}


class Served:
    def __init__(self, bed, url, exits):
        self.bed, self.url, self._exits = bed, url, exits
        self.admin = self.visitor(ADMIN_TOKEN)

    def visitor(self, token=None):
        visitor = Visitor(self.url, token)
        self._exits.push_async_callback(visitor.http.close)
        return visitor

    async def token(self, thread=THREAD, **body):
        return (await self.admin.api("POST", f"/api/threads/{thread}/token", body))["token"]

    async def status(self, token):
        return (await self.visitor(token).ask("POST", "/mcp", json=LIST, headers=JSON)).status

    @asynccontextmanager
    async def client(self, token, **options):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}) as http,
            Client(streamable_http_client(f"{self.url}/mcp", http_client=http), **options) as mcp,
        ):
            yield mcp


@pytest.fixture
async def serve(start):
    async with AsyncExitStack() as exits:

        async def serve(**options):
            bed = await start(**options)
            return Served(bed, await exits.enter_async_context(bed.bot.serving(port=0)), exits)

        yield serve


@pytest.fixture
async def site(serve):
    return await serve()


async def called(client, name, **arguments):
    result = await client.call_tool(name, arguments)
    assert not result.is_error, result.content
    return json.loads(result.content[0].text)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_sdks_client_schedules_lists_and_cancels(site, mode):
    token = await site.token(agent="support", person=ADA, timezone="Asia/Tokyo")
    await site.bed.set("Not theirs.", delay_minutes=60, thread="app:other")
    async with site.client(token, mode=mode) as client:
        offered = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        in_python = await site.bed.bot.tools_for(THREAD)
        assert offered.pop("list_follow_ups")["properties"] == {}
        assert offered == {tool.name: tool.parameters for tool in in_python}
        told = await called(client, "schedule_follow_up", instruction="Ask.", delay_minutes=2)
        await called(client, "watch", instruction="Tell.", event="deploy", key="deploy")
        listed = await called(client, "list_follow_ups")
        assert [item["instruction"] for item in listed["follow_ups"]] == ["Ask.", "Tell."]
        assert listed["now"].endswith("21:00 Asia/Tokyo")
        await called(client, "cancel_follow_up", id="deploy")
        wrong = await client.call_tool("schedule_follow_up", {"instruction": "A", "cron": 5})
        assert wrong.is_error and "Bad cron" in wrong.content[0].text
        assert (await client.call_tool("refund", {"order": "7"})).is_error
    stored = await site.bed.bot.follow_ups.get(told["id"])
    assert (stored.thread, stored.agent, stored.person) == (THREAD, "support", ADA)
    await site.bed.advance(minutes=30)
    assert site.bed.heard == ["Ask."]


async def test_a_full_threads_list_is_whole(site):
    for _ in range(10):
        await site.bed.set("x" * 2000, delay_minutes=5)
    async with site.client(await site.token()) as client:
        assert len((await called(client, "list_follow_ups"))["follow_ups"]) == 10


async def test_with_the_switch_off_it_only_lists(site):
    await site.bed.bot.policy.update({"enabled": False})
    async with site.client(await site.token()) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["list_follow_ups"]
        refused = await client.call_tool("watch", {"instruction": "Tell.", "event": "deploy"})
        assert refused.is_error and "switched off" in refused.content[0].text


async def test_a_token_ends_by_time_by_forgetting_and_by_an_admin(serve, database_url):
    site = await serve(database_url=database_url)
    short, usual = await site.token(minutes=5), await site.token()
    adas, revoked = await site.token("app:new", person=ADA), await site.token("app:leaked")

    async def working():
        return [await site.status(token) == 200 for token in (short, usual, adas, revoked)]

    assert await working() == [True] * 4
    await site.bed.advance(minutes=5)
    assert await working() == [False, True, True, True]
    assert (await site.admin.api("DELETE", f"/api/people/{ADA}"))["counts"]["sign_ins"] == 1
    assert await site.admin.api("DELETE", "/api/threads/app:leaked/token") == {"revoked": 1}
    assert await working() == [False, True, False, False]
    await site.bed.advance(days=30)
    assert await site.status(usual) == 401


@pytest.mark.parametrize("dev", [False, True])
async def test_nothing_but_a_threads_token_opens_mcp(sqlite_url, dev):
    site = Site(dev=dev, database_url=sqlite_url)
    async with site:
        signed_in = await site.person("grace", admin=True) if not dev else site.admin
        tokens = [None, "", "wrong", site.runtime.settings.admin_token.get_secret_value()]
        for visitor in (signed_in, *map(site.visitor, [*tokens, signed(admin=True)])):
            answer = await visitor.ask("POST", "/mcp", json=LIST, headers=JSON)
            assert (answer.status, answer.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert (await site.admin.ask("GET", "/mcp")).status == 405


async def test_under_dev_too_a_token_mints_nothing_and_is_no_person(sqlite_url, receiver):
    settings = {"callback": {"url": receiver.url, "secret": SECRET}}
    async with Site(dev=True, database_url=sqlite_url, **settings) as site:
        holder = site.visitor(
            (await site.admin.api("POST", f"/api/threads/{THREAD}/token"))["token"]
        )
        assert (await holder.ask("POST", "/mcp", json=LIST, headers=JSON)).status == 200
        for path, body in (("token", {}), ("messages", {"text": "hi"})):
            assert (
                await holder.ask("POST", f"/api/threads/{THREAD}/{path}", json=body)
            ).status == 401


async def test_a_token_opens_no_other_route(sqlite_url, receiver):
    callback = {"url": receiver.url, "secret": SECRET}
    async with Site(database_url=sqlite_url, callback=callback) as site:
        await site.bot.policy.update({"allowed_destinations": ["app"]})
        added = await site.bot.follow_ups.add("Ask.", thread=THREAD, delay_minutes=60)
        minted = await site.admin.api("POST", f"/api/threads/{THREAD}/token", {"person": ADA})
        walk = Walk(site, THREAD, added.follow_up)
        assert await walk.admitted(site.visitor(minted["token"])) == OPEN | {"POST /mcp"}
        person = await site.person("ada")
        for path, body, status in (("token", {}, 403), ("messages", {"text": "hi"}, 404)):
            answer = await person.ask("POST", f"/api/threads/{THREAD}/{path}", json=body)
            assert answer.status == status
        assert (await site.runtime.store.thread(THREAD)).person_wrote_at is None


@pytest.mark.parametrize(
    ("thread", "body", "words"),
    [
        ("web:test", {}, "no thread of another program"),
        ("slack:C1:1.2", {}, "no thread of another program"),
        (THREAD, {"agent": "nobody"}, "There is no agent"),
        (THREAD, {"person": "ada"}, "app:ada"),
        (THREAD, {"timezone": "Mars"}, "timezone"),
        (THREAD, {"minutes": 0}, "minutes"),
        (THREAD, {"minutes": 10**9}, "minutes"),
        (THREAD, {"callback": "http://127.0.0.1/"}, "callback"),
    ],
)
async def test_a_wrong_request_for_a_token(site, thread, body, words):
    answer = await site.admin.ask("POST", f"/api/threads/{thread}/token", json=body)
    assert (answer.status, words in (await answer.json())["error"]["message"]) == (400, True)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"{", 400),
        (b"[]", 400),
        (b"\xff", 400),
        (b"[" * 99_999, 400),
        (b" " * 1_000_001, 413),
    ],
    ids=["empty", "cut", "list", "binary", "deep", "large"],
)
async def test_a_bad_body_gets_a_4xx_and_leaves_no_task(site, body, status):
    visitor, headers = site.visitor(await site.token()), JSON | {"Content-Type": "application/json"}
    await visitor.ask("POST", "/mcp", json=LIST, headers=JSON)
    before = len(asyncio.all_tasks())
    assert (await visitor.ask("POST", "/mcp", data=body, headers=headers)).status == status
    assert len(asyncio.all_tasks()) <= before + 1  # a new connection's


async def test_an_admin_says_that_a_person_wrote_and_a_token_does_not(serve):
    site = await serve(policy={"max_turns_per_thread": 1})
    path, asked = f"/api/threads/{THREAD}/messages", {"instruction": "Ask.", "delay_minutes": 1}
    once = {"headers": {"Idempotency-Key": "m1"}}
    assert list(await site.admin.api("POST", path, {"text": ""}, **once)) == ["id"]
    async with site.client(await site.token(person=ADA)) as client:
        await called(client, "schedule_follow_up", **asked)
        await site.bed.advance(minutes=1)
        await site.token(person=ADA)
        await site.admin.api("POST", path, {"text": ""}, **once)
        assert (await client.call_tool("schedule_follow_up", asked)).is_error
        await site.admin.api("POST", path, {"text": "Any news?", "person": ADA})
        told = await called(client, "schedule_follow_up", **asked)
        assert (await client.call_tool("schedule_follow_up", asked | {"urgent": True})).is_error
    assert (await site.admin.ask("POST", path, json={"text": "stop all"})).status == 400
    command, twice = {"text": "cancel", "person": ADA}, {"headers": {"Idempotency-Key": "m2"}}
    first, second = [await site.admin.api("POST", path, command, **twice) for _ in range(2)]
    assert first["answer"].startswith(f"Cancelled `{told['id']}`")
    assert second["answer"].startswith("That was done already.")


async def test_the_list_names_a_wake_that_waits(site):
    site.bed.meanwhile = lambda _: 1 / 0
    await site.bed.bot.notify(THREAD, "Bad.")
    await site.bed.settle()
    async with site.client(await site.token()) as client:
        [waiting] = (await called(client, "list_follow_ups"))["undelivered_wakes"]
    assert waiting["id"] == site.bed.wakes[0].id


async def test_the_command_line_without_the_hosts_code(start, processes, tmp_path):
    url = f"sqlite:///{tmp_path}/host.db"
    told = await (await start(database_url=url)).set(delay_minutes=5)
    environment = {"CHECKBACK_DATABASE_URL": url, "CHECKBACK_ADMIN_TOKEN": ADMIN_TOKEN}
    commands = ["follow-ups", "list"], ["follow-ups", "show", told["id"]], ["doctor"]
    listed, shown, doctor = await asyncio.gather(
        *(processes.run(*c, **environment) for c in commands)
    )
    assert THREAD in listed[1] and "spend is not seen" in shown[1]
    assert (doctor[0], "Pass --app if your code has an on_due" in doctor[1]) == (0, True)


async def test_the_console_shows_the_thread_and_that_its_spend_is_not_seen(site):
    told = await site.bed.set("Ask about <the refund>.", every_minutes=5)
    await site.bed.advance(minutes=5)

    async def page(path):
        return await (await site.admin.ask("GET", f"/admin{path}")).text()

    story = await page(f"/follow-ups/{told['id']}")
    for shown in (story, await page("/follow-ups?channel=app")):
        assert THREAD in shown and "Ask about &lt;the refund&gt;." in shown
    assert "Delivered" in story and "$0" not in story
    for shown in (story, await page(""), await page("/spend")):
        assert "its model spend is not seen" in shown
    await site.admin.ask("POST", f"/admin/follow-ups/{told['id']}/cancel")
    await site.bed.advance(minutes=30)
    assert (len(site.bed.wakes), (await site.bed.state(told))[0]) == (1, "cancelled")


async def test_serving_runs_a_bot_that_has_not_started_and_frees_a_taken_port(tmp_path):
    settings = Settings(database_url=f"sqlite:///{tmp_path}/a.db")
    bot, second = Bot(settings=settings), Bot(settings=settings)
    async with bot.serving(port=0) as url, httpx2.AsyncClient(base_url=url) as http:
        assert (await http.get("/readyz")).status_code == 200
        assert (await http.get("/api/follow-ups")).status_code == 401
        with pytest.raises(SettingsError, match="in use"):
            async with second.serving(port=int(url.rpartition(":")[2])):
                pass
    for stopped in (bot, second):
        with pytest.raises(RuntimeError, match="has not started"):
            _ = stopped.runtime
