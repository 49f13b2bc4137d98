"""A place in a list of follow-ups or approvals, as text for the link to the next page."""

import re
from datetime import UTC, datetime, timedelta

from checkback.http.errors import invalid
from checkback_scheduler import FollowUp

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_CURSOR = re.compile(r"([0-9]{1,14})\.(.+)")


def after(last: FollowUp, as_shown: bool = False) -> str:
    """The API goes by `due_at`, and the console by the time shown."""
    return at(last.expected_at if as_shown else last.due_at, last.id)


def at(time: datetime, id: str) -> str:
    return f"{(time - _EPOCH) // _MILLISECOND}.{id}"


def read(cursor: str | None) -> tuple[datetime, str] | None:
    """The time and id of the last row seen. None for the first page."""
    if not cursor:
        return None
    found = _CURSOR.fullmatch(cursor)
    if found is None:
        raise invalid("cursor is not the `next` of an earlier page.")
    return _EPOCH + int(found[1]) * _MILLISECOND, found[2]
