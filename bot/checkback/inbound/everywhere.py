"""`list all` and `stop all`: one person's follow-ups, in every thread."""

from checkback.messaging.running_channels import RunningChannels
from checkback.policy.policy import Policy
from checkback.proactivity import describe
from checkback.proactivity.across_threads import active_or_revivable
from checkback.proactivity.changes import Changes
from checkback.proactivity.requester import Requester
from checkback.text import counted, one_line
from checkback_channels.markdown import protect_words
from checkback_channels.values import Message
from checkback_scheduler import Reason, Store, Thread
from checkback_scheduler.reports import search

_MOST_LISTED = 200


async def list_all(
    store: Store, channels: RunningChannels, policy: Policy, message: Message
) -> str:
    here = await store.thread(message.thread)
    if not message.private or (here and here.owner not in (None, message.person)):
        return "`list all` works only in a private thread of your own. `list` shows what is here."
    wanted = search.Filter("active", person=message.person)
    found = await search.search(store.database, wanted, _MOST_LISTED + 1)
    lines = [
        f"- {describe.line(row.follow_up, policy)} ({_place(row.thread, message, channels)})"
        for row in found[:_MOST_LISTED]
    ]
    if not lines:
        return "You have nothing pending in any thread."
    more = [f"These are the first {_MOST_LISTED}."] * (len(found) > _MOST_LISTED)
    if any(row.thread.id != message.thread for row in found):
        more.append("To change or cancel one, say so in its own thread.")
    return "\n\n".join(["\n".join(["Yours, in every thread:", *lines]), *more])


async def stop_all(store: Store, policy: Policy, requester: Requester) -> str:
    """It mutes nothing. The answer names none of them, since others may read it."""
    person, cancelled, withdrawn = requester.id, 0, 0
    theirs = await active_or_revivable(store, person=person, set_by="agent")
    requests = await store.approvals(person=person, unfinished=True)
    for thread in sorted({f.thread for f in theirs} | {each.thread for each in requests}):
        async with store.edit(thread) as edit:
            waiting = await edit.approvals.waiting(person=person)
            reason = Reason.CANCELLED_BY_PERSON
            withdrawn += len(await edit.approvals.withdraw(waiting, reason, person, tell=False))
            here = await edit.follow_ups(person=person, set_by="agent")
            cancelled += len(await Changes(edit, requester, policy).cancel_for_good(*here))
    said = [f"I cancelled {counted(cancelled, 'follow-up')} of yours."] * bool(cancelled)
    said += [f"I withdrew {counted(withdrawn, 'request')} for approval."] * bool(withdrawn)
    said = said or ["Nothing that you asked for was pending in any thread."]
    if await store.follow_ups(person=person, set_by="code", active=True, limit=1):
        said.append("What the application set for you goes on.")
    return " ".join(said)


def _place(thread: Thread, message: Message, channels: RunningChannels) -> str:
    if thread.id == message.thread:
        return "here"
    title = thread.title if thread.owner == message.person else ""
    name = thread.destination_label or title or thread.destination or thread.channel
    link = channels.link(thread.id) or ""
    return f"in {protect_words(one_line(name, 40))}" + (f", {link}" if "://" in link else "")
