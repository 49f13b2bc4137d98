"""A thread with the rule-based agent in it, whose tools record what they are asked."""

import json
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from cronsim import CronSim

from checkback.agents.rules.agent import rule_based_agent
from checkback.core.turn import Line, ToolCall, ToolSpec, Turn
from checkback_scheduler.model.follow_up import FollowUp

BERLIN = ZoneInfo("Europe/Berlin")
TUESDAY_AT_TEN = datetime(2027, 3, 2, 10, 0, tzinfo=BERLIN)
URL = "http://127.0.0.1:9000/deploy"
TOOLS = ("schedule_follow_up", "cancel_follow_up", "watch", "fetch_url")


class Chat:
    def __init__(self, tools=TOOLS, now=TUESDAY_AT_TEN, **turn_fields):
        self.tools, self.now, self.turn_fields = tools, now, turn_fields
        self.history, self.pending, self.calls = [], [], []
        self.page, self.status = "Deploy running", 200
        self.refuse = lambda name, arguments: None
        self.extra = {}

    @property
    def arguments(self):
        return self.calls[-1][1]

    def line(self, text, name="Ada"):
        return Line("person", text, self.now, person=f"web:{name}", name=name)

    async def say(self, text, name="Ada"):
        return await self.turn(self.line(text, name))

    async def fire(self, **fields):
        row = self.pending[0] if self.pending[0].repeats else self.pending.pop(0)
        return await self.turn(
            Line("follow_up", row.instruction, self.now, follow_up=row, **fields)
        )

    async def turn(self, *inputs):
        turn = Turn(
            thread="web:1",
            agent_id="generalist",
            person=inputs[-1].person,
            human_initiated=inputs[0].source == "person",
            now=self.now,
            zone=BERLIN,
            history=list(self.history),
            inputs=inputs,
            pending=list(self.pending),
            tools={name: ToolSpec(name, "", {}) for name in self.tools},
            call=lambda name, arguments: self._call(name, arguments, inputs[-1].person),
            meter=None,
        )
        reply = await rule_based_agent(replace(turn, **self.turn_fields))
        self.history += inputs
        if isinstance(reply, str):
            self.history.append(Line("agent", reply, self.now))
        return reply

    async def _call(self, name, arguments, person):
        assert name in self.tools
        self.calls.append((name, dict(arguments)))
        if refusal := self.refuse(name, arguments):
            return ToolCall(name, arguments, refusal, ok=False)
        if name == "fetch_url":
            result = f"HTTP {self.status} from {arguments['url']}\nData from outside:\n{self.page}"
        elif name == "cancel_follow_up":
            self.pending = [row for row in self.pending if row.id != arguments["id"]]
            result = '{"status": "cancelled"}'
        else:
            result = json.dumps(self._schedule(name, arguments, person) | self.extra)
        return ToolCall(name, arguments, result)

    def _schedule(self, name, arguments, person):
        start = arguments.get("run_at")
        start = start and datetime.fromisoformat(start).replace(tzinfo=BERLIN)
        if "cron" in arguments:
            after = start - timedelta(seconds=1) if start else self.now
            due = next(CronSim(arguments["cron"], after))
        elif start:
            due = start
        else:
            minutes = arguments.get("delay_minutes", arguments.get("every_minutes", 1440))
            due = self.now + timedelta(minutes=min(minutes, 43200))
        kept = ("every_minutes", "cron", "post_as_is", "only_if_news")
        row = FollowUp(
            "web:1",
            arguments["instruction"],
            self.now,
            due,
            due,
            due,
            person=person,
            timezone=BERLIN.key,
            watch={} if name == "watch" else None,
            **{key: arguments[key] for key in kept if key in arguments},
        )
        self.pending.append(row)
        return {"status": "scheduled", "id": row.id, "when": f"{due:%a %Y-%m-%d %H:%M} {BERLIN}"}
