"""The queries and mutations that the fake answers, with the errors that Linear gives."""

import unicodedata
import uuid
from datetime import datetime

from graphql import GraphQLError

STATUS_AFTER = {
    "thought": "active",
    "action": "active",
    "elicitation": "awaitingInput",
    "response": "complete",
    "error": "error",
}


def invalid(message, words=None):
    extensions = {"code": "INPUT_ERROR", "type": "invalid input", "userError": True}
    return GraphQLError(
        message, extensions={**extensions, "userPresentableMessage": words or message}
    )


def find(records, id, kind):
    if id not in records:
        raise invalid(f"Entity not found: {kind}", f"Could not find referenced {kind}.")
    return records[id]


def claim(records, input, kind):
    if None in input.values():
        raise invalid("Argument Validation Error", "Explicit nulls are not accepted.")
    id = input.get("id") or str(uuid.uuid4())
    if uuid.UUID(id).version != 4:
        raise invalid("Argument Validation Error", "id must be a UUID v4.")
    if id in records:
        raise invalid(f"conflict on insert of {kind}", f"Entity {kind} {id} already exists.")
    return id


class Resolvers:
    """The root value of one request. Methods are named as the schema names its fields."""

    def __init__(self, linear, viewer):
        self.linear = linear
        self.viewer = viewer

    def user(self, info, id):
        return find(self.linear.users, id, "User")

    def users(self, info, filter, **paging):
        def bare(text):
            return unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore")

        def passes(user, test):
            [(field, comparator)] = test.items()
            if field == "or":
                return any(passes(user, each) for each in comparator)
            if "eq" in comparator:
                return user[field] == comparator["eq"]
            return bare(comparator["containsIgnoreCaseAndAccent"]) in bare(user[field])

        return self.page([u for u in self.linear.users.values() if passes(u, filter)], **paging)

    def teams(self, info, **paging):
        return self.page(list(self.linear.teams.values()), **paging)

    def issue(self, info, id):
        return find(self.linear.issues, self.linear.identifiers.get(id, id), "Issue")

    def comment(self, info, id):
        def children(info, filter=None, **paging):
            replies = [each for each in self.linear.replies[id] if each["id"] in comments]
            for field, comparator in (filter or {}).items():
                start = datetime.fromisoformat(comparator["gte"])
                replies = [each for each in replies if datetime.fromisoformat(each[field]) >= start]
            return self.page(replies[::-1], **paging)

        comments = self.linear.comments
        return {**find(comments, id, "Comment"), "children": children}

    def agentActivity(self, info, id):
        return find(self.linear.activities, id, "AgentActivity")

    def commentCreate(self, info, input):
        id = claim(self.linear.comments, input, "Comment")
        issue = find(self.linear.issues, input["issueId"], "Issue")
        if issue.get("archivedAt"):
            raise invalid("Entity not found: Issue")
        parent = input.get("parentId") and find(self.linear.comments, input["parentId"], "Comment")
        if parent and (parent["parentId"] or parent["issue"] is not issue):
            raise invalid("incorrect parent", "The parent must be a top-level comment.")
        self.post(issue, input["body"], parent, id=id)
        return {"success": True}

    def agentActivityCreate(self, info, input):
        if not self.viewer["app"]:
            raise GraphQLError("Forbidden", extensions={"code": "FORBIDDEN", "type": "forbidden"})
        id = claim(self.linear.activities, input, "AgentActivity")
        session = find(self.linear.sessions, input["agentSessionId"], "AgentSession")
        content = input["content"]
        # The schema leaves content untyped.
        fields = {"action", "parameter"} if content["type"] == "action" else {"body"}
        passing = content["type"] in ("thought", "action")
        if set(content) != {"type", *fields} or content["type"] not in STATUS_AFTER:
            raise invalid("Invalid activity content")
        if input.get("ephemeral") and not passing:
            raise invalid("Only thoughts and actions can be ephemeral")
        self.linear.activities[id] = {"id": id, "content": content, "agentSession": session}
        session["status"] = STATUS_AFTER[content["type"]]
        if not passing:
            self.post(session["issue"], content["body"], session["comment"], activityId=id)
        return {"success": True}

    def reactionCreate(self, info, input):
        id = claim(self.linear.reactions, input, "Reaction")
        find(self.linear.comments, input["commentId"], "Comment")
        self.linear.reactions[id] = input
        comment = self.linear.comments[input["commentId"]]
        self.linear.react(comment, self.viewer, input["emoji"], id)
        return {"success": True}

    def reactionDelete(self, info, id):
        comment = self.linear.comments.get(find(self.linear.reactions, id, "Reaction")["commentId"])
        if comment:
            comment["reactions"] = [each for each in comment["reactions"] if each["id"] != id]
        del self.linear.reactions[id]
        return {"success": True}

    def post(self, issue, body, parent, **fields):
        self.linear.posts.append(self.linear.comment(issue, body, parent, self.viewer, **fields))

    def page(self, records, first=50, after=None):
        start = int(after or 0)
        end = start + min(first, self.linear.page_size)
        info = {"hasNextPage": end < len(records), "endCursor": str(end)}
        return {"nodes": records[start:end], "pageInfo": info}
