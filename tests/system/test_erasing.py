"""Marked text is planted by every way in. After forgetting or pruning, no column has it."""

import asyncio
import re
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa
from aiohttp.test_utils import TestClient, TestServer

from checkback import Agent, Bot, Check, Settings
from checkback.channels import Refused, RetryLater
from checkback.http.app import make_app
from checkback.http.auth import credentials
from checkback.testing import Testbed
from checkback_channels.linear.channel import LinearChannel
from checkback_channels.slack.client import limits
from checkback_channels.web import WebChannel
from checkback_scheduler import upkeep
from tests.bot.http.console.agents import USED
from tests.bot.http.site import ADMIN_TOKEN, SECRET, signed
from tests.channels.slack.support import channel_for, thread_of
from tests.support.fake_slack import FakeSlack
from tests.support.fake_slack.workspace import DANA, SAM
from tests.support.process import eventually

MARK, ZONE = "zqx", "Pacific/Chatham"
MARKED = re.compile(f"{MARK}|{ZONE}", re.IGNORECASE)


async def marked_columns(store):
    """The database itself says which tables and columns it has."""

    def search(connection):
        return {
            f"{table.removeprefix('checkback_')}.{column}"
            for table in sa.inspect(connection).get_table_names()
            for row in connection.exec_driver_sql(f"SELECT * FROM {table}").mappings()
            for column, value in row.items()
            if MARKED.search(str(value))
        }

    async with store.database.read() as connection:
        return await connection.run_sync(search)


class Web(WebChannel):
    """The real web channel. Sends are answered from `answers` while it has any."""

    posts = ()

    def __init__(self):
        self.answers = []

    async def send(self, post):
        return self.answers.pop(0) if self.answers else await super().send(post)


class World:
    """A bot on Slack, Linear and the web, whose agent quotes all that it is given."""

    def __init__(self, slack, linear):
        self.slack, self.linear, self.turns = slack, linear, []
        self.thinking, self.go_on = asyncio.Event(), asyncio.Event()
        slack.add_user(DANA, f"Dana {MARK}", tz=ZONE)
        self.lin = linear.user(f"lin{MARK}", timezone=ZONE)
        self.people = [f"slack:{DANA}", f"linear:{self.lin['id']}", "web:ada"]

    async def start(self, exits, database_url):
        settings = Settings(
            admin_token=ADMIN_TOKEN,
            secret=SECRET,
            events=[{"name": "shipped", "description": "It shipped.", "destinations": ["web"]}],
        )
        bot = Bot(
            [Agent(run=self._agent)],
            channels=[channel_for(self.slack), LinearChannel(**self.linear.app_settings)],
            checks=[Check("build", "A build.", lambda argument: f"{argument} is running")],
            settings=settings,
        )
        policy = {"allowed_destinations": ["web", "slack:*", "slack:dm", "linear:*"]}
        now = datetime.now(UTC) + timedelta(minutes=5)  # the fakes date messages in real time
        self.bed = Testbed(
            bot, keep_channels=True, policy=policy, database_url=database_url, start=now
        )
        self.bed.channel = self.web = Web()
        await exits.enter_async_context(self.bed)
        self.bot, self.store = self.bed.bot, self.bed.bot.runtime.store
        self.http = await exits.enter_async_context(TestClient(TestServer(make_app(self.bot))))
        self.slack.request_url = str(self.http.make_url("/slack/events"))

    async def _agent(self, turn):
        self.turns.append(turn)
        await turn.meter.reserve(USED)
        await turn.meter.settle(USED, USED)
        for line in turn.inputs if turn.human_initiated else ():
            for word, (tool, arguments) in {
                "later": ("schedule_follow_up", {"delay_minutes": 10, "key": line.text}),
                "tomorrow": ("schedule_follow_up", {"delay_minutes": 1440}),
                "watch": ("watch", {"check": "build", "argument": line.text, "contains": "done"}),
                "await": ("watch", {"event": "shipped"}),
                "nudge": ("watch", {"reply_from": "Dana"}),
            }.items():
                if word in line.text:
                    call = await turn.call(tool, {"instruction": f"Do: {line.text}", **arguments})
                    assert call.ok, call.result
        if "slowly" in turn.text:
            self.thinking.set()
            await self.go_on.wait()
        return " and ".join(f"{line.name}: {line.text}" for line in turn.inputs)

    async def api(self, path, body, token=None):
        token = token or signed(name=f"Ada {MARK}")
        answer = await self.http.post(path, json=body, headers={"Authorization": f"Bearer {token}"})
        assert answer.ok, await answer.text()
        await self.bed.settle()
        return await answer.json()

    async def comment(self, issue, text, parent=None, user=None):
        comment = self.linear.comment(issue, f"@checkback {text}", parent, user)
        await self.linear.deliver(str(self.http.make_url("")), self.linear.comment_event(comment))
        await self.bed.settle()
        return comment

    async def plant(self):
        slack, bed, bot = self.slack, self.bed, self.bot
        for text in ("later", "tomorrow", "watch"):
            self.dm = thread_of(await slack.dm(f"{text} {MARK}"))
            await bed.settle()
        await slack.dm(f"timezone {ZONE}")

        self.root = await slack.mention("hello", SAM)
        under = {"thread_ts": self.root["ts"]}
        slack.write(f"an aside {MARK}", DANA, **under)
        for text, user in [(f"tomorrow {MARK}", DANA), ("list", SAM), (f"later {MARK}", DANA)]:
            await slack.mention(text, user, **under)
            await bed.settle()
        await slack.mention("later, for Sam", SAM, **under)
        await bed.settle()
        await slack.click(slack.answers(self.root)[-1], "Run now", DANA)
        await eventually(self._sams_has_run)
        await slack.mention(f"and one more {MARK}", DANA, **under)
        await slack.mention("in the same turn", SAM, **under)
        await bed.settle()

        self.issue = self.linear.issue()
        self.linear_root = await self.comment(self.issue, "hello")
        self.linear.comment(self.issue, f"an aside {MARK}", self.linear_root, self.lin)
        await self.comment(self.issue, f"later {MARK}", self.linear_root, self.lin)

        issuer = credentials.Credentials(bot.settings, self.store.access_tokens)
        await issuer.invite(credentials.identity("ada", f"Ada {MARK}", False), -timedelta(days=200))
        web = (await self.api("/api/threads", {"timezone": ZONE}))["id"]
        messages = f"/api/threads/{web}/messages"
        await self.api(messages, {"text": f"await {MARK}"})
        await self.api(messages, {"text": f"from an admin {MARK}"}, ADMIN_TOKEN)
        self.web.answers.append(Refused(f"cannot post {MARK}"))
        await self.api(messages, {"text": f"refuse {MARK}"})

        for thread in (self.dm, web):
            await bot.follow_ups.add(f"By code {MARK}", thread=thread, delay_minutes=900, key=MARK)
            await bot.notify(thread, f"answered {MARK}", source=MARK, key=MARK)
        await bed.advance(minutes=10)
        await bot.policy.update({"paused": True})
        for thread in (self.dm, web):
            await bot.notify(thread, f"held {MARK}", source=MARK)
        await bed.advance(minutes=1)

    async def _sams_has_run(self):
        await self.bed.settle()
        return await self.store.follow_ups(person=f"slack:{SAM}", status="done")

    async def resume(self):
        await self.bot.policy.update({"paused": False})
        await self.store.release_holds(self.bot.policy.version)

    async def prune(self):
        before = self.bed.clock.now() - timedelta(days=90)
        while await upkeep.prune(self.store.database, before):
            pass


