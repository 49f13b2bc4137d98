"""Answers each input of a turn."""

import json
import re

from checkback.turn import Line, Reply, Turn


async def rule_based_agent(turn: Turn) -> Reply:
    return "\n\n".join([await _answer(turn, line) for line in turn.inputs])


async def _answer(turn: Turn, line: Line) -> str:
    if line.source != "person":
        url = re.search(r"https?://\S+", line.text)
        if line.source == "follow_up" and url and "fetch_url" in turn.tools:
            return (await turn.call("fetch_url", {"url": url[0]})).result
        return line.text
    delay = re.search(r"(\d+) minutes?", line.text)
    if not delay:
        return "I'm rule-based; set CHECKBACK_MODEL to name a model. Try: remind me in 5 minutes."
    if "schedule_follow_up" not in turn.tools:
        return turn.cannot_follow_up or "I can't come back later here."
    arguments = {"instruction": line.text, "delay_minutes": int(delay[1])}
    call = await turn.call("schedule_follow_up", arguments)
    return f"I'll come back on {json.loads(call.result)['when']}." if call.ok else call.result
