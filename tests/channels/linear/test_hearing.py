"""Comments that do not mention the bot, with the real bot behind the channel."""

import pytest


@pytest.fixture(params=["app_settings", "key_settings"])
async def bed(request, linear, run_bot):
    bed = await run_bot(getattr(linear, request.param), policy={"hear_replies": True})

    async def reply(root, text, user=None):
        await bed.deliver(linear.comment_event(linear.comment(root["issue"], text, root, user)))
        await bed.settle()

    bed.reply = reply
    return bed


def heard(agents):
    return [turn.text for turn in agents.turns[1:] if turn.human_initiated]


async def test_it_hears_an_answer_and_never_itself(linear, bed, issue, agents):
    root = await bed.ask(issue, "deploy it")
    await bed.reply(root, "prod")
    await bed.deliver(*map(linear.comment_event, linear.posts))
    await bed.settle()
    assert heard(agents) == ["prod"] and len(linear.posts_under(root)) == 2


async def test_it_is_off_unless_the_policy_says_so(bed, issue, agents):
    await bed.bot.policy.update({"hear_replies": False})
    await bed.reply(await bed.ask(issue, "deploy it"), "prod")
    assert heard(agents) == []


async def test_it_stays_out_of_peoples_talk(linear, bed, issue, agents):
    sam = linear.user("sam")
    await bed.reply(await bed.ask(issue, "one"), "prod", sam)
    await bed.reply(await bed.ask(issue, "two"), f"{sam['url']} which is it?")
    root = await bed.ask(issue, "three")
    linear.comment(issue, "Its event is lost.", root, sam)
    await bed.reply(root, "prod")
    root = await bed.ask(issue, "four")
    await bed.advance(minutes=61)
    await bed.reply(root, "prod")
    assert heard(agents) == ["two", "three", "four"]


async def test_stop_needs_a_mention(linear, bed, issue):
    root = await bed.ask(issue, "look later")
    await bed.reply(root, "stop")
    assert "Say `@checkback stop`" in linear.posts_under(root)[-1]
    assert [item.status for item in await bed.bot.follow_ups.list()] == ["pending"]


@pytest.mark.parametrize("order", [1, -1])
async def test_a_reply_in_a_session_is_one_turn_and_can_stop(linear, run_bot, issue, agents, order):
    bed = await run_bot(policy={"hear_replies": True})
    root = linear.comment(issue, "@checkback look later")
    session = linear.session(root)
    await bed.deliver(linear.created_event(session))
    for text in ("prod", "stop"):
        await bed.settle()
        reply = linear.comment(issue, text, root)
        events = [linear.comment_event(reply), linear.prompted_event(session, reply)]
        await bed.deliver(*events[::order])
    await bed.settle()
    assert heard(agents) == ["prod"] and session["status"] == "complete"
    assert [body.split()[0] for body in linear.posts_under(root)[1:]] == ["generalist", "Stopped."]


async def test_a_bar_in_a_tables_cell_starts_no_new_cell(bed, issue, agents):
    table = "| a\\|b | 2\\*3 |\n| -- | -- |\n|  | x |"
    await bed.ask(issue, f"read this\n\n{table}")
    assert agents.turns[0].text == "read this\n\n| a\\|b | 2*3 |\n| -- | -- |\n|  | x |"
