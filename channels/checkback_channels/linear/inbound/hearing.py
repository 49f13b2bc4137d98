"""Whether a comment that does not mention the bot is an answer to it."""

import asyncio
from datetime import datetime

from checkback_channels.linear.events import Comment
from checkback_channels.linear.mentions import mentions_anyone
from checkback_channels.linear.sessions import PATIENCE
from checkback_channels.linear.threads import Thread, person_id
from checkback_channels.linear.workspace import Workspace
from checkback_channels.protocol import Host


async def answers_the_bot(
    workspace: Workspace, host: Host, thread: Thread, comment: Comment
) -> bool:
    """Linear is asked only about those who were just spoken to. Raises `Unavailable`."""
    if not (comment.parent_id and comment.created_at) or mentions_anyone(comment.body):
        return False
    if not (posts := await host.posts_to_answer(str(thread), person_id(str(comment.user_id)))):
        return False
    # Events come in any order and some never do, so the thread says whose comment was last.
    try:
        async with asyncio.timeout(PATIENCE):
            comments = await workspace.comments(comment.parent_id)
    except LookupError:
        return False
    earlier = [c for c in comments if datetime.fromisoformat(c["createdAt"]) < comment.created_at]
    if not earlier:
        return False
    last = earlier[-1]
    if last["id"] in posts:
        return True
    # A session's response shows as a comment whose id is Linear's own.
    by_the_app = last["user"] and last["user"]["id"] == await workspace.app_user()
    return bool(by_the_app) and not await host.own_posts([last["id"]])
