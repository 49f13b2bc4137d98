"""A Slack message as the agent reads it: markup undone, blocks and attachments included."""

import re
from collections.abc import Mapping

from checkback_channels.slack.block_text import escaped, has_table, texts
from checkback_channels.slack.ids import USER_ID
from checkback_channels.values import Json

_TOKEN = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_ATTACHMENT_TEXTS = ("pretext", "author_name", "title", "title_link", "text")


def markup_of(message: Json) -> str:
    """Everything that the message shows, still in Slack's markup."""
    text = message.get("text") or ""
    # A person's rich text repeats `text`. An app's `text` is often only a summary.
    repeats_text = bool(text) and not message.get("bot_id")
    blocks = [
        block
        for block in message.get("blocks") or ()
        if not (repeats_text and block.get("type") == "rich_text") or has_table(block)
    ]
    parts = [text, *(words for words in texts(blocks) if words != text)]
    parts += map(_attachment, message.get("attachments") or ())
    names = (each.get("name") or "unnamed" for each in message.get("files") or ())
    parts += [f"[file] {escaped(name)}" for name in names]
    return "\n".join(part for part in parts if part.strip())


def users_in(markup: str) -> list[str]:
    return re.findall(rf"<@({USER_ID})[|>]", markup)


def unnamed_channels_in(markup: str) -> list[str]:
    return re.findall(r"<#([CG][A-Z0-9]+)\|?>", markup)


def without_mention(markup: str, user: str) -> str:
    mention = rf"<@{re.escape(user)}(?:\|[^<>]*)?>"
    markup = re.sub(rf"\A\s*{mention}[:,]?", "", markup)
    return re.sub(rf" ?{mention}", "", markup).strip()


def readable(markup: str, names: Mapping[str, str]) -> str:
    text = _TOKEN.sub(lambda token: _spell(token[1], token[2] or "", names), markup)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def clip(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _spell(target: str, label: str, names: Mapping[str, str]) -> str:
    sign, key = target[0], target[1:]
    if sign in "@#":
        return sign + (names.get(key) or label or key)
    if key.startswith("subteam^"):
        return f"{label or '@group'} ({key.removeprefix('subteam^')})"
    if sign == "!":
        return label or f"@{key}"
    if target.startswith(("mailto:", "tel:")):
        return label or target
    if target == f"http://{label}":  # Slack links a bare name by itself, even `main.py`.
        return label
    start = label.partition("…")[0]
    is_the_address = not start or ("." in start and start in target)
    return target if is_the_address else f"{label} ({target})"


def _attachment(attachment: Json) -> str:
    lines = [attachment.get(key) for key in _ATTACHMENT_TEXTS]
    fields = attachment.get("fields") or ()
    lines += [f"{field.get('title', '')}: {field.get('value', '')}" for field in fields]
    lines += [*texts(attachment.get("blocks")), attachment.get("footer")]
    text = "\n".join(str(line) for line in lines if line) or attachment.get("fallback") or ""
    return f"[attached]\n{text}" if has_table(attachment) else f"[attached] {text}"
