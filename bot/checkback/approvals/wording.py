"""An approval in words, always from its row."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from checkback.policy.policy import Policy
from checkback.proactivity import describe
from checkback.text import either
from checkback.times import first_zone, local
from checkback.watches.state import Watch
from checkback_channels.markdown import protect_words
from checkback_channels.posts import ApprovalCard
from checkback_scheduler import Approval, FollowUp, Reason

# Python calls these printable, but they show nothing: fillers, joiners and variation selectors.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
_BRIEF_CHARS = 100
_WHY_NOT: dict[str, str] = {
    Reason.STOPPED: "someone said stop",
    Reason.CANCELLED_BY_PERSON: "someone cancelled it, or its follow-up",
    Reason.CANCELLED_BY_AGENT: "the agent cancelled or replaced its follow-up",
    Reason.CANCELLED_BY_CODE: "the application cancelled its follow-up",
    Reason.FOLLOW_UP_CHANGED: "its follow-up's time was changed, which needs a new approval",
    Reason.HANDED_OVER: "its follow-up has a new owner",
    Reason.UNUSED: "its follow-up ended without making the call",
    Reason.FORGOTTEN: "someone behind it was forgotten",
    Reason.NOT_AN_APPROVER: "the person who approved it may no longer do so",
    Reason.TOOL_GONE: "the agent no longer has that tool",
    Reason.DESTINATION_NOT_ALLOWED: "the policy does not allow follow-ups here",
}
_STATES = {
    "denied": "Denied. It did not run.",
    "done": "Approved, and it ran.",
    "failed": "Approved and run, but the tool reported an error.",
    "unknown": "Approved and started, but its outcome is unknown: it may or may not have had its "
    "effect. It will not be run again, so check before you ask for it again.",
}


def call(approval: Approval) -> str:
    """The tool, then each argument as JSON on a line of its own, with nothing left invisible.

    No value can start a line, so none can pass for another argument or close a code fence.
    """
    lines = [f"  {_name(name)}: {_json(value)}" for name, value in approval.arguments.items()]
    return "\n".join([_name(approval.tool), *lines])


def name(approval: Approval) -> str:
    return f"`{approval.id}` ({protect_words(_name(approval.tool))})"


def brief(approval: Approval) -> str:
    """To tell requests apart. Arguments are shown whole or not at all."""
    words = call(approval).replace("\n  ", " ", 1).replace("\n  ", ", ")
    if len(words) > _BRIEF_CHARS or "`" in words:
        return name(approval)
    return f"`{approval.id}` (`{words}`)"


def state(approval: Approval, now: datetime) -> str:
    if approval.is_undecided(now):
        ends = min(approval.expires_at, approval.due_at or approval.expires_at)
        return f"It expires {local(ends, first_zone(approval.timezone))}."
    if approval.status in ("pending", "expired"):
        why = "it could not start within a day" if approval.decided_by else "nobody decided in time"
        return f"Expired: {why}. It did not run."
    if approval.status == "cancelled":
        why = _WHY_NOT.get(approval.reason or "", "its thread could not be served")
        return f"Withdrawn: {why}. It did not run."
    if approval.status == "approved":
        waits = "Approved in advance." if approval.follow_up else "Approved, and about to run."
        return "Approved, and running." if approval.running else waits
    return _STATES[approval.status]


def news(approval: Approval, now: datetime) -> str:
    return f"Request {name(approval)}: {state(approval, now)}"


def erased(id: str) -> str:
    why = _WHY_NOT[Reason.FORGOTTEN]
    return f"Request `{id}` was deleted: {why}. If it had not started, it will not run."


def terms(follow_up: FollowUp, policy: Policy) -> str:
    """When a call that is approved in advance may run."""
    if follow_up.watch is None:  # approving it lifts quiet hours
        at = describe.when(replace(follow_up, due_at=follow_up.slot_at))
        when = f"at {at}, even in quiet hours"
    else:
        watch = _whole(describe.card(replace(follow_up, approved=True), policy).summary, follow_up)
        when = f"only if this watch finds what it waits for, and not at its deadline: {watch}"
    instruction = protect_words(_visible(" ".join(follow_up.instruction.split())))
    return (
        f"It may run once, {when}. "
        f"The agent then decides, following the instruction of `{follow_up.id}`: “{instruction}”"
    )


def card(
    approval: Approval,
    follow_up: FollowUp | None,
    policy: Policy,
    destination: str | None,
    now: datetime,
) -> ApprovalCard:
    return ApprovalCard(
        approval.id,
        approval.thread,
        call(approval),
        approval.is_undecided(now),
        state(approval, now),
        terms(follow_up, policy) if follow_up and approval.waiting else "",
        policy.approvers_in(destination),
    )


def who_can(approval: Approval, approvers: Sequence[str], names: Mapping[str, str]) -> str:
    def called(person: str) -> str:
        return describe.person(names.get(person), person)

    if approvers:
        return f"Only {either([called(person) for person in approvers])} can decide that."
    if approval.person is None:
        return "Only an admin can decide that."
    return (
        f"Only an admin can decide that, or {called(approval.person)}, who asked, unless they are "
        "a guest."
    )


def _whole(summary: str, follow_up: FollowUp) -> str:
    """A summary cuts a long condition short, and an approver must see all of it."""
    watch = Watch.of(follow_up)
    parts = filter(None, [watch.url, watch.argument, *watch.words, watch.condition])
    cut = [protect_words(_json(part)) for part in parts if part not in summary]
    return _visible(summary) + (f" (also, in full: {', '.join(cut)})" if cut else "")


def _name(text: str) -> str:
    return text if re.fullmatch(r"[\w.-]+", text, re.ASCII) else _json(text)


def _json(value: object) -> str:
    return _visible(json.dumps(value, ensure_ascii=False))


def _visible(text: str) -> str:
    """Control and direction characters become the escapes that JSON has for them."""
    return "".join(
        each if each.isprintable() and not _INVISIBLE.match(each) else _escape(each)
        for each in text
    )


def _escape(character: str) -> str:
    return "\\u007f" if character == "\x7f" else json.dumps(character)[1:-1]
