"""Clicks on a post's buttons. The bot decides whether the person who clicked may."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from checkback_channels.controls import Actor, AllowHere, ChangeFollowUp, Decide
from checkback_channels.slack.client.api import Api
from checkback_channels.slack.mentions import escape
from checkback_channels.slack.ui import approvals, blocks
from checkback_channels.slack.ui.compose import fit
from checkback_channels.values import Json

_CHANGES: dict[str, Literal["cancel", "snooze", "run_now", "renew", "keep", "adopt"]] = {
    "cancel": "cancel",
    "snooze": "snooze",
    "run_now": "run_now",
    "renew": "renew",
    "keep": "keep",
    "adopt": "adopt",
}


class Buttons:
    """Turns a click into a control, and updates the post that was clicked."""

    def __init__(self, api: Api) -> None:
        self._api = api

    async def click(self, actor: Actor, name: str, click: Json) -> None:
        value = json.loads(click["actions"][0]["value"])
        if name == "allow_here":
            await self._allow_here(actor, value, click)
        elif name in approvals.DECISIONS:
            # The bot edits the post itself, however the request was decided.
            result = await self._api.host.control(
                actor, Decide(value["id"], approvals.DECISIONS[name])
            )
            if not result.changed:
                await self.whisper(click, result.text)
        elif name in _CHANGES:
            await self._change(actor, name, value, click)

    async def whisper(self, click: Json, text: str) -> None:
        """Tell only the person who clicked."""
        await self._api.post(
            "chat.postEphemeral",
            channel=click["container"]["channel_id"],
            thread_ts=click["container"].get("thread_ts"),
            user=click["user"]["id"],
            text=escape(text),
        )

    async def _change(self, actor: Actor, name: str, value: Json, click: Json) -> None:
        once = f"slack:{value['edition']}:{value['id']}:{name}"
        change = ChangeFollowUp(
            _CHANGES[name], value["id"], value["thread"], blocks.SNOOZE_MINUTES, once
        )
        result = await self._api.host.control(actor, change)
        card = result.follow_up
        # A refused click leaves live buttons alone, for those who may use them.
        if card and (result.ok or card.status not in blocks.ACTIVE):
            if name == "run_now" and card.status == "pending" and not card.timing:
                card = replace(card, status="running")
            edition = f"{click['container']['message_ts']}:{click['actions'][0]['action_ts']}"
            old = [f"when:{card.id}", f"buttons:{card.id}"]
            await self._swap(click, old, blocks.confirmation(card, edition))
        if not result.ok:
            await self.whisper(click, result.text)

    async def _allow_here(self, actor: Actor, value: Json, click: Json) -> None:
        result = await self._api.host.control(actor, AllowHere(value["thread"], value["turn"]))
        if not result.ok:
            await self.whisper(click, result.text)
            return
        by = f" by {escape(actor.name)}" if result.changed else ""
        await self._swap(click, ["allow_here"], [blocks.note(f"Follow-ups are allowed here{by}.")])

    async def _swap(self, click: Json, names: Sequence[str], new: Sequence[Json]) -> None:
        """Put new blocks in the place of the named ones, and keep the rest of the message."""
        message = click.get("message") or {}
        old_ids = {blocks.PREFIX + name for name in names}
        shown = message.get("blocks") or []
        places = [n for n, block in enumerate(shown) if block.get("block_id") in old_ids]
        if not places:
            return
        await self._api.post(
            "chat.update",
            channel=click["container"]["channel_id"],
            ts=click["container"]["message_ts"],
            text=fit(message.get("text") or "…"),
            blocks=[*shown[: places[0]], *new, *shown[places[-1] + 1 :]],
            # Unlike chat.postMessage, this method parses names and links unless told not to.
            parse="none",
        )
