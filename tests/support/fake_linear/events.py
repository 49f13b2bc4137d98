"""Webhook payloads. Each is checked against the schema's payload types as it is built."""

import time
from html import escape

from tests.support.fake_linear.schema import check_payload
from tests.support.fake_linear.workspace import PLACEHOLDER, Workspace, new_id

WEBHOOK_ID = new_id()


def pick(record, *names):
    return record and {name: record.get(name) for name in names}


def id_of(record):
    return record and record["id"]


def user_payload(user):
    return pick(user, "id", "name", "email", "url")


def issue_payload(issue, *more):
    return issue and {
        **pick(issue, "id", "identifier", "title", "url", *more),
        "team": pick(issue["team"], "id", "key", "name"),
        "teamId": issue["team"]["id"],
    }


def comment_payload(comment):
    return comment and {**pick(comment, "id", "body", "issueId"), "userId": id_of(comment["user"])}


class Events(Workspace):
    def comment_event(self, comment, action="create", **data):
        user = user_payload(comment["user"])
        payload = {
            **self._envelope("Comment", action),
            "actor": user and {**user, "type": "user"},
            "data": {
                **comment_payload(comment),
                **pick(comment, "parentId", "createdAt", "updatedAt", "editedAt"),
                "issue": issue_payload(comment["issue"]),
                "user": user,
                "reactionData": {},
                **data,
            },
        }
        members = {"actor": "UserActorWebhookPayload", "data": "CommentWebhookPayload"}
        return check_payload(payload, "EntityWebhookPayload", **members)

    def reaction_event(self, comment, reaction):
        data = {
            **pick(reaction, "id", "emoji", "createdAt"),
            "updatedAt": reaction["createdAt"],
            "userId": reaction["user"]["id"],
            "commentId": comment["id"],
            "comment": comment_payload(comment),
        }
        payload = {**self._envelope("Reaction", "create"), "data": data}
        return check_payload(payload, "EntityWebhookPayload", data="ReactionWebhookPayload")

    def undelegate(self, issue):
        """Take the delegation away, and return the app's notification of it."""
        issue["delegate"] = None
        notification = {
            "id": new_id(),
            "type": "issueUnassignedFromYou",
            "issue": issue_payload(issue, "description"),
            "issueId": issue["id"],
            "userId": self.app["id"],
            "createdAt": self.now(),
            "updatedAt": self.now(),
        }
        payload = {
            **self._envelope("AppUserNotification", "issueUnassignedFromYou"),
            "appUserId": self.app["id"],
            "oauthClientId": "client",
            "notification": notification,
        }
        member = "IssueUnassignedFromYouNotificationWebhookPayload"
        return check_payload(payload, "AppUserNotificationWebhookPayload", notification=member)

    def created_event(self, session):
        mention, root = session["mention"], session["comment"]
        previous, context = (
            None,
            f"<issue><title>{escape(session['issue']['title'])}</title></issue>",
        )
        if mention["body"] != PLACEHOLDER:
            body = escape(mention["body"]).replace("@checkback", '<user id="1">checkback</user>')
            context += f"<primary-directive-thread><comment>{body}</comment>"
            context += "</primary-directive-thread>"
        if root and mention["parentId"] == root["id"]:
            replies = self.replies[root["id"]]
            earlier = [each for each in replies if each["createdAt"] < mention["createdAt"]]
            previous = [comment_payload(each) for each in (root, *earlier)]
        return self._session_event(
            session, "created", previousComments=previous, promptContext=context
        )

    def prompted_event(self, session, comment=None, signal=None, user=None):
        """For a reply in the session's thread, or for a signal, which has no comment."""
        user = comment["user"] if comment else user or self.owner
        activity = {
            "id": new_id(),
            "agentSessionId": session["id"],
            "content": {"type": "prompt", "body": comment["body"] if comment else ""},
            "signal": signal,
            "sourceCommentId": id_of(comment),
            "user": user_payload(user),
            "userId": user["id"],
            "createdAt": self.now(),
            "updatedAt": self.now(),
        }
        return self._session_event(session, "prompted", agentActivity=activity)

    def _session_event(self, session, action, **fields):
        payload = {
            **self._envelope("AgentSessionEvent", action),
            "appUserId": self.app["id"],
            "oauthClientId": "client",
            "agentSession": {
                **pick(session, "id", "status"),
                "type": "commentThread",
                "appUserId": self.app["id"],
                "organizationId": self.organization["id"],
                "createdAt": self.now(),
                "updatedAt": self.now(),
                "issue": issue_payload(session["issue"], "description"),
                "issueId": id_of(session["issue"]),
                "comment": comment_payload(session["comment"]),
                "commentId": id_of(session["comment"]),
                "sourceCommentId": id_of(session.get("sourceComment")),
                "creator": user_payload(session["creator"]),
                "creatorId": id_of(session["creator"]),
            },
            **fields,
        }
        return check_payload(payload, "AgentSessionEventWebhookPayload")

    def _envelope(self, type, action):
        return {
            "type": type,
            "action": action,
            "createdAt": self.now(),
            "organizationId": self.organization["id"],
            "webhookId": WEBHOOK_ID,
            "webhookTimestamp": int(time.time() * 1000),
        }
