"""Ending what a delegation led to, once it is taken away.

The issue is the truth, and is read before every turn. Linear's event only makes it sooner.
"""

import asyncio
from collections.abc import Sequence

from checkback_channels.controls import Actor, Withdraw
from checkback_channels.linear.sessions import PATIENCE
from checkback_channels.linear.threads import Thread, derived_id
from checkback_channels.linear.workspace import Workspace
from checkback_channels.protocol import Host
from checkback_channels.values import Json, Unavailable

SESSION_PLACEHOLDER = "This thread is for an agent session"
TAKEN_AWAY = "This issue is no longer delegated to me"
_LINEAR = Actor("linear:delegation", "Linear")
_MOST_THREADS = 10


class Delegations:
    """A delegation has a thread of its own, whose state says `delegated` while it lasts."""

    def __init__(self, workspace: Workspace, host: Host) -> None:
        self._workspace = workspace
        self._host = host

    async def begin(self, thread: Thread, session: str | None) -> None:
        """Note the thread under its issue, where the event that ends it can find it."""
        threads = await self._threads_of(thread.issue)
        threads[str(thread)] = session or threads.get(str(thread))
        latest = dict(list(threads.items())[-_MOST_THREADS:])
        await self._host.remember(f"linear:delegation:{thread.issue}", latest)

    async def follow(
        self, thread: Thread, issue: Json, comments: Sequence[Json], state: Json
    ) -> Json:
        """What a catch-up adds to the state. Raises `Unavailable` to have its turn start anew."""
        if await self._is_ours(issue):
            opened_by_linear = not comments or comments[0]["body"].startswith(SESSION_PLACEHOLDER)
            if opened_by_linear:
                await self.begin(thread, thread.session)
            return {"delegated": True} if opened_by_linear else {}
        if not state.get("delegated") or issue["partial"]:  # the delegate may have been withheld
            return {}
        if (await self._host.control(_LINEAR, Withdraw(str(thread), TAKEN_AWAY))).changed:
            raise Unavailable("the delegation was taken away")
        return {"delegated": False}

    async def check(self, issue_id: str) -> None:
        """Events come late and out of order, so the issue has the last word."""
        if not (threads := await self._threads_of(issue_id)):
            return
        try:
            async with asyncio.timeout(PATIENCE):
                issue = await self._workspace.issue(issue_id)
        except LookupError:
            return
        if issue["partial"] or await self._is_ours(issue):
            return
        for thread, session in threads.items():
            answers = {"message": derived_id("undelegate", thread), "session": session}
            withdraw = Withdraw(thread, TAKEN_AWAY, True, answers if session else None)
            await self._host.control(_LINEAR, withdraw)
        await self._host.remember(f"linear:delegation:{issue_id}", {})

    async def _is_ours(self, issue: Json) -> bool:
        delegate = issue["delegate"]
        return bool(delegate) and delegate["id"] == await self._workspace.app_user()

    async def _threads_of(self, issue: str) -> dict[str, str | None]:
        return dict(await self._host.recall(f"linear:delegation:{issue}") or {})
