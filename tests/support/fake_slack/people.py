"""What people do in the fake Slack, as the payloads that Slack sends for it."""

import copy
import uuid

from tests.support.fake_slack.workspace import BOT_USER, CHANNEL, DANA, DM, TEAM


def elements(surface):
    """The buttons and pickers of a message or a view, each with its block's id."""
    return [
        {**element, "block_id": block.get("block_id", "made-up")}
        for block in surface.get("blocks", ())
        for element in [*block.get("elements", ()), block.get("accessory", {})]
        if "action_id" in element
    ]


def labels(surface):
    return [each["text"]["text"] for each in elements(surface) if each["type"] == "button"]


class People:
    def event(self, event):
        """An event in its envelope, with a new event_id."""
        shared = self.conversations.get(event.get("channel"), {}).get("is_ext_shared", False)
        home = self.users.get(event.get("user"), {}).get("team_id", TEAM)
        grant = {"enterprise_id": None, "team_id": TEAM, "user_id": BOT_USER, "is_bot": True}
        return {
            "type": "event_callback",
            "team_id": home,
            "api_app_id": "A00FAKEAPP01",
            "event_id": f"Ev{uuid.uuid4().hex[:10].upper()}",
            "event": {**event, "user_team": home} if shared else dict(event),
            "authorizations": [grant],
            "is_ext_shared_channel": shared,
        }

    def mention_event(self, text, user=DANA, channel=CHANNEL, thread_ts=None, **fields):
        """Write a mention, and return its payload without delivering it."""
        fields = {"client_msg_id": str(uuid.uuid4()), **fields}
        message = self.write(f"<@{BOT_USER}> {text}", user, channel, thread_ts, **fields)
        return self.event({**message, "type": "app_mention"})

    async def mention(self, text, user=DANA, channel=CHANNEL, thread_ts=None, **fields):
        payload = self.mention_event(text, user, channel, thread_ts, **fields)
        await self._deliver_ok(payload)
        return payload["event"]

    async def dm(self, text, user=DANA, channel=DM, thread_ts=None, **fields):
        message = self.write(text, user, channel, thread_ts, **fields)
        await self._deliver_ok(self.event({**message, "channel_type": "im"}))
        return message

    async def reply(self, root, text, user=DANA, **fields):
        """Write in a thread without mentioning the bot."""
        message = self.write(text, user, root["channel"], root["ts"], **fields)
        await self._deliver_ok(self.event({**message, "channel_type": "channel"}))
        return message

    def upload(self, name, content, mimetype="text/plain", **fields):
        """Returns the entry for a message's `files`."""
        id = f"F{uuid.uuid4().hex[:10].upper()}"
        url = f"{self.url}/files-pri/{id}/file"
        described = {"id": id, "name": name, "mimetype": mimetype, "size": len(content)}
        self.files[id] = {**described, "url_private": url, **fields}, content
        return self.files[id][0]

    async def press_stop(self, root, user=DANA):
        where = {"channel": root["channel"], "thread_ts": root["ts"]}
        event = {"type": "agent_session_stopped", **where, "user": user}
        await self._deliver_ok(payload := self.event({**event, "event_ts": self.next_ts()}))
        return payload

    def react(self, message, user, emoji="eyes"):
        """Add a reaction, and return its payload without delivering it."""
        stored = self.messages[message["channel"]][message["ts"]]
        stored.setdefault("reactions", []).append({"name": emoji, "users": [user], "count": 1})
        item = {"type": "message", "channel": message["channel"], "ts": message["ts"]}
        return self.event({"type": "reaction_added", "user": user, "reaction": emoji, "item": item})

    async def open_home(self, user=DANA, tab="home"):
        await self._deliver_ok(self.event({"type": "app_home_opened", "user": user, "tab": tab}))
        return self.homes.get(user)

    def click_payload(self, surface, what, user=DANA, nth=0, **chosen):
        """`what` is a button's label or an element's type; `surface` a message or a view."""
        matches = [
            e for e in elements(surface) if what in (e["type"], e.get("text", {}).get("text"))
        ]
        payload = {
            "type": "block_actions",
            "user": {"id": user, "team_id": self.users[user]["team_id"]},
            "team": {"id": TEAM},
            "actions": [{**matches[nth], "action_ts": self.next_ts(), **chosen}],
        }
        if surface["type"] == "home":
            return {**payload, "container": {"type": "view"}, "view": surface}
        container = {"channel_id": surface["channel"], "message_ts": surface["ts"]}
        if "thread_ts" in surface:
            container["thread_ts"] = surface["thread_ts"]
        return {
            **payload,
            "container": {"type": "message", **container},
            "channel": {"id": surface["channel"]},
            "message": copy.deepcopy(surface),
            "response_url": f"{self.url}/response",
        }

    async def click(self, surface, what, user=DANA, nth=0, **chosen):
        await self._deliver_ok(self.click_payload(surface, what, user, nth, **chosen))

    async def command(self, text, user=DANA, channel=CHANNEL, command="/checkback"):
        """Returns the answer that came with the acknowledgement, if one did."""
        payload = {"command": command, "text": text, "user_id": user, "channel_id": channel}
        payload |= {"team_id": TEAM, "response_url": f"{self.url}/response"}
        answer = await self._deliver_ok(payload)
        return answer and answer["text"]

    async def _deliver_ok(self, payload):
        status, answer = await self.deliver(payload)
        assert status == 200, (status, answer)
        return answer
