"""The ids that the bot knows Linear's threads and people by."""

import hashlib
import re
import uuid
from dataclasses import dataclass

THREAD = re.compile(r"linear:([\w-]{1,64}):(session:)?([\w-]{1,64})", re.ASCII)


@dataclass(frozen=True)
class Thread:
    """Named by the issue's UUID, which stays the same when the issue moves to another team."""

    issue: str
    root: str | None = None
    session: str | None = None
    """Stands in for the root when Linear opened an agent session without a comment."""

    @classmethod
    def parse(cls, thread: str) -> "Thread":
        match = THREAD.fullmatch(thread)
        if not match:
            raise LookupError("A Linear thread's id is linear:<issue id>:<root comment id>.")
        issue, rootless, rest = match.groups()
        return cls(issue, session=rest) if rootless else cls(issue, root=rest)

    def __str__(self) -> str:
        return f"linear:{self.issue}:{self.root or f'session:{self.session}'}"


def person_id(user: str) -> str:
    return f"linear:{user}"


def user_id(person: str) -> str:
    return person.removeprefix("linear:")


def derived_id(purpose: str, source: str) -> str:
    """The same id on every replica and at every retry. Linear takes only UUID v4."""
    digest = hashlib.sha256(f"checkback:{purpose}:{source}".encode()).digest()
    return str(uuid.UUID(bytes=digest[:16], version=4))
