"""A Bolt app that starts deploys and, with Checkback, comes back to say how they went."""

import os
import re

from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient

from checkback import Bot
from checkback.channels import SlackChannel

STATUS_URL = os.environ.get("DEPLOY_STATUS_URL", "https://example.com/deploys")
API_URL = os.environ.get("SLACK_API_URL", WebClient.BASE_URL)

app = App(client=WebClient(os.environ["SLACK_BOT_TOKEN"], API_URL))


def deploy_in(event):
    return re.search(r"^<@\w+> deploy (\w+)$", event["text"])


# The app keeps "deploy <service>". Checkback gets every other mention, and the DMs.
bot = Bot(channels=[SlackChannel.attached_to(app, handles=lambda event: not deploy_in(event))])


@app.event("app_mention")
def deploy(event, say):
    service = deploy_in(event)[1]
    result = bot.wait_for(
        bot.follow_ups.add(
            f"Check {STATUS_URL}/{service} and report how the deploy went.",
            thread=SlackChannel.thread_id(event),
            person=SlackChannel.person_id(event["user"]),
            delay_minutes=10,
            key=f"deploy-{service}",
        )
    )
    promise = "" if result.status == "refused" else " I will report back in ten minutes."
    say(f"Deploying {service}.{promise}", thread_ts=event.get("thread_ts", event["ts"]))


if __name__ == "__main__":
    bot.start_in_thread()
    try:
        SocketModeHandler(app, os.environ["SLACK_APP_TOKEN"]).start()
    except KeyboardInterrupt:
        pass
    finally:
        bot.stop_in_thread()
