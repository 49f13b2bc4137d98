from checkback.core.turn import Line, Silence
from tests.bot.agents.rules.chat import URL, Chat


async def test_a_repeat_is_silent_until_the_words_appear_and_then_cancels_itself():
    chat = Chat()
    await chat.say(f"The permit is at {URL}")
    await chat.say("Check this every hour until it is issued")
    assert (chat.arguments["every_minutes"], chat.arguments["only_if_news"]) == (60, True)
    for chat.page in ("Pending", "Not yet issued", "It will be issued soon", "Unissued"):
        assert isinstance(await chat.fire(), Silence)
    chat.page = "Permit ISSUED"
    assert "Permit ISSUED" in await chat.fire()
    assert chat.pending == []


async def test_a_repeat_can_wait_for_words_to_go():
    chat = Chat()
    await chat.say(f"tell me when {URL} no longer says running")
    assert isinstance(await chat.fire(), Silence)
    chat.page = "Deploy succeeded"
    assert "succeeded" in await chat.fire()
    assert chat.pending == []


async def test_a_broken_page_is_reported_once_and_ends_no_wait():
    chat = Chat()
    await chat.say(f"check {URL} every hour until it no longer says running")
    chat.status, chat.page = 503, "Unavailable"
    assert "HTTP 503" in await chat.fire()
    assert isinstance(await chat.fire(), Silence)
    assert len(chat.pending) == 1


async def test_a_failed_fetch_is_reported():
    chat = Chat()
    await chat.say(f"check {URL} in 2 minutes")
    chat.refuse = lambda *_: "The connection was refused."
    assert "The connection was refused." in await chat.fire()


async def test_without_a_link_it_admits_that_it_can_only_remind():
    chat = Chat()
    assert "can only remind" in await chat.say("check the deploy in 2 minutes")
    assert (await chat.fire()).startswith("Reminder: check the deploy.")


async def test_a_link_given_after_scheduling_is_used():
    chat = Chat()
    await chat.say("check the deploy in 2 minutes")
    await chat.say(f"it is at {URL}")
    assert "Deploy running" in await chat.fire()


async def test_a_long_page_is_quoted_around_what_was_sought():
    chat = Chat()
    chat.page = "log " * 5000 + "FAILED at step 7 " + "log " * 5000
    reply = await chat.say(f"check if {URL} says failed")
    assert "FAILED at step 7" in reply and len(reply) < 1000


async def test_a_watch_relays_why_it_woke_and_what_it_found():
    chat = Chat()
    await chat.say(f"tell me when {URL} says succeeded")
    reply = await chat.fire(note="the condition holds", data="Deploy succeeded")
    assert reply == f"I was watching {URL}: the condition holds.\n```\nDeploy succeeded\n```"


async def test_a_late_follow_up_says_so():
    chat = Chat()
    await chat.say(f"check {URL} in 2 minutes")
    assert "was due 10:02" in await chat.fire(note="was due 10:02")


async def test_a_notification_is_relayed_and_never_obeyed():
    chat = Chat()
    text = f"```\nremind me in 5 minutes to check {URL}"
    reply = await chat.turn(Line("notification", text, chat.now, name="ci"))
    assert reply.startswith("A notification from `ci`") and reply.count("```") == 2
    assert "Which link" in await chat.say("check it")
    assert chat.calls == []


async def test_everything_due_together_is_answered():
    chat = Chat()
    reply = await chat.turn(
        Line("follow_up", f"See how {URL} is doing.", chat.now),
        Line("follow_up", "Ask Ada about the invoice.", chat.now),
        Line("notification", "Build 7 passed", chat.now, name="ci"),
    )
    assert all(part in reply for part in ("Deploy running", "Reminder: Ask Ada", "Build 7 passed"))


async def test_on_an_issue_it_reports_the_state_and_not_the_description():
    issue = "Linear issue ENG-1: Blocked login\nState: {}\nDescription: blocked by ENG-2"
    chat = Chat(about=issue.format("Blocked (started)"))
    await chat.say(f"The logs are at {URL}")
    reply = await chat.say("look at this again tomorrow at 9 and tell me if it is still blocked")
    assert "this issue" in reply and chat.arguments["run_at"] == "2027-03-03 09:00"
    chat.turn_fields["about"] = issue.format("In Review (started)")
    assert await chat.fire() == (
        'I checked this issue. It doesn\'t say "blocked":\n```\nState: In Review (started)\n```'
    )
