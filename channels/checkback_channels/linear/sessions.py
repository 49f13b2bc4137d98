"""Agent sessions: which thread each belongs to, and keeping their status true.

One mention can arrive both as a comment and as a session event, in either order and at different
replicas. A session shows the status of its latest activity, so it must end on a response.
"""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import AsyncIterator
from datetime import datetime

from checkback_channels.linear.api import Api
from checkback_channels.linear.errors import Duplicate, Rejected
from checkback_channels.linear.events import Activity, Record, Session
from checkback_channels.linear.threads import Thread, derived_id
from checkback_channels.linear.workspace import Workspace
from checkback_channels.protocol import Host
from checkback_channels.values import Json, Unavailable

log = logging.getLogger(__name__)

# Linear gives a webhook five seconds, and the commit needs some of them.
PATIENCE = 2.0
CREATE_ACTIVITY = """mutation CreateActivity($input: AgentActivityCreateInput!) {
  agentActivityCreate(input: $input) { success }
}"""


@contextlib.asynccontextmanager
async def if_quick(what: str) -> AsyncIterator[None]:
    """For a request that is welcome, but must not delay or fail the work around it."""
    try:
        async with asyncio.timeout(PATIENCE):
            yield
    except (TimeoutError, Unavailable, Rejected, LookupError) as error:
        log.warning("Could not %s in Linear: %r", what, error)


class Sessions:
    """Remembers each thread's agent session, and writes its activities."""

    def __init__(self, api: Api, workspace: Workspace, host: Host) -> None:
        self._api = api
        self._workspace = workspace
        self._host = host

    async def open(self, session: Session, thread: Thread) -> None:
        note = {"session": session.id, "thread": str(thread)}
        for name in {session.id, session.comment_id, thread.root} - {None}:
            await self._host.remember(f"linear:session:{name}", note)

    async def known_thread(self, session_or_root: str) -> Thread | None:
        note = await self._host.recall(f"linear:session:{session_or_root}")
        return Thread.parse(note["thread"]) if note else None

    async def note_stop(self, thread: Thread, signal: Activity) -> None:
        if signal.created_at and not await self.stopped_since(thread, signal):
            await self._host.remember(f"{thread}:stop", {"at": signal.created_at.isoformat()})

    async def stopped_since(self, thread: Thread, request: Record) -> bool:
        """Events come in any order: a request can arrive after the stop that was meant for it."""
        note = await self._host.recall(f"{thread}:stop")
        if not (note and request.created_at):
            return False
        return request.created_at < datetime.fromisoformat(note["at"])

    async def greet(self, session: str, message: str) -> bool:
        """Without an activity in its first ten seconds, Linear calls a session unresponsive."""
        if await self._answer(message) is not None:
            return True
        async with if_quick("start a session"):
            await self.add(session, derived_id("thought", message), "thought", "On it.")
            return True
        return False

    async def answer_in(self, thread: Thread, reply_to: Json) -> str | None:
        """The session that a reply goes to, or None for a comment. The same at every attempt."""
        if thread.session or not self._api.as_app or "message" not in reply_to:
            return thread.session
        if reply_to.get("session"):
            session = str(reply_to["session"])
            await self._host.remember(f"linear:answer:{reply_to['message']}", {"session": session})
            return session
        answer = await self._answer(reply_to["message"])
        if answer is None:
            answer = {"session": await self._noted(thread) or await self._ask_linear(thread)}
            await self._host.remember(f"linear:answer:{reply_to['message']}", answer)
        return str(answer["session"]) if answer["session"] else None

    async def settle(self, thread: Thread, message: str) -> None:
        """End a session that was heard of only after its mention had been answered by comment."""
        answer = await self._answer(message)
        if answer and not answer["session"] and (session := await self._noted(thread)):
            async with if_quick("end a session"):
                id = derived_id("settle", message)
                await self.add(session, id, "response", "Answered in the thread.")

    async def add(self, session: str, id: str, kind: str, body: str) -> bool:
        return await self._create(session, id, {"type": kind, "body": body})

    async def show_progress(self, thread: Thread, message: Json, tool: str) -> None:
        """Each of these gives way to the session's next activity, and the last to its response."""
        if session := await self.answer_in(thread, message):
            running = {"type": "action", "action": "Running", "parameter": tool}
            content = running if tool else {"type": "thought", "body": "Thinking."}
            await self._create(session, str(uuid.uuid4()), content)

    async def _create(self, session: str, id: str, content: Json) -> bool:
        activity = {"id": id, "agentSessionId": session, "content": content}
        passing = content["type"] in ("thought", "action")
        try:
            data = await self._api.ask(CREATE_ACTIVITY, input={**activity, "ephemeral": passing})
        except Duplicate:
            return True
        return bool(data["agentActivityCreate"]["success"])

    async def _answer(self, message: str) -> Json | None:
        return await self._host.recall(f"linear:answer:{message}")

    async def _noted(self, thread: Thread) -> str | None:
        note = await self._host.recall(f"linear:session:{thread.root}")
        return note["session"] if note else None

    async def _ask_linear(self, thread: Thread) -> str | None:
        async with if_quick("look for a session"):
            session = (await self._workspace.comment(str(thread.root)))["agentSession"]
            if session and session["appUser"]["id"] == await self._workspace.app_user():
                return str(session["id"])
        return None
