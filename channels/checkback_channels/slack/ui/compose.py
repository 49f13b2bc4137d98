"""An outbox row as the arguments of chat.postMessage."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from uuid import uuid4

from checkback_channels.markdown import as_markdown, protect_words
from checkback_channels.posts import Post
from checkback_channels.slack import ids
from checkback_channels.slack.mentions import Mentions
from checkback_channels.slack.ui import approvals, blocks
from checkback_channels.values import Json

# With a dot in it, Slack drops the metadata and only warns.
EVENT_TYPE = "checkback_post"
MOST_CARDS = 10
# chat.update refuses a longer `text`, and a button's click has to send it again.
MOST_TEXT_BYTES = 4000


def compose(post: Post, groups: Sequence[str], *, plain: bool = False) -> dict[str, Any]:
    """`plain` gives up Markdown, for a text whose blocks Slack has refused."""
    place = ids.Place.parse(post.thread)
    askers = [user for person in post.askers if (user := ids.user_of(person))]
    people = dict.fromkeys(askers, "") | post.reply_to.get("people", {})
    mentions = Mentions(people | post.state.get("people", {}), groups)
    text = mentions.link_names(post.text).strip("\n")
    text = _addressed(text, askers if post.first else ())
    text = text if text.strip() else "…"
    if plain:
        shown = mentions.mrkdwn(protect_words(text) if post.literal else text)
        body = [blocks.section(chunk) for chunk in _chunks(shown)]
    else:
        shown = mentions.markdown(as_markdown(text) if post.literal else text)
        body = [{"type": "markdown", "text": shown}]
    notification = _notification(text, mentions)
    if post.approval:
        body, notification = approvals.request(post.approval), approvals.notification(post.approval)
        if askers and not post.approval.approvers and post.approval.undecided:
            notification = _addressed(notification, askers)
    return {
        "channel": place.channel,
        "thread_ts": place.root,
        # Slack decides whom to notify from `text`, and would derive a live one if it were absent.
        "text": notification,
        "blocks": [*body, *_controls(post)],
        "metadata": {"event_type": EVENT_TYPE, "event_payload": {"delivery_id": post.id}},
        "unfurl_links": False,
        "unfurl_media": False,
    }


def compose_edit(post: Post, groups: Sequence[str], ts: str, plain: bool = False) -> dict[str, Any]:
    """The arguments of chat.update. The buttons are a new edition, so that they work again."""
    whole = compose(replace(post, id=uuid4().hex), groups, plain=plain)
    # Unlike chat.postMessage, this method parses names and links unless told not to.
    return {name: whole[name] for name in ("channel", "text", "blocks")} | {
        "ts": ts,
        "parse": "none",
    }


def delivery_id(message: Json) -> str | None:
    metadata = message.get("metadata") or {}
    if metadata.get("event_type") != EVENT_TYPE:
        return None
    return str((metadata.get("event_payload") or {}).get("delivery_id"))


def fit(text: str, most_bytes: int = MOST_TEXT_BYTES) -> str:
    """Shorten escaped text without leaving half a mention or half an entity."""
    encoded = text.encode(errors="replace")
    if len(encoded) <= most_bytes:
        return text
    kept = encoded[: max(most_bytes - 3, 0)].decode(errors="ignore")
    return re.sub(r"<[^<>]*\Z|&\w{0,4}\Z", "", kept) + "…"


def _addressed(text: str, askers: Sequence[str]) -> str:
    missing = " ".join(f"<@{user}>" for user in dict.fromkeys(askers) if f"<@{user}>" not in text)
    if not missing:
        return text
    # A heading, list, table or code block has to start its own line.
    is_prose = re.match(r"(?!\d+[.)] )(\w|\*\*|<@)[^|\n]*(\n|\Z)", text)
    return f"{missing} {text}" if is_prose else f"{missing}\n\n{text}"


def _notification(text: str, mentions: Mentions) -> str:
    whole = mentions.mrkdwn(text)
    if fit(whole) == whole:
        return whole
    everyone = list(dict.fromkeys(mentions.pieces(text)[1::2]))[:100]
    start = fit(whole, MOST_TEXT_BYTES - sum(len(mention) + 1 for mention in everyone))
    return " ".join([start, *(mention for mention in everyone if mention not in start)])


def _chunks(mrkdwn: str) -> list[str]:
    """Pieces that fit a section, cut outside mentions and entities."""
    chunks = [""]
    for atom in re.findall(r"<[^<>]*>|&\w+;|\w{1,80}|.", mrkdwn, re.DOTALL):
        if len(chunks[-1]) + len(atom) > 3000:
            chunks.append("")
        chunks[-1] += atom
    return chunks


def _controls(post: Post) -> list[Json]:
    cards = list({card.id: card for card in post.confirms}.values())
    shown = [
        part
        for card in cards[:MOST_CARDS]
        for part in blocks.confirmation(card, post.id, named=len(cards) > 1)
    ]
    if len(cards) > MOST_CARDS:
        shown.append(blocks.note(f"And {len(cards) - MOST_CARDS} more. Say `list` to see them."))
    if post.refused_turn:
        allow = blocks.button(
            "Allow here", "allow_here", thread=post.thread, turn=post.refused_turn
        )
        shown.append(blocks.row("allow_here", allow))
    return shown
