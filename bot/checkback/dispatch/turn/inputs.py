"""Questions about a turn's inputs: who set one, since when it is due, and what to call it."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from checkback.proactivity import describe
from checkback_scheduler import Claim, FollowUp, Input


def by_code(item: Input) -> bool:
    return isinstance(item, FollowUp) and item.set_by == "code"


def by_agent(item: Input) -> bool:
    return isinstance(item, FollowUp) and item.set_by == "agent"


def owes_answer(item: FollowUp) -> bool:
    return by_agent(item) and not item.repeats and not item.only_if_news


def latest_person(items: Sequence[Input]) -> str | None:
    return next((item.person for item in reversed(items) if item.person), None)


def label(*follow_ups: FollowUp) -> str:
    named = ", ".join(map(describe.name, follow_ups))
    return f"Follow-up{'s' if len(follow_ups) > 1 else ''} {named}"


def due_since(item: Input) -> datetime:
    return item.due_at if isinstance(item, FollowUp) else item.created_at


def waited(claim: Claim) -> timedelta:
    return claim.now - min(map(due_since, claim.inputs))
