"""Everything that the bot reads from Linear."""

from collections.abc import Sequence
from datetime import datetime

from checkback_channels.linear.api import Api
from checkback_channels.linear.errors import NotFound, Rejected
from checkback_channels.values import Json, Unavailable

MOST_PAGES = 10

VIEWER = "query Viewer { viewer { id name displayName organization { name urlKey } } }"
USER = """query User($id: String!) {
  user(id: $id) { id name displayName url timezone active guest }
}"""
TEAMS = """query Teams($after: String) {
  teams(first: 100, after: $after) { nodes { key } pageInfo { hasNextPage endCursor } }
}"""
ISSUE = """query Issue($id: String!) {
  issue(id: $id) {
    identifier title description trashed archivedAt
    state { name type } assignee { name } delegate { id } team { key visibility }
  }
}"""
COMMENT = """query Comment($id: String!) {
  comment(id: $id) { id parentId body agentSession { id appUser { id } } }
}"""
ACTIVITY = "query Activity($id: String!) { agentActivity(id: $id) { id } }"
COMMENTS = """query Comments($id: String!, $filter: CommentFilter, $after: String) {
  comment(id: $id) {
    ...Written
    children(first: 100, after: $after, filter: $filter) {
      nodes { ...Written } pageInfo { hasNextPage endCursor }
    }
  }
}
fragment Written on Comment {
  id body createdAt editedAt
  user { id name displayName url app } botActor { name } externalUser { name }
}"""

CONVERSATION = """query Conversation($id: String!, $after: String) {
  comment(id: $id) {
    ...Answer
    children(first: 100, after: $after) { nodes { ...Answer } pageInfo { hasNextPage endCursor } }
  }
}
fragment Answer on Comment {
  id body createdAt user { id name app } botActor { name }
  reactions { id emoji createdAt user { id name app } }
}"""
USERS = """query Users($filter: UserFilter) {
  users(first: 100, filter: $filter) { nodes { id name displayName url active app } }
}"""


class Workspace:
    """Reads raise `Unavailable` for now, and LookupError, in words for people, for good."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self.known_viewer: Json | None = None

    async def viewer(self) -> Json:
        """The app's own user, or the owner of the personal key."""
        if self.known_viewer is None:
            try:
                self.known_viewer = await self._read("viewer", "The bot's user", VIEWER)
            except LookupError as error:
                raise Unavailable(str(error)) from error
        return self.known_viewer

    async def app_user(self) -> str | None:
        return str((await self.viewer())["id"]) if self._api.as_app else None

    async def user(self, id: str) -> Json:
        return await self._read("user", "The Linear user", USER, id=id)

    async def issue(self, id: str) -> Json:
        issue = await self._read("issue", "The Linear issue", ISSUE, id=id)
        if issue["trashed"]:
            raise LookupError("The Linear issue was deleted.")
        return issue

    async def comment(self, id: str) -> Json:
        return await self._read("comment", "The Linear comment", COMMENT, id=id)

    async def activity(self, id: str) -> Json:
        return await self._read("agentActivity", "The Linear activity", ACTIVITY, id=id)

    async def comments(self, root: str, since: str | None = None) -> Sequence[Json]:
        """The root, and its replies that changed since then, oldest first."""
        changed = {"updatedAt": {"gte": since}} if since else {}
        return (await self._thread(COMMENTS, id=root, filter=changed))[0]

    async def conversation(self, root: str) -> Sequence[Json]:
        """The root and every one of its replies, with their reactions."""
        comments, complete = await self._thread(CONVERSATION, id=root)
        if not complete:
            raise Unavailable("The Linear thread cannot be read to its end")
        return comments

    async def users(self, filter: Json) -> Sequence[Json]:
        return list((await self._read("users", "The list of users", USERS, filter=filter))["nodes"])

    async def team_keys(self) -> Sequence[str]:
        keys, after = [], None
        for _ in range(MOST_PAGES):
            teams = await self._read("teams", "The list of teams", TEAMS, after=after)
            keys += [team["key"] for team in teams["nodes"]]
            if not (after := next_page(teams)):
                break
        return sorted(keys)

    async def _thread(self, document: str, **variables: object) -> tuple[list[Json], bool]:
        """Oldest first, and whether that is all of them."""
        found: dict[str, Json] = {}
        after, partial = None, False
        for _ in range(MOST_PAGES):
            root = await self._read(
                "comment", "The Linear comment", document, after=after, **variables
            )
            found |= {each["id"]: each for each in (root, *root["children"]["nodes"])}
            partial |= root["partial"]
            if not (after := next_page(root["children"])):
                break
        comments = sorted(found.values(), key=lambda c: datetime.fromisoformat(c["createdAt"]))
        return comments, not (after or partial)

    async def _read(self, field: str, subject: str, document: str, **variables: object) -> Json:
        try:
            data = await self._api.ask(document, **variables)
        except NotFound as error:
            raise LookupError(f"{subject} was deleted, or the bot lost access to it.") from error
        except Rejected as error:
            raise LookupError(f"{subject} cannot be read: {error}") from error
        return {**data[field], "partial": data["partial"]}


def next_page(connection: Json) -> str | None:
    page = connection["pageInfo"]
    return page["endCursor"] if page["hasNextPage"] else None
