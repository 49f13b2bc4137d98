"""Who asks for a change to a follow-up, and what that entitles them to."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, Self

from checkback_channels.controls import Actor
from checkback_scheduler import Approval, FollowUp

Role = Literal["code", "admin", "member", "guest"]
NOT_LOOKED_UP = "Nothing changed: I could not look you up just now. Try again in a minute."


@dataclass(frozen=True)
class Requester:
    """An actor as the bot judges them, whether they used a button, a command or the API."""

    id: str
    """As the log names them."""
    role: Role
    thread: str | None = None
    """The thread that they act from, if any."""
    unverified: bool = False
    """They count as a guest only because their platform could not be asked."""

    @classmethod
    def of(cls, actor: Actor, admins: Collection[str], thread: str | None = None) -> Self:
        """`admins` are those in the settings, besides those whom their platform vouches for."""
        if actor.admin or actor.person in admins:
            return cls(actor.person, "admin", thread)
        return cls(actor.person, "guest" if actor.guest else "member", thread, actor.unverified)

    @property
    def trusted(self) -> bool:
        """Code and admins may change any follow-up, and set it further ahead."""
        return self.role in ("code", "admin")

    def may_change(self, item: FollowUp) -> bool:
        in_their_sight = self.role == "member" and item.thread == self.thread
        return self.trusted or in_their_sight or item.person == self.id

    def may_decide(self, approval: Approval, approvers: Collection[str]) -> bool:
        """`approvers` are those whom the policy names for its destination."""
        if approvers:
            return self.id in approvers
        is_admin = self.trusted and self != CODE
        return is_admin or (self.role == "member" and self.id == approval.person)

    def may_keep(self, approvers: Collection[str]) -> bool:
        """Whether they may make a repeat standing, where the policy names these."""
        return self.trusted or self.id in approvers

    def is_waiting_for(self, item: FollowUp) -> bool:
        """Whether they will read its post, so that their being up lifts quiet hours."""
        return self.role != "code" and (item.person == self.id or item.thread == self.thread)


CODE = Requester("code", "code")
