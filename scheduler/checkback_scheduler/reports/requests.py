"""Finding, in a thread's transcript, the request that set a follow-up."""

import sqlalchemy as sa

from checkback_scheduler.db.database import Database
from checkback_scheduler.db.rows import TRANSCRIPT
from checkback_scheduler.db.tables import ASKS, transcript
from checkback_scheduler.model.follow_up import FollowUp
from checkback_scheduler.model.values import TranscriptEntry

_MOST_REQUESTS = 5
_LEAD_UP = 3


async def behind(
    database: Database, follow_up: FollowUp
) -> tuple[list[TranscriptEntry], list[TranscriptEntry]]:
    """The entries just before the request, and the request's own. Both may have been erased."""
    c = transcript.c
    here = TRANSCRIPT.select.where(c.thread == follow_up.thread).order_by(c.number.desc())
    asking = here.where(sa.text(ASKS))
    if follow_up.asked_in:
        query = asking.where(c.turn == follow_up.asked_in).limit(_MOST_REQUESTS)
    else:  # the first format did not note the turn, so it is the asker's last word before then
        by = min(follow_up.created_at, follow_up.asked_at or follow_up.created_at)
        query = asking.where(c.person == follow_up.person, c.created_at <= by).limit(1)
    async with database.read() as connection:
        if not (asked := await TRANSCRIPT.read(connection, query)):
            return [], []
        just_before = c.number.between(asked[-1].number - _LEAD_UP, asked[-1].number - 1)
        said = sa.not_(c.source.in_(["silence", "unsent", "follow_up"]))
        return await TRANSCRIPT.read(connection, here.where(just_before, said)), asked
