"""The main job, with real `checkback serve` processes."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from checkback.testing import Testbed
from tests.support.fake_linear import Fault
from tests.support.process import eventually

REQUEST = "@checkback look at this again tomorrow at 9 and tell me if it is still blocked"
BERLIN = ZoneInfo("Europe/Berlin")


async def make_due(follow_up, database_url):
    """`serve` runs on real time, so a bot whose clock is behind brings the follow-up forward."""
    earlier = datetime.now(UTC) - timedelta(minutes=1)
    async with Testbed(start=earlier, database_url=database_url) as bed:
        await bed.bot.follow_ups.move(follow_up["id"], delay_minutes=1)


async def test_tomorrows_answer_appears_in_the_thread_after_a_crash(linear, processes, issue):
    # After a kill or a lost answer, the sender waits this long before it looks for the post.
    worker = "[worker]\nlease_seconds = 2\nsend_timeout_seconds = 2\n"
    (processes.folder / "checkback.toml").write_text(worker)
    server = await processes.start("serve", **linear.environment)
    policy = {"enabled": True, "allowed_destinations": ["linear:ENG"]}
    await server.api("PATCH", "/api/admin/policy", policy)
    root = linear.comment(issue, REQUEST)
    events = [linear.created_event(linear.session(root)), linear.comment_event(root)]
    for event in events:
        assert await linear.deliver(server.url, event) == 200
    [confirmation] = await linear.wait_for_posts(1)
    [follow_up] = await server.follow_ups(thread=linear.thread(root))
    due = datetime.fromisoformat(follow_up["due_at"]).astimezone(BERLIN)
    assert (due.hour, due.minute) == (9, 0)
    assert "09:00" in confirmation["body"]
    assert follow_up["id"] in confirmation["body"]

    await server.kill()
    await make_due(follow_up, f"sqlite:///{processes.folder}/checkback.db")
    issue["state"] = {"name": "Blocked", "type": "started"}
    linear.fail("commentCreate", Fault.drop())
    server = await processes.start("serve", **linear.environment)
    for event in events:
        assert await linear.deliver(server.url, event) == 200
    await eventually(lambda: server.follow_ups(status="done"))
    _, answer = linear.posts_under(root)
    assert "Blocked" in answer
    assert len(linear.posts) == 2
