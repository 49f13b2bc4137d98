"""`approve` and `deny` in a thread. They are commands only where a request can take them."""

from collections.abc import Mapping

from checkback.approvals import wording
from checkback.approvals.decisions import Decisions
from checkback.inbound.command_words import Command
from checkback_channels.controls import Actor
from checkback_scheduler import Store, ThreadEdit

DECISIONS = ("approve", "deny")


async def has_a_request(store: Store, thread: str, command: Command) -> bool:
    """One that is named gets an answer even if it has been decided."""
    if command.id:
        return bool(await store.approvals(thread=thread, id=command.id))
    return bool(await store.approvals(thread=thread, unfinished=True, status="pending"))


async def decide(
    edit: ThreadEdit,
    decisions: Decisions,
    actor: Actor,
    command: Command,
    called: Mapping[str, str],
) -> str:
    wanted = {"id": command.id} if command.id else {"status": "pending"}
    found = await edit.approvals.find(**wanted)
    if not found:
        return "Nothing waits for a decision here any more."
    if len(found) > 1:
        listed = "\n".join(f"- {wording.name(each)}" for each in found)
        return f"Which one? Say `{command.name}` and its id.\n{listed}"
    [approval] = found
    # Without an id, they may mean an earlier request, and must not approve an unseen one.
    posts = [] if command.id else await edit.approvals.requests_of(approval)
    if not command.id and not any(post.status in ("running", "done") for post in posts):
        return f"Nothing changed: request {wording.name(approval)} has not been shown here yet."
    result = await decisions.decide(edit, actor, approval, command.name == "approve", called)
    return result.text
