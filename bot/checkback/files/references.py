"""What a row keeps of a file: where it is, and never what is in it. The limits are here too."""

import hashlib
from collections.abc import Sequence

from checkback.core.turn import Attachment
from checkback.files.contents import WRONG_TYPE, is_never_readable
from checkback.text import one_line
from checkback_channels.files import File
from checkback_scheduler import Json, storable

MAX_FILES = 5
"""In one message."""
MAX_BYTES = 10_000_000
TOO_LARGE = f"it is over {MAX_BYTES // 1_000_000} MB"
_TOO_MANY = f"I take {MAX_FILES} files in one message"
_MOST_NAMED = 20
_NAME_CHARS = 120


def references(files: Sequence[File], read_at_once: bool = True) -> list[Json] | None:
    """For a row's `files`. Those that are read only one by one, when asked for, can be more."""
    return [
        {
            "id": hashlib.sha256(storable(file.source or file.name).encode()).hexdigest()[:6],
            "name": one_line(storable(file.name), _NAME_CHARS) or "unnamed",
            "source": file.source,
            "media_type": file.media_type,
            "size": file.size,
            "unreadable": file.unreadable or _why_refused(file, place if read_at_once else 0),
        }
        for place, file in enumerate(files[:_MOST_NAMED])
    ] or None


def file_of(reference: Json) -> File:
    return File(**{key: value for key, value in reference.items() if key != "id"})


def unopened(references: Sequence[Json] | None) -> list[Attachment]:
    return [
        Attachment(each["id"], each["name"], each["size"], unreadable=each["unreadable"])
        for each in references or ()
    ]


def _why_refused(file: File, place: int) -> str:
    if is_never_readable(file.media_type):
        return WRONG_TYPE
    return _TOO_MANY if place >= MAX_FILES else TOO_LARGE if (file.size or 0) > MAX_BYTES else ""
