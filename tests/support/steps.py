import asyncio
import json
from contextlib import asynccontextmanager

from tests.support.fake_model import schedule


def texts(posts):
    return [post.text for post in posts]


async def ask(bed, model, *arguments, thread="web:test", person="web:tester", **times):
    """Has the model schedule a follow-up for a person, and returns the row."""
    before = {item.id for item in await bed.bot.follow_ups.list()}
    model.will(schedule(*arguments, **times), "Will do.")
    await bed.say("Please come back to this.", thread=thread, person=person)
    [new] = [item for item in await bed.bot.follow_ups.list() if item.id not in before]
    return new


async def tool_result(bed, model, *calls, **where):
    """What the model is told after its last call."""
    model.will(*calls, "Done.")
    await bed.say("Go on.", **where)
    told = model.requests[-1].last
    return told if told.startswith("Error") else json.loads(told)


async def state(bed, follow_up):
    found = await bed.bot.follow_ups.get(follow_up.id)
    return found.status, found.reason


async def active(bed):
    return [item for item in await bed.bot.follow_ups.list() if item.active]


@asynccontextmanager
async def during_request(bed, model, *answers):
    """Runs the block while the model holds back its first answer, then lets the bot settle."""
    asked, release = asyncio.Event(), asyncio.Event()

    async def slow(_):
        asked.set()
        await release.wait()
        return answers[0]

    model.will(slow, *answers[1:])
    await bed.worker.run_once()
    await asked.wait()
    yield
    release.set()
    await bed.settle()
