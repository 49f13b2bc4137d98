"""A shop's agent, and the steps that tests take with its bot."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime

from checkback.testing import Testbed
from checkback_channels.posts import FollowUpCard, Post
from checkback_channels.whatsapp.channel import WhatsAppChannel
from checkback_scheduler import new_id
from tests.support.fake_whatsapp import FakeWhatsApp

QUICK_REPLY = {"type": "BUTTONS", "buttons": [{"type": "QUICK_REPLY", "text": "Show me"}]}


class Shop:
    """Echoes. "in 3 hours" sets a follow-up, whose turn sends a template if it is offered one."""

    def __init__(self):
        self.turns = []

    @property
    def heard(self):
        return [line.text for turn in self.turns if turn.human_initiated for line in turn.inputs]

    async def run(self, turn):
        self.turns.append(turn)
        if not turn.human_initiated:
            if "send_template" in turn.tools:
                values = json.dumps({"1": "your order"})
                await turn.call("send_template", {"name": "news", "parameters": values})
            return "The seller says yes."
        match turn.text.split():
            case ["in", hours, "hours"]:
                arguments = {"instruction": "Ask the seller", "delay_minutes": int(hours) * 60}
                assert (await turn.call("schedule_follow_up", arguments)).ok
                return "I will ask."
        return f"You said: {turn.text}"


@dataclass
class Desk:
    whatsapp: FakeWhatsApp
    bed: Testbed
    channel: WhatsAppChannel
    url: str

    @property
    def store(self):
        return self.bed.bot.runtime.store

    @property
    def problems(self):
        return self.bed.bot.runtime.alerts.problems

    async def deliver(self, *changes):
        assert await self.whatsapp.deliver(self.url, *changes) == 200
        await self.bed.settle()

    async def say(self, person, text):
        await self.deliver(self.whatsapp.write(person, text))

    async def report(self):
        """Meta sends the statuses that it has."""
        await self.deliver(*self.whatsapp.take_statuses())

    async def row(self, sent):
        [post] = await self.store.posts([sent.tag.partition(":")[0]])
        return post

    async def follow_ups(self):
        return [(item.status, item.reason) for item in await self.bed.bot.follow_ups.list()]


def post_to(thread, text="Hello", **more):
    now = datetime.now(UTC)
    return Post(new_id(), thread, text, **{"created_at": now, "first_sent_at": now, **more})


def card(id="f1abc", status="pending", summary="Tue 2 Mar 18:00 UTC", **more):
    return FollowUpCard(id, "whatsapp:US.1", "Ask", datetime.now(UTC), status, summary, **more)
