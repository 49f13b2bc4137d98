"""Recognising a tool call that a model wrote as text, because its server did not parse it."""

import re
from collections.abc import Collection
from functools import lru_cache

from checkback.agents.model.replies.quoting import outside_quotes

_MARKUP = (
    r"<(?:\w+:)?(?:tool_calls?|tool_use|function_calls?|toolcall)>\s*(?:[<{\[]|\w+\s*[(<{\n]|\Z)"
    r"|<function=|<invoke name=|\[TOOL_(?:CALLS|REQUEST)\]|<\|python_tag\|>|\bto=functions\."
    r"|<[|\uff5c]tool[_\u2581]call"
)
_ONE_BLOCK = re.compile(r"\A```\w*\s((?:(?!```).)*)```\Z|\A`([^`]*)`\Z", re.DOTALL)


def is_written_call(text: str, tools: Collection[str]) -> bool:
    """One that an answer quotes is none. A reply that is nothing but a quoted call is one."""
    if block := _ONE_BLOCK.match(text.strip()):
        text = block[1] or block[2] or ""
    return any(match["found"] for match in _calls_of(frozenset(tools)).finditer(text))


@lru_cache(maxsize=64)
def _calls_of(tools: frozenset[str]) -> re.Pattern[str]:
    name = f"(?:functions\\.)?(?:{'|'.join(map(re.escape, tools))})"
    naming = rf"""["'](?:name|tool|tool_name|function|action)["']\s*:\s*["']{name}["']"""
    giving = r"""["'](?:arguments|parameters|args|input|action_input)["']\s*:"""
    as_json = rf"\{{[^{{}}]*{naming}\s*(?:,\s*{giving}|\}}\s*\Z)|\{{\s*{giving}.{{0,999}}{naming}"
    as_code = rf"^[ \t\[]*{name}(?:\((?:\s*\w+\s*=|[{{\"')])|\s*\{{\s*\")|\A\s*stay_silent\s*\Z"
    return outside_quotes(f"{_MARKUP}|{as_json}|{as_code}")
