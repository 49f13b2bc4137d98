"""The one source of the time at which things are due."""

from datetime import UTC, datetime, timedelta


class Clock:
    """Real time plus an offset. Whole milliseconds, as stored."""

    def __init__(self, offset: timedelta = timedelta()) -> None:
        self.offset = offset

    def now(self) -> datetime:
        moment = self._base() + self.offset
        return moment.replace(microsecond=moment.microsecond // 1000 * 1000)

    def advance(self, by: timedelta) -> None:
        self.offset += by

    def _base(self) -> datetime:
        return datetime.now(UTC)


class FrozenClock(Clock):
    """Moves only when it is advanced."""

    def __init__(self, start: datetime) -> None:
        super().__init__()
        self._start = start.astimezone(UTC)

    def _base(self) -> datetime:
        return self._start
