"""Posting. Every post carries the outbox's id, so Linear itself refuses a second copy."""

import contextlib
from collections.abc import Sequence

from checkback_channels.linear.api import Api
from checkback_channels.linear.context import mentionable
from checkback_channels.linear.errors import Duplicate, NotFound, Rejected
from checkback_channels.linear.issues import ARCHIVED
from checkback_channels.linear.mentions import PROFILE_URL, limit_pings
from checkback_channels.linear.sessions import Sessions, if_quick
from checkback_channels.linear.threads import Thread, derived_id, user_id
from checkback_channels.linear.workspace import Workspace
from checkback_channels.markdown import as_markdown
from checkback_channels.posts import (
    TWO_LINES_ON_A_PHONE,
    Absent,
    Delivered,
    FollowUpCard,
    Post,
    ReconcileResult,
    Refused,
    RetryLater,
    SendResult,
    Unknown,
)
from checkback_channels.transport import NotDone
from checkback_channels.values import Json, Message, Unavailable

CREATE_COMMENT = """mutation CreateComment($input: CommentCreateInput!) {
  commentCreate(input: $input) { success }
}"""
ADD_REACTION = """mutation AddReaction($input: ReactionCreateInput!) {
  reactionCreate(input: $input) { success }
}"""
REMOVE_REACTION = "mutation RemoveReaction($id: String!) { reactionDelete(id: $id) { success } }"


class Outbound:
    """Sends a post as a comment or as a session's activity, and finds it again if in doubt."""

    def __init__(self, api: Api, workspace: Workspace, sessions: Sessions) -> None:
        self._api = api
        self._workspace = workspace
        self._sessions = sessions

    async def send(self, post: Post) -> SendResult:
        try:
            await self._deliver(Thread.parse(post.thread), post)
        except NotDone as error:
            return RetryLater(str(error), error.seconds)
        except Unavailable as error:
            return Unknown(str(error))
        except NotFound:
            return Refused(await self._why_not_found(Thread.parse(post.thread)))
        except Rejected as error:
            return Refused(f"Linear refused the post: {error}")
        except LookupError as error:
            return Refused(str(error))
        return Delivered(post.id)

    async def reconcile(self, post: Post) -> ReconcileResult:
        readers = [self._workspace.comment]
        if self._api.as_app:
            readers.append(self._workspace.activity)
        for read in readers:
            try:
                await read(post.id)
            except LookupError:
                continue
            except Unavailable as error:
                return RetryLater(str(error), error.seconds if isinstance(error, NotDone) else None)
            return Delivered(post.id)
        return Absent()

    async def acknowledge(self, message: Message, working: bool) -> None:
        if session := message.data.get("session"):
            if working and not message.data.get("greeted"):
                await self._sessions.greet(session, message.id)
            return
        id = derived_id("reaction", message.id)
        with contextlib.suppress(Rejected):
            if working:
                reaction = {"id": id, "commentId": message.id, "emoji": "eyes"}
                await self._api.ask(ADD_REACTION, input=reaction)
            else:
                await self._api.ask(REMOVE_REACTION, id=id)

    async def _deliver(self, thread: Thread, post: Post) -> None:
        body = render(post, await self._askers(post))
        # Follow-ups are comments: nothing confirms that a session shows a response days later.
        reply_to = post.reply_to if post.human_initiated else {}
        if session := await self._sessions.answer_in(thread, reply_to):
            try:
                return require(await self._sessions.add(session, post.id, "response", body))
            except Rejected:
                if thread.root is None:
                    raise
        comment = {"id": post.id, "issueId": thread.issue, "parentId": thread.root, "body": body}
        with contextlib.suppress(Duplicate):
            data = await self._api.ask(CREATE_COMMENT, input=comment)
            require(data["commentCreate"]["success"])
        if self._api.as_app and "message" in reply_to:
            await self._sessions.settle(thread, reply_to["message"])
        return None

    async def _why_not_found(self, thread: Thread) -> str:
        async with if_quick("read the issue"):
            if (await self._workspace.issue(thread.issue))["archivedAt"]:
                return ARCHIVED
        return "The Linear issue or comment was deleted, or the bot lost access to it."

    async def _askers(self, post: Post) -> Sequence[Json]:
        """Someone who delegated the issue has written no comment, and so must be looked up."""
        known, askers = post.state.get("people", {}), []
        for person in dict.fromkeys(post.askers):
            if user_id(person) in known:
                askers.append(known[user_id(person)])
            elif person.startswith("linear:"):
                async with if_quick("look up who asked"):
                    askers.append(mentionable(await self._workspace.user(user_id(person))))
        return askers


def require(success: bool) -> None:
    if not success:
        raise Rejected("it gave no reason")


def _confirmation(card: FollowUpCard) -> str:
    """Where room is short the id gives way, since `list` has it."""
    line = f"Follow-up `{card.id}`: {card.brief or card.summary}"
    return card.brief if card.brief and len(line) > TWO_LINES_ON_A_PHONE else line


def render(post: Post, askers: Sequence[Json]) -> str:
    everyone = (*post.state.get("people", {}).values(), *askers)
    people = {person["handle"].casefold(): person["url"] for person in everyone}
    confirmations = map(_confirmation, post.confirms)
    text = as_markdown(post.text, links=True) if post.literal else post.text
    body = limit_pings("\n\n".join([text, *confirmations]).strip(), people)
    if request := post.approval:  # nothing pings from inside a fence, and the call must stay exact
        body = f"{request.opening}\n\n{limit_pings(request.footing, people)}"
    mentioned = {found[0] for found in PROFILE_URL.finditer(body)}
    unmentioned = [asker["url"] for asker in askers if asker["url"] not in mentioned]
    if not (post.first and unmentioned):
        return body
    # A heading, a list or a code block must still start its own line.
    return " ".join(unmentioned) + (" " if body[:1].isalpha() else "\n\n") + body
