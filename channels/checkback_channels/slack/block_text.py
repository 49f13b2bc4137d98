"""The words in Slack's blocks, in Slack's markup. Tables and lists keep their shape."""

from collections.abc import Iterator
from typing import Any

from checkback_channels.values import Json

_TOKENS = {
    "user": "<@{user_id}>",
    "channel": "<#{channel_id}>",
    "usergroup": "<!subteam^{usergroup_id}>",
    "broadcast": "<!{range}>",
    "emoji": ":{name}:",
}
_TABLES = ("table", "data_table")


def texts(node: Any) -> Iterator[str]:
    """Walks any block, so that kinds Slack adds later are read too."""
    if isinstance(node, list):
        for child in node:
            yield from texts(child)
    elif isinstance(node, dict):
        kind = node.get("type")
        if kind in _TABLES:
            yield _table(node.get("rows") or ())
        elif kind == "rich_text":
            yield "\n".join(text.rstrip("\n") for text in texts(node.get("elements")))
        elif kind == "rich_text_list":
            yield _list(node)
        elif kind == "rich_text_quote":
            yield "\n".join(f"&gt; {line}" for line in _run(node).splitlines())
        elif kind == "rich_text_preformatted":
            yield f"```\n{_run(node)}\n```"
        elif kind == "rich_text_section":
            yield _run(node)
        elif kind in ("raw_text", "raw_number"):
            yield escaped(node.get("text") or node.get("value"))
        elif kind == "button":
            if node.get("url"):
                yield f"<{node['url']}|{''.join(texts(node.get('text')))}>"
        elif isinstance(words := node.get("text", node.get("alt_text")), str):
            yield words
        else:
            yield from texts([child for key, child in node.items() if key != "options"])


def has_table(node: Any) -> bool:
    if isinstance(node, dict):
        return node.get("type") in _TABLES or has_table(list(node.values()))
    return isinstance(node, list) and any(map(has_table, node))


def _table(rows: Any) -> str:
    """In Markdown. A blank cell comes as null, and a row may be short."""
    cells = [[_cell(cell) for cell in row] for row in rows if isinstance(row, list)]
    if not (width := max(map(len, cells), default=0)):
        return ""
    cells.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in cells)


def _cell(cell: Any) -> str:
    """On one line. A bar in a link's markup is Slack's own, and goes when the link is read."""
    text = "\n".join(texts(_with_bars_escaped(cell))).strip()
    return "&lt;br&gt;".join(text.splitlines())


def _with_bars_escaped(node: Any, key: str = "") -> Any:
    if isinstance(node, dict):
        return {name: _with_bars_escaped(child, name) for name, child in node.items()}
    if isinstance(node, list):
        return [_with_bars_escaped(child) for child in node]
    if isinstance(node, str):
        return node.replace("|", "%7C" if key == "url" else "\\|")
    return node


def _list(node: Json) -> str:
    indent, first = "  " * (node.get("indent") or 0), (node.get("offset") or 0) + 1
    return "\n".join(
        f"{indent}{f'{number}.' if node.get('style') == 'ordered' else '-'} {item}"
        for number, item in enumerate(texts(node.get("elements")), start=first)
    )


def _run(node: Json) -> str:
    return "".join(map(_element, node.get("elements") or ()))


def _element(element: Json) -> str:
    if element.get("url") and element.get("type") != "emoji":
        return f"<{element['url']}|{escaped(element.get('text') or element.get('fallback'))}>"
    if token := _TOKENS.get(element.get("type", "")):
        return token.format_map(element)
    said = (element.get(key) for key in ("text", "fallback", "value", "timestamp"))
    text = escaped(next((each for each in said if each is not None), None))
    return f"~{text}~" if (element.get("style") or {}).get("strike") else text


def escaped(value: object) -> str:
    text = "" if value is None else str(value)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
