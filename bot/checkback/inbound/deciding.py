"""`approve` and `deny` in a thread. They are commands only where a request can take them."""

from collections.abc import Mapping, Sequence

from checkback.approvals import wording
from checkback.approvals.decisions import Decisions
from checkback.inbound.command_words import Command
from checkback_channels.controls import Actor
from checkback_channels.values import Message
from checkback_scheduler import Approval, Store, ThreadEdit

DECISIONS = ("approve", "deny")


async def has_a_request(store: Store, thread: str, command: Command) -> bool:
    """One that is named gets an answer even if it has been decided."""
    if command.id and await store.approvals(thread=thread, id=command.id):
        return True
    return bool(await store.approvals(thread=thread, unfinished=True, status="pending"))


async def needs_a_profile(store: Store, message: Message, command: Command) -> bool:
    """Whether it may use an asker's right over their request, which a guest does not have."""
    if command.name not in ("snooze", "run_now"):
        return command.name in DECISIONS
    theirs = await store.approvals(thread=message.thread, person=message.person, unfinished=True)
    return any(each.follow_up for each in theirs)


async def decide(
    edit: ThreadEdit,
    decisions: Decisions,
    actor: Actor,
    command: Command,
    called: Mapping[str, str],
) -> str:
    approval = await edit.approvals.get(command.id) if command.id else None
    if approval is None:
        pending = await edit.approvals.find(status="pending")
        if len(pending) != 1 or command.id or command.unclear:
            return _ask_again(command, pending)
        [approval] = pending
        # Without an id, they may mean an earlier request, and must not approve an unseen one.
        posts = await edit.approvals.requests_of(approval)
        if not any(post.status in ("running", "done") for post in posts):
            return f"Nothing changed: request {wording.name(approval)} has not been shown here yet."
    result = await decisions.decide(edit, actor, approval, command.name == "approve", called)
    return result.text


def _ask_again(command: Command, pending: Sequence[Approval]) -> str:
    if not pending:
        return "Nothing waits for a decision here any more."
    why = "Nothing changed." if command.unclear else "Which one?"
    if command.id:
        why = f"Nothing changed: there is no request `{command.id}` here."
    if len(pending) == 1:
        [only] = pending
        return f"{why} To {command.name} {wording.brief(only)}, say `{command.name} {only.id}`."
    listed = "\n".join(f"- {wording.brief(each)}" for each in pending)
    return f"{why} Say `{command.name}` and one id.\n{listed}"
