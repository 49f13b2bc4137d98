"""Real `checkback` processes against the fake Slack."""

import json

import yaml

from tests.support.fake_slack import Fault
from tests.support.fake_slack.workspace import ADMIN, BOT_USER, CHANNEL, DANA
from tests.support.process import eventually
from tests.support.shared import shared_data


async def test_a_recorded_mention_is_answered_in_its_thread_across_a_restart(
    slack, processes, pages
):
    payloads = json.loads((shared_data("slack-recorded") / "thread-sequence.json").read_text())
    text = f"<@{BOT_USER}> wait 2 minutes, then check <{pages}/api> and tell me"
    root = slack.write(text, ts=payloads[0]["event"]["ts"])
    for payload in payloads[:2]:
        payload["event"]["text"] = text

    async def start():
        server = await processes.start("dev", **slack.environment())
        slack.request_url = f"{server.url}/slack/events"
        return server

    server = await start()
    await slack.command("allow", ADMIN)
    for payload in payloads:
        assert (await slack.deliver(payload))[0] == 200
    await slack.until(lambda: slack.posts)
    assert "<!date^" in json.dumps(slack.posts[0]["blocks"])
    assert await server.stop() == 0 and "WARNING" not in server.log.read_text()

    server = await start()
    assert (await slack.deliver(payloads[1], retry=3))[0] == 200
    await server.advance(2)
    await eventually(lambda: server.follow_ups(status="done"))
    _, answer = slack.posts
    assert (answer["channel"], answer["thread_ts"]) == (CHANNEL, root["ts"])
    assert answer["text"].startswith(f"<@{DANA}>") and "api is live" in answer["text"]


async def test_serve_killed_during_a_post_does_not_post_it_again(slack, processes, tmp_path):
    (tmp_path / "checkback.toml").write_text("[worker]\nlease_seconds=1\nsend_timeout_seconds=1.5")
    server = await processes.start("serve", **slack.environment(socket_mode=True))
    await slack.command("on", ADMIN)
    await slack.command("allow", ADMIN)
    root = await slack.mention("remind me in 2 hours to stretch")
    [confirmation] = await slack.until(lambda: slack.answers(root))
    slack.choose_fault = lambda _, arguments: (
        Fault(accept=True, hang=True) if f"<@{DANA}>" in arguments.get("text", "") else None
    )
    await slack.click(confirmation, "Run now")
    await slack.until(lambda: len(slack.posts) == 3)
    await server.kill()

    server = await processes.start("serve", **slack.environment(socket_mode=True))
    await eventually(lambda: server.follow_ups(status="done"))
    assert len(slack.posts) == 3 and "stretch" in slack.posts[2]["text"]


async def test_the_manifest_command_prints_the_http_form(processes):
    code, output = await processes.run("manifest", "--url", "https://bot.example.com")
    events = yaml.safe_load(output)["settings"]["event_subscriptions"]
    assert (code, events["request_url"]) == (0, "https://bot.example.com/slack/events")