@pytest.fixture
async def world(linear, database_url, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_BETWEEN_POSTS", 0)
    async with FakeSlack() as slack, AsyncExitStack() as exits:
        world = World(slack, linear)
        await world.start(exits, database_url)
        yield world


PLANTED = {
    *("threads.title", "threads.timezone", "threads.channel_state", "passes.name"),
    *("inbox.text", "inbox.name", "inbox.data", "outbox.text", "outbox.data", "outbox.reason"),
    *("follow_ups.instruction", "follow_ups.key", "follow_ups.watch", "follow_ups.timezone"),
    *("transcript.text", "transcript.name", "turns.calls", "shown.text", "people.timezone"),
}


async def test_forgetting_leaves_only_their_id_and_nothing_fires_or_comes_back(world):
    await world.plant()
    bot, slack = world.bot, world.slack
    await bot.records.put("notes", MARK, {MARK: MARK}, owner="web:ada")
    assert await marked_columns(world.store) >= PLANTED | {"records.id", "records.value"}

    for person in world.people:
        preview = await bot.forget(person, dry_run=True)
        assert await bot.forget(person) == preview
        assert not any((await bot.forget(person, dry_run=True)).values())
    assert preview["notifications"] == 2
    assert await marked_columns(world.store) == set()

    posted, world.turns = len(slack.posts), []
    await world.resume()
    await world.bed.advance(days=2)
    assert (world.turns, len(slack.posts)) == ([], posted)

    # The platforms, and this process, still know their names.
    await slack.mention("anything?", SAM, thread_ts=world.root["ts"])
    await world.comment(world.issue, "anything?", world.linear_root)
    await bot.notify(world.dm, "news")
    await world.bed.settle()
    assert len(world.turns) == 3
    for turn in world.turns:
        assert not MARKED.search(f"{turn.briefing} {turn.history} {turn.zone}")
    assert await marked_columns(world.store) == set()

    await slack.dm("I am back")
    await world.bed.settle()
    assert f"Dana {MARK}" in world.turns[-1].briefing


async def test_their_name_does_not_stay_in_the_call_that_waited_for_their_reply(world):
    await world.slack.mention("nudge her if she does not answer", SAM)
    await world.bed.settle()
    assert "follow_ups.watch" in await marked_columns(world.store)

    await world.bot.forget(f"slack:{DANA}")
    assert await marked_columns(world.store) == set()


async def test_their_name_does_not_stay_in_a_list_of_what_waits_for_their_reply(world):
    root = await world.slack.mention("nudge her if she does not answer", SAM)
    await world.bed.settle()
    await world.slack.mention("list", SAM, thread_ts=root["ts"])
    await world.bed.settle()
    assert "outbox.text" in await marked_columns(world.store)

    await world.bot.forget(f"slack:{DANA}")
    assert await marked_columns(world.store) == set()


async def test_pruning_leaves_only_preferences(world):
    await world.plant()
    await world.resume()
    await world.bot.emit("shipped", f"a parcel {MARK}")
    await world.bed.settle()
    for item in await world.bot.follow_ups.list():
        await world.bot.follow_ups.cancel(item.id)
    await world.bed.settle()
    world.bed.clock.advance(timedelta(days=89))
    await world.prune()
    assert await marked_columns(world.store) >= PLANTED - {"passes.name"} | {"events.text"}

    world.bed.clock.advance(timedelta(days=2))
    await world.prune()
    assert await marked_columns(world.store) == {"people.timezone", "threads.timezone"}
    assert (await world.store.thread(thread_of(world.root))).timezone is None


async def test_a_title_goes_with_its_message_though_the_thread_lives_on(world):
    async def title_after(days, text):
        world.bed.clock.advance(timedelta(days=days))
        await world.bed.say(text)
        await world.prune()
        return (await world.store.thread("web:test")).title

    steps = [(0, "first"), (60, "second"), (60, "third"), (1, "fourth"), (1, "fifth")]
    assert [await title_after(*step) for step in steps] == ["first", "first", "", *["fourth"] * 2]


async def test_a_turn_that_is_running_writes_nothing_back(world):
    await world.slack.dm(f"later, slowly {MARK}")
    working = asyncio.create_task(world.bed.settle())
    await world.thinking.wait()
    await world.bot.forget(f"slack:{DANA}")
    world.go_on.set()
    await working
    assert (await marked_columns(world.store), world.slack.posts) == (set(), [])


@pytest.mark.parametrize("order", [1, -1])
async def test_whoever_shared_an_unsent_reply_gets_one_of_their_own(world, order):
    await world.bed.say("hello", person="web:bo")
    for text, person in [(MARK, "web:ada"), ("mine", "web:bo")][::order]:
        await world.bed.send(text, person=person)
    world.web.answers.append(RetryLater("busy", 30))
    await world.bed.settle()
    await world.bot.forget("web:ada")
    await world.bed.advance(minutes=1)
    *_, (_, reply) = await world.store.feed.after("web:test", 0, 10)
    assert (reply.text, await marked_columns(world.store)) == ("bo: mine", set())


async def test_the_search_finds_a_table_that_it_was_never_told_of(world):
    async with world.store.database.write() as connection:
        await connection.execute(sa.text("CREATE TABLE newcomer (words TEXT)"))
        await connection.execute(sa.text(f"INSERT INTO newcomer VALUES ('{MARK}')"))
    try:
        assert await marked_columns(world.store) == {"newcomer.words"}
    finally:
        async with world.store.database.write() as connection:
            await connection.execute(sa.text("DROP TABLE newcomer"))


async def test_the_bots_own_post_is_not_read_back_into_their_private_thread(world):
    slack = world.slack
    await slack.dm(f"hello {MARK}")
    await world.bed.settle()
    post = slack.posts[-1]
    reply = await slack.dm("and another thing", thread_ts=post["ts"])
    await world.bed.settle()
    post["edited"] = {"ts": slack.next_ts()}
    await world.bot.forget(f"slack:{DANA}")

    world.turns = []
    for _ in range(2):
        await world.bot.notify(thread_of(reply), "news")
        await world.bed.advance(minutes=1)

    assert [MARKED.search(f"{t.briefing} {t.history}") for t in world.turns] == [None, None]
    assert await marked_columns(world.store) == set()


async def test_a_first_message_that_they_edited_does_not_reach_the_agent_again(world):
    root = world.slack.write(f"a question {MARK}", DANA)
    root["edited"] = {"ts": world.slack.next_ts()}
    await world.slack.mention("what do you think?", SAM, thread_ts=root["ts"])
    await world.bed.settle()
    await world.bot.forget(f"slack:{DANA}")

    await world.slack.mention("and now?", SAM, thread_ts=root["ts"])
    await world.bed.settle()

    assert not MARKED.search(f"{world.turns[-1].briefing} {world.turns[-1].history}")
