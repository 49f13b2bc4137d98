"""The fake Slack's users, conversations and messages, and the API methods over them."""

import re
import time
from collections import defaultdict
from decimal import Decimal

from tests.support.fake_slack.rules import Refusal

# The ids of the recorded payloads, so that those replay as they are.
TEAM, BOT_USER, BOT_ID = "T00FAKE00AA", "U00FAKEBOT01", "B00FAKEBOT01"
CHANNEL, DANA = "C00FAKECHAN1", "U00FAKEUSER1"
SAM, ADMIN, GUEST, OUTSIDER = "U0SAM", "U0ADMIN", "U0GUEST", "U0OUTSIDER"
PRIVATE, GROUP_DM, SHARED, DM = "C0PRIVATE", "C0GROUPDM", "C0SHARED", "D0A5319PS02"


class Workspace:
    def __init__(self):
        self.users = {}
        self.conversations = {}
        self.messages = defaultdict(dict)
        """By channel, then by ts."""
        self.posts = []
        """The arguments of each accepted chat.postMessage, with its `ts` and monotonic `at`."""
        self.whispers = []
        self.homes = {}
        self.reactions = set()
        self.files = {}
        """By id: what Slack says of it, and its bytes."""
        self.is_agent = False
        self.statuses = {}
        """The agent status, by channel and root."""
        self.page_size = 200
        self.keeps_metadata = True
        self._last_ts = 0
        self.add_user(BOT_USER, "checkback", is_bot=True)
        self.add_user(DANA, "Dana", tz="Europe/Berlin")
        self.add_user(SAM, "Sam Lee", tz="America/Toronto")
        self.add_user(ADMIN, "Ada", is_admin=True)
        self.add_user(GUEST, "Gil", is_restricted=True)
        self.add_user(OUTSIDER, "Olu", team_id="T0OTHER", is_admin=True)
        self.add_conversation(CHANNEL, "deploys")
        self.add_conversation(PRIVATE, "incident", "private_channel")
        self.add_conversation(GROUP_DM, "mpdm-dana--sam-1", "mpim")
        self.add_conversation(SHARED, "partners", is_ext_shared=True)
        self.add_conversation(DM, "", "im")

    def add_user(self, user, name, **fields):
        profile = {"display_name": name, "real_name": name}
        self.users[user] = {"id": user, "team_id": TEAM, "profile": profile, **fields}

    def add_conversation(self, channel, name, kind="public_channel", **fields):
        self.conversations[channel] = {
            "id": channel,
            "name": name,
            "kind": kind,
            "is_member": True,
            "is_private": kind != "public_channel",
            "is_mpim": kind == "mpim",
            "is_im": kind == "im",
            **fields,
        }

    def next_ts(self):
        self._last_ts = max(self._last_ts + 1, time.time_ns() // 1000)
        return f"{self._last_ts // 10**6}.{self._last_ts % 10**6:06}"

    def write(self, text, user=DANA, channel=CHANNEL, thread_ts=None, **fields):
        """Put a message in the workspace without telling the bot."""
        message = {"type": "message", "user": user, "text": text, "thread_ts": thread_ts}
        message |= {"ts": self.next_ts(), "channel": channel, **fields}
        message = {key: value for key, value in message.items() if value is not None}
        self.messages[channel][message["ts"]] = message
        return message

    def delete(self, message):
        """As in Slack, a root that has replies leaves a tombstone."""
        channel, ts = message["channel"], message["ts"]
        if self.replies(message):
            text = "This message was deleted."
            self.write(text, "USLACKBOT", channel, ts, ts=ts, subtype="tombstone")
        else:
            del self.messages[channel][ts]

    def replies(self, root):
        everything = self.messages[root["channel"]].values()
        return [m for m in everything if m.get("thread_ts") == root["ts"] != m["ts"]]

    def top_level(self, channel):
        return [
            m for m in self.messages[channel].values() if m.get("thread_ts", m["ts"]) == m["ts"]
        ]

    def answers(self, root):
        """The bot's messages under a root, as they are now."""
        return [message for message in self.replies(root) if message.get("bot_id") == BOT_ID]

    def auth_test(self, _):
        me = {"user": "checkback", "user_id": BOT_USER, "bot_id": BOT_ID}
        return {"team": "Acme", "team_id": TEAM, "url": "https://acme.example/", **me}

    def users_info(self, arguments):
        if arguments["user"] not in self.users:
            raise Refusal("user_not_found")
        return {"user": self.users[arguments["user"]]}

    def users_list(self, arguments):
        return self._page("members", list(self.users.values()), arguments)

    def conversations_info(self, arguments):
        return {"channel": self._visible(arguments["channel"])}

    def conversations_list(self, arguments):
        kinds = arguments.get("types", "public_channel").split(",")
        found = [
            each
            for each in self.conversations.values()
            if each["kind"] in kinds
            and (each["is_member"] or not each["is_private"])
            and not (each.get("is_archived") and arguments.get("exclude_archived") == "1")
        ]
        return self._page("channels", found, arguments)

    def conversations_replies(self, arguments):
        root = self._joined(arguments["channel"]).get(arguments["ts"])
        if root is None:
            raise Refusal("thread_not_found")
        page = self._page("messages", _since(self.replies(root), arguments), arguments)
        return {**page, "messages": _shown([root, *page["messages"]], arguments)}

    def conversations_history(self, arguments):
        self._joined(arguments["channel"])
        newest_first = _since(self.top_level(arguments["channel"]), arguments)[::-1]
        page = self._page("messages", newest_first, arguments)
        return {**page, "messages": _shown(page["messages"], arguments)}

    def chat_postMessage(self, arguments):
        channel, root = arguments["channel"], arguments.get("thread_ts")
        # Under a deleted root there is no error: the post lands at the top level.
        root = root if root in self._writable(channel) else None
        metadata = arguments.get("metadata") or {}
        kept = self.keeps_metadata and re.fullmatch(r"[\w-]+", metadata.get("event_type", ""))
        extras = {"blocks": arguments.get("blocks"), "metadata": metadata if kept else None}
        message = self.write(
            arguments.get("text"), BOT_USER, channel, root, bot_id=BOT_ID, **extras
        )
        self.posts.append({**arguments, "ts": message["ts"], "at": time.monotonic()})
        return {"channel": channel, "ts": message["ts"], "message": message}

    def chat_postEphemeral(self, arguments):
        self._writable(arguments["channel"])
        self.whispers.append(arguments)
        return {"message_ts": self.next_ts()}

    def chat_update(self, arguments):
        changes = {key: arguments[key] for key in ("text", "blocks") if key in arguments}
        self._own(arguments, "cant_update_message").update(changes)
        return {"channel": arguments["channel"], "ts": arguments["ts"]}

    def chat_delete(self, arguments):
        self.delete(self._own(arguments, "cant_delete_message"))
        return {"channel": arguments["channel"], "ts": arguments["ts"]}

    def reactions_add(self, arguments):
        if _reaction(arguments) in self.reactions:
            raise Refusal("already_reacted")
        self.reactions.add(_reaction(arguments))
        return {}

    def reactions_remove(self, arguments):
        if _reaction(arguments) not in self.reactions:
            raise Refusal("no_reaction")
        self.reactions.remove(_reaction(arguments))
        return {}

    def files_info(self, arguments):
        if arguments["file"] not in self.files:
            raise Refusal("file_not_found")
        return {"file": self.files[arguments["file"]][0]}

    def agents_sessions_setStatus(self, arguments):
        if not self.is_agent:
            raise Refusal("feature_disabled")
        if "thread_ts" not in arguments:
            raise Refusal("thread_ts_required")
        self.statuses[arguments["channel_id"], arguments["thread_ts"]] = arguments["status"]
        return {}

    def views_publish(self, arguments):
        self.homes[arguments["user_id"]] = arguments["view"]
        return {"view": arguments["view"]}

    def _visible(self, channel):
        found = self.conversations.get(channel)
        if found is None or (found["is_private"] and not found["is_member"]):
            raise Refusal("channel_not_found")
        return found

    def _joined(self, channel):
        if not self._visible(channel)["is_member"]:
            raise Refusal("not_in_channel")
        return self.messages[channel]

    def _writable(self, channel):
        if self._visible(channel).get("is_archived"):
            raise Refusal("is_archived")
        return self._joined(channel)

    def _own(self, arguments, error):
        message = self._joined(arguments["channel"]).get(arguments["ts"])
        if message is None or message.get("bot_id") != BOT_ID:
            raise Refusal("message_not_found" if message is None else error)
        return message

    def _page(self, name, items, arguments):
        start = int(arguments.get("cursor", 0))
        end = start + min(int(arguments.get("limit", 100)), self.page_size)
        more = end < len(items)
        cursor = {"next_cursor": str(end) if more else ""}
        return {name: items[start:end], "has_more": more, "response_metadata": cursor}


def _since(messages, arguments):
    return [m for m in messages if Decimal(m["ts"]) > Decimal(arguments.get("oldest", 0))]


def _shown(messages, arguments):
    with_metadata = arguments.get("include_all_metadata") in ("1", "true", True)
    hidden = {"channel"} if with_metadata else {"channel", "metadata"}
    return [{key: value for key, value in m.items() if key not in hidden} for m in messages]


def _reaction(arguments):
    return arguments["channel"], arguments["timestamp"], arguments["name"]
