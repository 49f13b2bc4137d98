"""Issues as the agent sees them: the thread's own, and others that it looks up."""

import re
from collections.abc import Sequence

from checkback_channels.linear.threads import Thread
from checkback_channels.linear.workspace import Workspace
from checkback_channels.values import Json, Lookup

CLOSED_STATES = {"completed", "canceled", "duplicate"}
ARCHIVED = "The Linear issue is archived, and so takes no comments."
LONGEST_DESCRIPTION = 6000
TEAM_KEY = re.compile(r"[A-Z0-9]{1,16}")
IDENTIFIER = re.compile(rf"{TEAM_KEY.pattern}-[0-9]{{1,9}}")


def is_closed(issue: Json) -> bool:
    return issue["state"]["type"] in CLOSED_STATES


def state_of(issue: Json) -> str:
    archived = ", archived" if issue["archivedAt"] else ""
    return f"{issue['state']['name']} ({issue['state']['type']}{archived})"


def describe(issue: Json) -> str:
    missing = "not known" if issue["partial"] else "none"
    return (
        f"Linear issue {issue['identifier']}: {issue['title']}\n"
        f"State: {state_of(issue)}\n"
        f"Assignee: {issue['assignee']['name'] if issue['assignee'] else missing}\n"
        f"Description: {shorten(issue['description'] or missing)}"
    )


def shorten(description: str) -> str:
    if len(description) <= LONGEST_DESCRIPTION:
        return description
    return f"{description[:LONGEST_DESCRIPTION]} [cut short]"


class IssueLookups:
    """The tool and the check that read an issue, within the teams that a thread may read."""

    def __init__(self, workspace: Workspace, readable_teams: Sequence[str]) -> None:
        self._workspace = workspace
        self.readable_teams = {key.upper() for key in readable_teams}
        if isinstance(readable_teams, str) or not all(map(TEAM_KEY.fullmatch, self.readable_teams)):
            raise ValueError('Linear\'s readable_teams must be a list of team keys, like ["ENG"].')
        self.tool = Lookup(
            "get_linear_issue",
            "Read a Linear issue's title, state, assignee and description, "
            "by an identifier such as ENG-123.",
            "identifier",
            self._describe,
        )
        self.check = Lookup(
            "linear_issue_state",
            "The state of a Linear issue, by an identifier such as ENG-123. Reads like "
            "'In Review (started)'. A closed issue contains completed|canceled|duplicate.",
            "identifier",
            self._state,
        )

    async def _describe(self, thread: str, identifier: str) -> str:
        return describe(await self._find(thread, identifier))

    async def _state(self, thread: str, identifier: str) -> str:
        return state_of(await self._find(thread, identifier))

    async def _find(self, thread: str, identifier: str) -> Json:
        identifier = identifier.strip().upper()
        if not IDENTIFIER.fullmatch(identifier):
            raise LookupError("Give the issue's identifier, such as ENG-123.")
        own = await self._workspace.issue(Thread.parse(thread).issue)
        if own["identifier"] == identifier:
            return own
        teams = self.readable_teams | {own["team"]["key"]}
        # One refusal for both, so that it does not reveal which issues other teams have.
        refusal = LookupError(
            f"There is no {identifier} in the teams that this thread may read: "
            f"{', '.join(sorted(teams))}."
        )
        try:
            issue = await self._workspace.issue(identifier)
        except LookupError:
            raise refusal from None
        # Not the identifier's prefix: an old identifier still finds an issue that has moved.
        if issue["team"]["key"] not in teams:
            raise refusal
        return issue
