"""What the fake holds. Records are dicts with the schema's field names; change them freely."""

import uuid
from collections import defaultdict
from datetime import UTC, datetime, timedelta

PLACEHOLDER = "This thread is for an agent session with checkback."


def new_id():
    return str(uuid.uuid4())


class Workspace:
    def __init__(self):
        self.organization = {"id": new_id(), "name": "Acme", "urlKey": "acme"}
        self.users, self.teams, self.issues = {}, {}, {}
        self.comments, self.sessions, self.activities, self.reactions = {}, {}, {}, {}
        self.replies = defaultdict(list)
        self.identifiers, self.uploads = {}, {}
        self.posts = []
        """The bot's comments, and the comments that show its responses, in order."""
        self._last_time = datetime.now(UTC)
        self.app = self.user("checkback", app=True, email=f"{new_id()}@oauthapp.linear.app")
        self.owner = self.user("ada", timezone="Europe/Berlin")

    def now(self):
        self._last_time = max(datetime.now(UTC), self._last_time + timedelta(milliseconds=1))
        return self._last_time.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def user(self, handle, **fields):
        user = {
            "id": new_id(),
            "name": handle.title(),
            "displayName": handle,
            "email": f"{handle}@example.com",
            "url": f"https://linear.app/acme/profiles/{handle}",
            "organization": self.organization,
            "active": True,
            "app": False,
            "guest": False,
            **fields,
        }
        self.users[user["id"]] = user
        return user

    def team(self, key):
        team = {"id": new_id(), "key": key, "name": key.title(), "visibility": "public"}
        return self.teams.setdefault(key, team)

    def issue(self, title="Checkout fails", team="ENG", **fields):
        state = {"name": "In Progress", "type": "started"}
        issue = {"id": new_id(), "title": title, "state": state, **fields}
        self.issues[issue["id"]] = issue
        self.move(issue, team)
        return issue

    def move(self, issue, team):
        """The old identifier keeps working, as it does in Linear."""
        number = 1 + sum(name.startswith(f"{team}-") for name in self.identifiers)
        identifier = f"{team}-{number}"
        url = f"https://linear.app/acme/issue/{identifier}"
        issue.update(team=self.team(team), identifier=identifier, url=url)
        self.identifiers[identifier] = issue["id"]

    def close(self, issue):
        issue["state"] = {"name": "Done", "type": "completed"}

    def comment(self, issue, body, parent=None, user=None, **fields):
        now = self.now()
        comment = {
            "id": new_id(),
            "body": body,
            "issue": issue,
            "issueId": issue and issue["id"],
            "parentId": parent and parent["id"],
            "user": user or self.owner,
            "createdAt": now,
            "updatedAt": now,
            "reactions": [],
            **fields,
        }
        self.comments[comment["id"]] = comment
        if parent:
            self.replies[parent["id"]].append(comment)
        return comment

    def upload(self, name, content):
        """Returns the Markdown with which a comment shows it."""
        self.uploads[path := f"{self.organization['id']}/{new_id()}/{new_id()}"] = content
        return f"{'!' * name.endswith('.png')}[{name}](https://uploads.linear.app/{path})"

    def react(self, comment, user, emoji="eyes", id=None):
        reaction = {"id": id or new_id(), "emoji": emoji, "user": user, "createdAt": self.now()}
        comment["reactions"].append(reaction)
        return reaction

    def edit(self, comment, body):
        now = self.now()
        comment.update(body=body, editedAt=now, updatedAt=now)

    def delete(self, comment):
        del self.comments[comment["id"]]

    def session(self, comment, /, **fields):
        """The session that Linear opens when a comment mentions the app."""
        root = self.comments[comment["parentId"]] if comment["parentId"] else comment
        session = {
            "id": new_id(),
            "status": "pending",
            "appUser": self.app,
            "creator": comment["user"],
            "issue": comment["issue"],
            "comment": root,
            "mention": comment,
            **fields,
        }
        self.sessions[session["id"]] = root["agentSession"] = session
        return session

    def delegate(self, issue, user=None, **fields):
        root = self.comment(issue, PLACEHOLDER)
        root["user"], issue["delegate"] = None, self.app
        return self.session(root, **{"creator": user or self.owner, **fields})

    def thread(self, root):
        return f"linear:{root['issueId']}:{root['id']}"

    def posts_under(self, root):
        return [post["body"] for post in self.posts if post["parentId"] == root["id"]]

    def activity_types(self, session):
        return [
            activity["content"]["type"]
            for activity in self.activities.values()
            if activity["agentSession"] is session
        ]
