"""The /checkback command. Only the person who typed it sees the answer."""

import re

from checkback_channels.controls import Actor, ChangePolicy
from checkback_channels.slack import ids
from checkback_channels.slack.client.api import Api
from checkback_channels.slack.client.directory import Directory
from checkback_channels.slack.mentions import escape
from checkback_channels.slack.ui import blocks
from checkback_channels.slack.ui.home import switch_state
from checkback_channels.values import matches

COMMAND = "/checkback"
USAGE = "status | list | allow | disallow | on | off"
HELP = (
    f"`{COMMAND} status` shows what is switched on, and `{COMMAND} list` what is pending here.\n"
    f"For admins: `{COMMAND} on` and `off`; `{COMMAND} allow` and `disallow`, "
    "for this channel or the `#channels` that you name."
)


class Slash:
    """Answers the slash command."""

    def __init__(self, api: Api, directory: Directory) -> None:
        self._api = api
        self._directory = directory

    async def run(self, actor: Actor, channel: str, text: str) -> str:
        """The answer, in mrkdwn."""
        verb, *rest = re.findall(r"<[^<>]*>|[^\s,]+", text) or ["help"]
        match verb.lower(), rest:
            case "status", []:
                return await self._status(actor, channel)
            case "list", []:
                return await self._list(actor, channel)
            case "on" | "off" as state, []:
                return await self._change(actor, ChangePolicy(enabled=state == "on"))
            case "allow" | "disallow" as change, _:
                return await self._change_places(actor, change, rest or ["here"], channel)
        return HELP

    async def _status(self, actor: Actor, channel: str) -> str:
        overview = await self._api.host.overview(actor)
        here = await self._directory.destination(channel)
        allowed = matches(overview.allowed_destinations, here)
        lines = [switch_state(overview), f"They are {'' if allowed else '*not* '}allowed here."]
        if overview.admin:
            agents = ", ".join(f"`{escape(agent)}`" for agent, ticked in overview.agents if ticked)
            places = ", ".join(map(blocks.destination, overview.allowed_destinations))
            lines += [f"Agents: {agents or 'none'}", f"Allowed in: {places or 'nowhere'}"]
            lines += [f":warning: {escape(problem)}" for problem in overview.problems]
        return "\n".join(lines)

    async def _list(self, actor: Actor, channel: str) -> str:
        # All DMs are one destination, so listing it would show other people's.
        own = ids.is_dm(channel) or actor.guest
        overview = await self._api.host.overview(actor, None if own else f"slack:{channel}")
        cards = overview.follow_ups
        if not cards:
            return "You have no pending follow-ups." if own else "No follow-ups are pending here."
        return "\n\n".join(map(blocks.listed, cards))

    async def _change_places(self, actor: Actor, verb: str, words: list[str], channel: str) -> str:
        # Looking a name up would tell anyone which private channels exist.
        overview = await self._api.host.overview(actor)
        listed = overview.allowed_destinations  # a mistake among them is removed as it stands
        try:
            names = [
                await self._destination(word, channel)
                if overview.admin and word not in listed
                else word
                for word in words
            ]
        except LookupError as error:
            return escape(str(error))
        change = ChangePolicy(allow=names) if verb == "allow" else ChangePolicy(disallow=names)
        return await self._change(actor, change)

    async def _destination(self, word: str, channel: str) -> str:
        if word == "here":
            return ids.destination_of(channel)
        if word.lower() in ("dm", "dms"):
            return ids.DM_DESTINATION
        is_bare_name = word != "web" and re.fullmatch(r"[\w.-]+", word)
        return await self._directory.resolve(f"#{word}" if is_bare_name else word) or word

    async def _change(self, actor: Actor, change: ChangePolicy) -> str:
        return blocks.outcome((await self._api.host.control(actor, change)).text)
