"""Turning Linear's events into messages and controls."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass

from checkback_channels.controls import Actor, Stop
from checkback_channels.linear.delegation import Delegations
from checkback_channels.linear.events import (
    Activity,
    Comment,
    CommentEvent,
    Event,
    IssueUpdated,
    ReactionEvent,
    Record,
    Session,
    SessionCreated,
    SessionPrompted,
    Unassigned,
)
from checkback_channels.linear.files import files_in
from checkback_channels.linear.inbound.hearing import answers_the_bot
from checkback_channels.linear.inbound.opening import locate, opening
from checkback_channels.linear.mentions import mentions, plain, request_in
from checkback_channels.linear.sessions import PATIENCE, Sessions, if_quick
from checkback_channels.linear.threads import Thread, derived_id, person_id
from checkback_channels.linear.workspace import Workspace
from checkback_channels.protocol import Host
from checkback_channels.values import Message

ONLY_PEOPLE = "I take requests only from people. Mention me here to start."
ONLY_ISSUES = "I work only on issues. Mention me in a comment on one, or delegate one to me."


@dataclass(frozen=True)
class Request:
    """What a person asked in a session. Its id is their comment's, where there is one."""

    id: str
    text: str
    user: str
    name: str


class Inbound:
    """Decides whether an event is addressed to the bot, and hands it to the host."""

    def __init__(
        self, workspace: Workspace, sessions: Sessions, host: Host, name: str | None
    ) -> None:
        self._workspace = workspace
        self._sessions = sessions
        self._host = host
        self._name = name
        self._delegations = Delegations(workspace, host)

    async def take(self, event: Event) -> None:
        """Returns once the event is committed. Raises `Unavailable` to have it sent again."""
        if isinstance(event, CommentEvent):
            await self._comment(event)
        elif isinstance(event, ReactionEvent):
            await self._overhear(event.data.comment, event.data.user_id)
        elif isinstance(event, Unassigned):
            await self._delegations.check(event.notification.issue_id)
        elif isinstance(event, IssueUpdated):
            if "delegateId" in (event.updated_from or {}):
                await self._delegations.check(event.data.id)
        elif event.agent_session.issue_id is None:
            session = event.agent_session
            source = event.agent_activity if isinstance(event, SessionPrompted) else session
            await self._decline(session, source, ONLY_ISSUES)
        elif isinstance(event, SessionCreated):
            await self._created(event)
        else:
            await self._prompted(event)

    async def _comment(self, event: CommentEvent) -> None:
        comment = event.data
        if not (comment.issue_id and comment.user_id and event.by_person):
            return
        if comment.parent_id:
            await self._overhear(comment, comment.user_id)
        may_answer = comment.parent_id and self._host.rules.hear_replies
        if not (may_answer or "@" in plain(comment.body)):
            return
        app, names = await self._identity()
        addressed = mentions(comment.body, names)
        if comment.user_id == app or not (addressed or may_answer):
            return
        if await self._host.own_posts([comment.id]):
            return
        root = comment.parent_id or comment.id
        in_session = await self._sessions.known_thread(root)
        thread = in_session or Thread(comment.issue_id, root)
        if not (addressed or await answers_the_bot(self._workspace, self._host, thread, comment)):
            return
        if await self._sessions.stopped_since(thread, comment):
            return
        await self._host.receive(
            Message(
                thread=str(thread),
                person=person_id(comment.user_id),
                text=request_in(comment.body, names),
                id=comment.id,
                name=comment.user.name if comment.user else "",
                data={"message": comment.id},
                files=files_in(comment.body),
                overheard=not addressed,
                # In a session it comes again as a prompt, which needs no mention.
                mention="" if in_session else f"@{min(names)}",
            )
        )

    async def _overhear(self, comment: Comment | None, user: str | None) -> None:
        """By its issue, since a reaction does not say which thread its comment is in."""
        if comment and comment.issue_id and user:
            await self._host.overhear(f"linear:{comment.issue_id}", person_id(user))

    async def _created(self, event: SessionCreated) -> None:
        session = event.agent_session
        app, names = await self._identity()
        if session.creator_id in (None, app) or (session.creator and not session.creator.is_person):
            # A turn would run with a person's authority, and outside the caps on unprompted work.
            await self._decline(session, session, ONLY_PEOPLE)
            return
        async with asyncio.timeout(PATIENCE):
            thread = await locate(self._workspace, session, bool(event.previous_comments))
            id, text = await opening(self._workspace, event, thread, names)
        name = session.creator.name if session.creator else ""
        request = Request(id, text, str(session.creator_id), name)
        if id == session.id and not (event.previous_comments or session.source_comment_id):
            await self._delegations.begin(thread, session.id)
        await self._receive(session, thread, request, session)

    async def _decline(self, session: Session, source: Record, why: str) -> None:
        async with if_quick("decline a session"):
            await self._sessions.add(session.id, derived_id("decline", source.id), "response", why)

    async def _prompted(self, event: SessionPrompted) -> None:
        session, activity = event.agent_session, event.agent_activity
        if not activity.user.is_person:
            return
        thread = await self._sessions.known_thread(session.id)
        if thread is None:
            async with asyncio.timeout(PATIENCE):
                thread = await locate(self._workspace, session, in_reply=False)
        if activity.signal == "stop":
            await self._stop(session, thread, activity)
            return
        _, names = await self._identity()
        text = request_in(activity.content.body or "", names)
        id = activity.source_comment_id or activity.id
        request = Request(id, text, activity.user_id, activity.user.name)
        await self._receive(session, thread, request, activity)

    async def _receive(
        self, session: Session, thread: Thread, request: Request, source: Record
    ) -> None:
        if await self._sessions.stopped_since(thread, source):
            return
        # The thought goes first. After the response, it would leave the session looking busy.
        greeted = await self._sessions.greet(session.id, request.id)
        await self._sessions.open(session, thread)
        message = Message(
            thread=str(thread),
            person=person_id(request.user),
            text=request.text,
            id=request.id,
            aliases=[source.id] if source.id != request.id else [],
            name=request.name,
            data={"message": request.id, "session": session.id, "greeted": greeted},
            files=files_in(request.text),
        )
        if not await self._host.receive(message):
            await self._sessions.settle(thread, request.id)

    async def _stop(self, session: Session, thread: Thread, activity: Activity) -> None:
        actor = Actor(person_id(activity.user_id), activity.user.name)
        reply_to = {"message": activity.id, "session": session.id}
        result = await self._host.control(actor, Stop(str(thread), activity.id, reply_to))
        if result.ok:
            await self._sessions.note_stop(thread, activity)
        else:
            async with if_quick("refuse a stop"):
                id = derived_id("refuse", activity.id)
                await self._sessions.add(session.id, id, "error", result.text)

    async def _identity(self) -> tuple[str | None, Collection[str]]:
        """The app's user id, and the names that the bot answers to."""
        async with asyncio.timeout(PATIENCE):
            app = await self._workspace.app_user()
        if app is None:
            # Never the key's owner's name: people mention the owner to reach the owner.
            return None, {(self._name or "checkback").casefold()}
        own = (await self._workspace.viewer())["displayName"]
        return app, {name.casefold() for name in (own, self._name) if name}
