"""Cancels the follow-ups that a person means."""

from collections.abc import Sequence

from checkback.agents.rules.choosing import meant, name
from checkback.agents.rules.follow_up_tools import FollowUpTools
from checkback.agents.rules.requests import Request
from checkback.core.turn import Line


async def cancel(
    tools: FollowUpTools, request: Request, earlier: Sequence[Line], person: str | None
) -> str:
    chosen = meant(tools, request, earlier, person)
    for follow_up in chosen:
        await tools.cancel(follow_up)
    return "\n".join(f"Cancelled: {name(follow_up)}" for follow_up in chosen)
