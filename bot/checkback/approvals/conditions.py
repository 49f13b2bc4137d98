"""Whether what a call was approved in advance for has happened. Only a time or a match counts."""

import re
from datetime import datetime, timedelta

from checkback.watches.state import Watch
from checkback_scheduler import Approval, FollowUp

_MATCHED = ("appeared", "changed", "event")
_LATEST = timedelta(days=1)
_LAST_LOOK = timedelta(minutes=1)
_THE_COMMAND = re.compile(r"\bapproved?(\W+(a\d\w+|it|this|that|request|please|thanks))*\W*$", re.I)


def has_come(approval: Approval, claimed: FollowUp, fired: FollowUp, now: datetime) -> bool:
    """Whether what a call was approved for has happened, and not too long ago.

    `fired` is the follow-up that was `claimed`, after a watch's last look.
    """
    if fired.watch is not None:
        found_at = claimed.due_at if Watch.of(claimed).outcome else now
        in_time = found_at <= (approval.due_at or now) + _LAST_LOOK
        if not (in_time and _matched(Watch.of(fired), approval)):
            return False
    return timedelta() <= now - fired.expected_at <= _LATEST


def _matched(watch: Watch, approval: Approval) -> bool:
    """A platform shows a typed `approve` as a reply too. It is not the reply that was meant."""
    if watch.outcome != "replied":
        return watch.outcome in _MATCHED
    return any(
        not (person == approval.decided_by and _THE_COMMAND.search(words))
        for person, entry in watch.people.items()
        for words in entry.get("said", ())
    )
