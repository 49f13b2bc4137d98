"""What a watch makes of one look at its page or check."""

from dataclasses import replace

from checkback.core.tool import ToolError
from checkback.text import shorten
from checkback.watches import comparing
from checkback.watches.comparing import EXCERPT_CHARS, Sight
from checkback.watches.state import Watch

MAX_FAILURES = 5
# A proxy wrote these pages. Its "connection failed" is not the deploy's.
_NOT_THE_PAGE = (429, 502, 503, 504)


def after_seeing(watch: Watch, sight: Sight) -> Watch:
    """Raises ToolError if what was seen is an error page."""
    working = replace(watch, failures=0, error="")
    if not watch.words:
        if not comparing.differs(watch.first, sight):
            return replace(working, found=sight.quote())
        if comparing.was_only_misread(watch.first, sight):
            return replace(working, first=comparing.snapshot(sight), found=sight.quote())
        at = comparing.start_of_change(watch.first, sight.text)
        before = comparing.quote_first(watch.first, at)
        return replace(working, outcome="changed", before=before, found=sight.quote(at))
    # An error that was there from the start is what is being waited out.
    new_error = (sight.status or 200) >= 400 and sight.status != watch.first["status"]
    match = comparing.find(watch.words, sight.text)
    if match is not None and not (new_error and sight.status in _NOT_THE_PAGE):
        before = comparing.quote_first(watch.first, match)
        return replace(working, outcome="appeared", before=before, found=sight.quote(match))
    if new_error:
        raise ToolError(sight.quote())
    return replace(working, found=sight.quote())


def after_failing(watch: Watch, error: ToolError) -> Watch:
    failures = watch.failures + 1
    outcome = "broken" if failures >= MAX_FAILURES else watch.outcome
    text = shorten(str(error), EXCERPT_CHARS + 50)
    return replace(watch, failures=failures, error=text, outcome=outcome)
