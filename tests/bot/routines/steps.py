"""Steps in a thread that a team shares."""

from tests.support.fake_model import schedule

ADA, BOB, BOSS = "web:ada", "web:bob", "web:boss"
DAILY = {"cron": "0 9 * * *"}


async def say(bed, text, person=ADA, **more):
    posts = await bed.say(text, person=person, private=False, admin=person == BOSS, **more)
    return "\n".join(post.text for post in posts)


async def routine(bed, model, instruction="List the incidents.", thread="web:test", **times):
    model.will(schedule(instruction, **times or DAILY), "Will do.")
    await say(bed, "Keep us posted.", thread=thread)
    return await fresh(bed, bed.posts[-1].confirms[0])


async def fresh(bed, item):
    return await bed.bot.follow_ups.get(item.id)


def notices(posts):
    return [post.text for post in posts if post.role == "notice"]
