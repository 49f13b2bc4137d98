"""The console of a real bot on a frozen clock, under a URL prefix, and an admin who uses it."""

import html
import re
from contextlib import AsyncExitStack
from html.parser import HTMLParser

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from checkback import Agent, Bot, Check
from checkback.http.app import make_app
from checkback.settings import Settings
from checkback.testing import MemoryChannel, Testbed
from checkback_channels.values import Destination

TOKEN = "admin-token-" + "a" * 32
PREFIX = "/bots/checkback"
PUBLIC, PRIVATE = "team:deploys:1", "team:dm:1"
ADA = "team:ada"
_TICKED = ("checkbox", "radio")
LABELS = {"c1": "#sales", "c2": "#Équipe"}


class Team(MemoryChannel):
    """Has public rooms and DMs. Sends are answered from `answers` while it has any."""

    def __init__(self):
        super().__init__("team")
        self.answers = []

    async def destination(self, thread):
        room = thread.split(":")[1]
        return Destination(f"team:{room}", confidential=room == "dm", label=LABELS.get(room))

    async def send(self, post):
        answer = self.answers.pop(0) if self.answers else None
        return answer or await super().send(post)

    def split(self, text):
        return text.split(" // ")

    def link(self, thread):
        return f"https://team.example/{thread}"


class Page(HTMLParser):
    """An answer's HTML, its visible text, its links, and its forms as a browser would send them."""

    def __init__(self, status, source):
        super().__init__()
        self.status, self.html = status, source
        self.text = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", source)).split())
        self.links, self.forms = [], {}
        self._fields, self._area = {}, None
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "a":
            self.links.append(given["href"])
        elif tag == "form":
            self._fields = self.forms.setdefault(given["action"], {})
        elif tag == "textarea":
            self._area = self._fields[given["name"]] = [""]
        elif tag == "input" and (given.get("type") not in _TICKED or "checked" in given):
            self._fields.setdefault(given["name"], []).append(given.get("value", ""))

    def handle_data(self, data):
        if self._area:
            self._area[0] += data.replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self._area = None

    def link(self, part):
        return next(link for link in self.links if part in link).removeprefix(PREFIX)


class Desk:
    def __init__(self, agents=None, database_url=None, timezone=None):
        self.team, self.build = Team(), "running"
        bot = Bot(
            agents or [Agent(), Agent("support")],
            channels=[self.team],
            checks=[Check("build", "The build's state.", self._check_build)],
            settings=Settings(admin_token=TOKEN),
        )
        self.bed = Testbed(
            bot,
            policy={"allowed_destinations": ["web", "team:*"]},
            database_url=database_url,
            timezone=timezone,
            keep_channels=True,
            in_memory=True,
        )
        self._exits = AsyncExitStack()

    async def _check_build(self, argument):
        if isinstance(self.build, Exception):
            raise self.build
        return self.build

    async def __aenter__(self):
        await self._exits.enter_async_context(self.bed)
        self.bot, self.store = self.bed.bot, self.bed.bot.runtime.store
        host = web.Application()
        host.add_subapp(PREFIX, make_app(self.bot))
        self.client = await self._exits.enter_async_context(TestClient(TestServer(host)))
        self.url = str(self.client.make_url(PREFIX))
        await self.client.post(f"{PREFIX}/sign-in", data={"token": TOKEN}, allow_redirects=False)
        return self

    async def __aexit__(self, *_):
        await self._exits.aclose()

    async def ask(self, text, thread=PUBLIC, person=ADA):
        """Write to the bot. Returns the follow-up that this set, if any."""
        before = await self.bot.follow_ups.list(thread=thread)
        await self.bed.say(text, thread=thread, person=person)
        now = await self.bot.follow_ups.list(thread=thread)
        return next((item for item in now if item.id not in {old.id for old in before}), None)

    async def open(self, path, **query):
        response = await self.client.get(PREFIX + path, params=query)
        return Page(response.status, await response.text())

    async def story(self, follow_up):
        return await self.open(f"/admin/follow-ups/{follow_up.id}")

    async def submit(self, page, ending, **changes):
        """Send the page's form whose address ends so. A list is a group of ticked boxes."""
        [action] = [action for action in page.forms if action.endswith(ending)]
        fields = page.forms[action] | {
            name: value if isinstance(value, list) else [value] for name, value in changes.items()
        }
        data = [(name, value) for name, values in fields.items() for value in values]
        response = await self.client.post(action, data=data)
        return Page(response.status, await response.text())

    async def status_of(self, follow_up):
        return (await self.bot.follow_ups.get(follow_up.id)).status

    async def sign_in(self, page):
        await page.goto(f"{self.url}/admin")
        await page.fill("[name=token]", TOKEN)
        await page.keyboard.press("Enter")
        await page.wait_for_url("**/admin")
