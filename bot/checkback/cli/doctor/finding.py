"""One line of the doctor's report."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """What one check found and, if it is not well, the fix."""

    level: Literal["ok", "warn", "FAULT"]
    """A warning is something that an operator may well have chosen."""
    subject: str
    detail: str
    fix: str = ""


def ok(subject: str, detail: str) -> Finding:
    return Finding("ok", subject, detail)


def warning(subject: str, detail: str, fix: str) -> Finding:
    return Finding("warn", subject, detail, fix)


def fault(subject: str, detail: str, fix: str) -> Finding:
    return Finding("FAULT", subject, detail, fix)
