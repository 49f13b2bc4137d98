"""Making new ids, and reading the channel out of one."""

import random
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_EASY_TO_TYPE = "abcdefghjkmnpqrstuvwxyz23456789"
_SECURE = random.SystemRandom()
_chance: ContextVar[random.Random] = ContextVar("chance", default=_SECURE)


@contextmanager
def repeatable_ids() -> Iterator[None]:
    """For a simulation: this task, and those that it starts, get the same ids every time."""
    token = _chance.set(random.Random(0))
    try:
        yield
    finally:
        _chance.reset(token)


def new_follow_up_id() -> str:
    return _typable_id("f")


def new_approval_id() -> str:
    return _typable_id("a")


def _typable_id(initial: str) -> str:
    """Short enough to type after `cancel`. The digit keeps it from being a word."""
    chance = _chance.get()
    letters = "".join(chance.choice(_EASY_TO_TYPE) for _ in range(8))
    return f"{initial}{chance.randrange(2, 10)}{letters}"


def new_id() -> str:
    return str(uuid.UUID(bytes=_chance.get().randbytes(16), version=4))


def channel_name(id: str) -> str:
    """The part before the colon, in a thread's or a person's id or in a destination."""
    return id.partition(":")[0]
