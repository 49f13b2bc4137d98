"""App Home: the viewer's follow-ups and, for admins, the policy."""

import json
import zlib

from checkback_channels.controls import (
    Actor,
    ChangeFollowUp,
    ChangePolicy,
    Control,
    Decide,
    Overview,
)
from checkback_channels.slack import ids
from checkback_channels.slack.client.api import Api
from checkback_channels.slack.mentions import escape
from checkback_channels.slack.plain_text import clip
from checkback_channels.slack.ui import approvals, blocks
from checkback_channels.values import Json

# A view holds 100 blocks, and a group of checkboxes 10 options.
MOST_BLOCKS = 100
MOST_FOLLOW_UPS = 50
MOST_REQUESTS = 5
GROUP = 10


class Home:
    """Publishes App Home, and handles what is changed on it."""

    def __init__(self, api: Api) -> None:
        self._api = api

    async def show(self, actor: Actor, news: str = "") -> None:
        overview = await self._api.host.overview(actor)
        shown = [blocks.section(blocks.outcome(news))] if news else []
        shown += _requests(overview)
        shown += _follow_ups(overview) + (_policy(overview) if overview.admin else [])
        if len(shown) > MOST_BLOCKS:
            shown[MOST_BLOCKS - 1 :] = [blocks.note("`/checkback status` lists the rest.")]
        view = {"type": "home", "blocks": shown}
        await self._api.post("views.publish", user_id=ids.user_of(actor.person), view=view)

    async def click(self, actor: Actor, name: str, action: Json) -> None:
        control = await self._control(actor, name, action)
        result = await self._api.host.control(actor, control)
        await self.show(actor, result.text)

    async def _control(self, actor: Actor, name: str, action: Json) -> Control:
        if name == "home_agents":
            return ChangePolicy(agent_ids=_ticked(await self._api.host.overview(actor), action))
        if name == "home_channel":
            return ChangePolicy(allow=[ids.destination_of(action["selected_conversation"])])
        value = json.loads(action["value"])
        if (decision := name.removeprefix("home_")) in approvals.DECISIONS:
            return Decide(value["id"], approvals.DECISIONS[decision])
        if name == "home_cancel":
            return ChangeFollowUp("cancel", value["id"])
        if name == "home_hearing":
            return ChangePolicy(hear_replies=value["on"])
        return ChangePolicy(
            value.get("enabled"), allow=value.get("allow", ()), disallow=value.get("disallow", ())
        )


def _ticked(overview: Overview, action: Json) -> list[str]:
    """A click reports only its own group of checkboxes. The others stay as policy has them."""
    start = int(action["block_id"].rpartition(":")[2])
    chosen = {option["value"] for option in action["selected_options"]}
    return [
        agent
        for place, (agent, allowed) in enumerate(overview.agents)
        if (agent in chosen if start <= place < start + GROUP else allowed)
    ]


def _header(text: str) -> Json:
    return {"type": "header", "text": blocks.label(text)}


def _requests(overview: Overview) -> list[Json]:
    """They come first, so that the limit on blocks never cuts one short."""
    cards = overview.approvals
    shown = [block for card in cards[:MOST_REQUESTS] for block in approvals.request(card, "home_")]
    if len(cards) > MOST_REQUESTS:
        shown.append(blocks.note("More are waiting. They appear here as you decide these."))
    return [_header("Waiting for your approval"), *shown] if cards else []


def _follow_ups(overview: Overview) -> list[Json]:
    rows = [
        blocks.section(blocks.listed(card), blocks.button("Cancel", "home_cancel", id=card.id))
        for card in overview.follow_ups[:MOST_FOLLOW_UPS]
    ]
    empty = "Nothing is pending. Mention me or message me: _check the deploy in 20 minutes_."
    if not overview.enabled:
        empty = "Nothing is pending. Follow-ups are off until an admin turns them on."
    return [_header("Your follow-ups"), *(rows or [blocks.section(empty)])]


def _policy(overview: Overview) -> list[Json]:
    switch = blocks.button(
        "Turn off" if overview.enabled else "Turn on", "home_switch", enabled=not overview.enabled
    )
    return [
        _header("For admins"),
        *(blocks.section(f":warning: {escape(clip(p, 500))}") for p in overview.problems[:5]),
        blocks.section(switch_state(overview), switch),
        _hearing(overview.hear_replies),
        blocks.section("*Agents that may set follow-ups*"),
        *(_agents(overview, start) for start in range(0, len(overview.agents), GROUP)),
        *_destinations(overview),
    ]


def _hearing(on: bool) -> Json:
    words = (
        f"A reply to me needs *{'no' if on else 'a'} mention*. Without one, I hear only the person "
        "I last spoke to in a thread, for an hour. That takes the events `message.channels` and "
        "`message.groups`."
    )
    label = "Require a mention" if on else "Hear replies"
    return blocks.section(words, blocks.button(label, "home_hearing", on=not on))


def switch_state(overview: Overview) -> str:
    paused = " Everything unprompted is *paused*." if overview.paused else ""
    return f"Follow-ups are *{'on' if overview.enabled else 'off'}*.{paused}"


def _agents(overview: Overview, start: int) -> Json:
    group = overview.agents[start : start + GROUP]
    options = {agent: {"text": blocks.label(agent), "value": agent} for agent, _ in group}
    boxes = {
        "type": "checkboxes",
        "action_id": blocks.PREFIX + "home_agents",
        "options": list(options.values()),
    }
    if ticked := [options[agent] for agent, allowed in group if allowed]:
        boxes["initial_options"] = ticked
    return blocks.row(f"agents:{_edition(overview)}:{start}", boxes)


def _destinations(overview: Overview) -> list[Json]:
    picker = {
        "type": "conversations_select",
        "action_id": blocks.PREFIX + "home_channel",
        "placeholder": blocks.label("Allow a channel"),
        "filter": {"include": ["public", "private", "mpim"]},
    }
    adders: list[Json] = [picker]
    if ids.DM_DESTINATION not in overview.allowed_destinations:
        adders.append(blocks.button("Allow DMs", "home_allow", allow=[ids.DM_DESTINATION]))
    rows = [
        blocks.section(
            blocks.destination(name), blocks.button("Remove", "home_remove", disallow=[name])
        )
        for name in overview.allowed_destinations
    ]
    title = blocks.section("*Where follow-ups are allowed*")
    return [title, blocks.row(f"allow:{_edition(overview)}", *adders), *rows]


def _edition(overview: Overview) -> str:
    """Slack keeps what a viewer last picked in a block until the block's id changes."""
    policy = (overview.enabled, overview.agents, overview.allowed_destinations)
    return f"{zlib.crc32(repr(policy).encode()):x}"
