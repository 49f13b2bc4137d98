"""Fills a database with every kind of row in every status, then dies in the middle of a turn.

`record.py` runs this on the released code, whose inner names it may therefore use.
"""

import asyncio
import json
import logging
import os
import sys
from datetime import timedelta

from checkback_scheduler.ids import repeatable_ids
from checkback_scheduler.values import Outgoing

from checkback.http import credentials
from checkback.testing import Testbed
from checkback_channels.web import WebChannel
from tests.system.releases.app import START, Program

ADA, BEN = "team:ada", "team:ben"
A_CENTURY = timedelta(days=36_500)  # invites and sessions expire in real time
POLICY = {
    "allowed_destinations": ["web", "team:dm", "team:ops", "team:support", "team:closed"],
    "max_dollars_per_day": 3,
    "max_dollars_per_turn": 5,
    "quiet_hours": "01:00-02:00",
}


async def ask(bed, thread, instruction, tool="schedule_follow_up", person=ADA, **arguments):
    call = {"tool": tool, "instruction": instruction, **arguments}
    await bed.say(json.dumps(call), thread=thread, person=person)


async def people_and_records(bed):
    await bed.say("timezone Europe/Berlin", thread="team:dm:ada", person=ADA)
    await bed.say("quiet 22:00-07:00", thread="team:dm:ada", person=ADA)
    await bed.say('{"tool": "keep", "name": "Zoë’s 🔑"}', thread="team:dm:ada", person=ADA)
    await bed.bot.records.put("settings", "greeting", {"text": 'it\'s \\ "quoted"\n\x00'})
    await bed.say("Forget me.", thread="team:dm:ben", person=BEN)
    await bed.bot.forget(BEN)
    await ask(bed, "web:kept", "Grüße, 世界", person="web:cleo", delay_minutes=90, post_as_is=True)

    runtime, cleo = bed.bot.runtime, credentials.identity("cleo", "Cleo", admin=False)
    credentials.SESSION_LENGTH["invite"] = A_CENTURY
    used, unused = [await credentials.invite(runtime, cleo, A_CENTURY) for _ in range(2)]
    _, session = await credentials.sign_in(runtime, "invite", used)
    return {"invite": unused, "session": session}


async def what_ends(bed):
    await ask(bed, "team:ops:done", "Report.", delay_minutes=1)
    await ask(bed, "team:ops:done", "Look quietly.", delay_minutes=2, only_if_news=True)
    await ask(bed, "team:ops:archived", "Report.", delay_minutes=1)
    await ask(bed, "team:ops:failing", "Report.", delay_minutes=60)
    await bed.say("cancel", thread="team:ops:failing", person=ADA)
    await bed.send("Never answered.", thread="team:ops:failing", person=ADA)
    await bed.say("stop", thread="team:ops:failing", person=ADA)
    await bed.say("Please crash.", thread="team:ops:failing", person=ADA)
    await bed.bot.notify("team:ops:done", "It shipped.", source="warehouse", key="order 1")
    await bed.bot.notify("team:elsewhere:1", "Not allowed here.")
    await bed.bot.emit("deploy", "an early one")
    await bed.advance(minutes=3)


async def what_waits(bed):
    await ask(bed, "team:dm:ada", "Private.", delay_minutes=660, key="night")
    await ask(bed, "team:ops:far", "Renew the lease.", run_at="2027-06-01 09:00")
    await ask(bed, "team:ops:repeats", "Twice a day.", every_minutes=720, until="2d")
    await ask(bed, "team:ops:repeats", "Stand-up.", cron="0 9 * * 1-5", post_as_is=True)
    await ask(bed, "team:ops:check", "Built.", "watch", check="build", contains="succeeded")
    await ask(bed, "team:ops:event", "Deployed.", "watch", event="deploy", contains="api")
    await bed.bot.follow_ups.add("From code.", thread="team:ops:code", delay_minutes=120, key="k")
    await bed.say("pause 2h", thread="team:ops:paused", person=ADA)


async def what_is_stuck(bed):
    for thread in ("ops:busy", "ops:silent", "support:busy", "closed:busy", "dm:busy"):
        await ask(bed, f"team:{thread}", "Report.", delay_minutes=1)
    for thread in ("support:1", "closed:1"):
        await ask(bed, f"team:{thread}", "Report.", delay_minutes=5)
    await ask(bed, "team:ops:killed", "This will hang.", delay_minutes=12)
    await bed.advance(minutes=1)
    await bed.say("cancel", thread="team:dm:busy", person=ADA)
    allowed = [name for name in POLICY["allowed_destinations"] if name != "team:closed"]
    await bed.bot.policy.update(
        {"allowed_agent_ids": ["generalist"], "allowed_destinations": allowed}, actor="web:admin"
    )
    await bed.advance(minutes=10)
    await bed.say("Something costly.", thread="team:ops:costly", person=ADA)
    await bed.bot.notify("team:ops:capped", "Something costly.")
    await bed.settle()


async def die_at_work(bed, program):
    bed.clock.advance(timedelta(minutes=1))
    await bed.worker.run_once()
    await program.hanging.wait()
    await bed.send("Are you there?", thread="team:ops:unanswered", person=ADA)
    await bed.bot.notify("team:ops:notified", "Unread news.")
    # Only a process that freezes during a send leaves such a row.
    async with bed.bot.runtime.store.edit("team:ops:done") as edit:
        sent = next(post for post in program.team.posts if post.thread == edit.thread.id)
        await edit.post([Outgoing(sent.thread, sent.id, edit.now, edit.now, role="cleanup")])


async def main(url):
    program = Program(troubled=True, channels=[WebChannel()])
    options = {"start": START, "policy": POLICY, "keep_channels": True}
    async with Testbed(program.bot, database_url=url, **options) as bed:
        tokens = await people_and_records(bed)
        await what_ends(bed)
        await what_waits(bed)
        await what_is_stuck(bed)
        await die_at_work(bed, program)
        print(json.dumps(tokens), flush=True)
        os._exit(0)


if __name__ == "__main__":
    logging.disable()
    with repeatable_ids():
        asyncio.run(main(sys.argv[1]))
