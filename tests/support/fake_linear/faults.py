"""The ways in which the fake can be told to fail."""

import time
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Fault:
    status: int = 200
    body: dict | str = ""
    headers: dict = field(default_factory=dict)
    applied: bool = False
    """Whether the operation takes effect before the answer goes wrong."""
    connection: str | None = None
    """"drop" closes it. "hang" holds the real answer back until `release()`."""

    @classmethod
    def error(cls, type, code, status=200, applied=False, headers=None, data=None):
        errors = [{"message": type.capitalize(), "extensions": {"type": type, "code": code}}]
        return cls(status, {"errors": errors, "data": data}, headers or {}, applied)

    @classmethod
    def rate_limit(cls, seconds=30):
        headers = {
            "X-RateLimit-Requests-Remaining": "0",
            "X-RateLimit-Requests-Reset": str(int((time.time() + seconds) * 1000)),
            "X-RateLimit-Complexity-Remaining": "1000",
            "X-RateLimit-Complexity-Reset": str(int((time.time() + 3000) * 1000)),
        }
        return cls.error("ratelimited", "RATELIMITED", 400, headers=headers)

    @classmethod
    def bad_gateway(cls, applied=False):
        return cls(502, "<html>Bad gateway</html>", applied=applied)

    @classmethod
    def drop(cls, applied=True):
        return cls(applied=applied, connection="drop")

    @classmethod
    def hang(cls, applied=True):
        """With `applied=False`, the operation takes effect late, at `release()`."""
        return cls(applied=applied, connection="hang")
