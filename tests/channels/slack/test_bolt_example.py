import asyncio
import runpy
from datetime import timedelta

from slack_bolt.adapter.socket_mode import SocketModeHandler

from tests.support.fake_slack.rules import APP_TOKEN
from tests.support.fake_slack.workspace import ADMIN, DANA
from tests.support.shared import ROOT


async def test_the_apps_listener_and_the_agent_both_come_back(slack, pages, tmp_path, monkeypatch):
    (tmp_path / "checkback.toml").write_text('[fetch]\nallowed_hosts = ["127.0.0.1"]')
    monkeypatch.chdir(tmp_path)
    url = {"DEPLOY_STATUS_URL": pages}
    for name, value in (slack.environment(socket_mode=True) | url).items():
        monkeypatch.setenv(name, value)
    example = await asyncio.to_thread(runpy.run_path, f"{ROOT}/examples/bolt_app/app.py")
    bot, connection = example["bot"], SocketModeHandler(example["app"], APP_TOKEN)
    await asyncio.to_thread(bot.start_in_thread)
    try:
        await asyncio.to_thread(connection.connect)
        await slack.command("allow", ADMIN)
        await slack.command("on", ADMIN)
        deploy = await slack.mention("deploy api")
        reminder = await slack.mention("remind me in 10 minutes to look")
        await slack.until(lambda: len(slack.posts) == 2)
        bot.clock.advance(timedelta(minutes=10))
        await slack.until(lambda: len(slack.posts) == 4)
    finally:
        await asyncio.to_thread(connection.close)
        await asyncio.to_thread(bot.stop_in_thread)

    promise, report = (answer["text"] for answer in slack.answers(deploy))
    assert promise == "Deploying api. I will report back in ten minutes."
    assert report.startswith(f"<@{DANA}>") and "api is live" in report
    assert "look" in slack.answers(reminder)[1]["text"] and slack.connections == 1
