"""Where an agent session was opened, and with which words. Linear's event often leaves it out."""

import contextlib
import html
import re
from collections.abc import Collection

from checkback_channels.linear.delegation import SESSION_PLACEHOLDER
from checkback_channels.linear.events import (
    Issue,
    Session,
    SessionCreated,
)
from checkback_channels.linear.issues import shorten
from checkback_channels.linear.mentions import mentions, plain, request_in
from checkback_channels.linear.threads import Thread
from checkback_channels.linear.workspace import Workspace

DIRECTIVE = re.compile(r"<primary-directive-thread\b.*?</primary-directive-thread>", re.DOTALL)
DIRECTIVE_COMMENT = re.compile(r"<comment\b[^>]*>(.*?)</comment>", re.DOTALL)


async def locate(workspace: Workspace, session: Session, in_reply: bool) -> Thread:
    """The thread in which the person wrote, which is where the Comment event points too."""
    issue, start = str(session.issue_id), session.source_comment_id or session.comment_id
    if start is None:
        return Thread(issue, session=session.id)
    if session.source_comment_id or in_reply:
        with contextlib.suppress(LookupError):
            return Thread(issue, (await workspace.comment(start))["parentId"] or start)
    return Thread(issue, session.comment_id or start)


async def opening(
    workspace: Workspace, event: SessionCreated, thread: Thread, names: Collection[str]
) -> tuple[str, str]:
    """The id and the text of what opened a session."""
    session, comment = event.agent_session, event.agent_session.comment
    in_reply = event.previous_comments or session.source_comment_id
    if comment and not in_reply and not comment.body.startswith(SESSION_PLACEHOLDER):
        return comment.id, request_in(comment.body, names)
    if in_reply and (found := await find_mention(workspace, event, thread, names)):
        return found
    if (text := directive(event.prompt_context or "")) and mentions(text, names):
        id = session.source_comment_id or (None if in_reply else session.comment_id)
        return id or session.id, request_in(text, names)
    return session.id, delegation(session.issue or Issue())


async def find_mention(
    workspace: Workspace, event: SessionCreated, thread: Thread, names: Collection[str]
) -> tuple[str, str] | None:
    """The event names the thread's root, not the reply that mentioned the bot."""
    session = event.agent_session
    earlier = {comment.id for comment in event.previous_comments or ()}
    try:
        comments = await workspace.comments(str(thread.root))
    except LookupError:
        return None
    found = [each for each in comments if each["id"] == session.source_comment_id] or [
        each
        for each in comments
        if each["id"] not in {*earlier, thread.root}
        and (each["user"] or {}).get("id") == session.creator_id
        and mentions(each["body"], names)
    ]
    if not found:
        return None
    return found[0]["id"], request_in(found[0]["body"], names)


def directive(prompt_context: str) -> str:
    """The last comment of the thread that Linear marks as the request."""
    thread = DIRECTIVE.search(prompt_context)
    comments = DIRECTIVE_COMMENT.findall(thread[0]) if thread else []
    return html.unescape(comments[-1]) if comments else ""


def delegation(issue: Issue) -> str:
    request = f"I have delegated this issue to you. {issue.identifier}: {issue.title}"
    return f"{request}\n\n{shorten(plain(issue.description or ''))}".strip()
