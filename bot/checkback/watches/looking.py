"""What a watch makes of one look at its page or check."""

from dataclasses import replace

from checkback.core.tool import ToolError
from checkback.text import shorten
from checkback.watches import comparing, conditions
from checkback.watches.sight import EXCERPT_CHARS, Sight
from checkback.watches.state import Watch

MAX_FAILURES = 5
LOOKS_UNTIL_AN_ERROR_LASTS = 3
NOT_JSON = "The answer is not JSON, or is over 1 MB, so a condition cannot test it."

_BUSY = 429
# A proxy wrote these pages. Its "connection failed" is not the deploy's.
_NOT_THE_PAGE = (_BUSY, 502, 503, 504)


def after_first_look(watch: Watch, sight: Sight) -> Watch:
    """It has an outcome if what it waits for is there already. Raises ToolError."""
    watch = replace(watch, first=comparing.snapshot(sight))
    if watch.waits_for_a_change:
        return replace(watch, found=sight.quote())
    return _after_testing(watch, sight)


def after_seeing(watch: Watch, sight: Sight) -> Watch:
    """Raises ToolError if what was seen is an error that is no news."""
    return (_after_comparing if watch.waits_for_a_change else _after_testing)(watch, sight)


def after_failing(watch: Watch, error: ToolError) -> Watch:
    failures = watch.failures + 1
    outcome = "broken" if failures >= MAX_FAILURES else watch.outcome
    text = shorten(str(error), EXCERPT_CHARS + 50)
    return replace(watch, failures=failures, error=text, outcome=outcome)


def _after_comparing(watch: Watch, sight: Sight) -> Watch:
    working, first = _working(watch), watch.first
    if sight.status == _BUSY:  # it says nothing of the page
        raise ToolError(sight.quote())
    if comparing.is_identical(first, sight):
        return replace(working, found=sight.quote())
    if first["status"] == _BUSY or comparing.says_the_same(first, sight):
        return replace(working, first=comparing.snapshot(sight), found=sight.quote())
    if _is_new_error(watch, sight) and watch.failures + 1 < LOOKS_UNTIL_AN_ERROR_LASTS:
        return replace(after_failing(watch, ToolError(sight.quote())), confirming=True)
    at = comparing.start_of_change(first, sight.text)
    found = "\n".join(filter(None, [sight.quote(at), sight.values()]))
    return replace(working, outcome="changed", before=comparing.quote_first(first, at), found=found)


def _after_testing(watch: Watch, sight: Sight) -> Watch:
    new_error, at = _is_new_error(watch, sight), sight.find(watch)
    if at is not None and _can_be_believed(watch, sight, new_error):
        before = "" if watch.condition else comparing.quote_first(watch.first, at)
        found = sight.evidence(watch, at)
        return replace(_working(watch), outcome="appeared", before=before, found=found)
    if new_error:
        raise ToolError(sight.quote())
    if watch.condition and not sight.data and not sight.is_error:
        raise ToolError(NOT_JSON)
    return replace(_working(watch), found=sight.evidence(watch))


def _can_be_believed(watch: Watch, sight: Sight, new_error: bool) -> bool:
    if not (watch.condition and sight.is_error):
        return not (new_error and sight.status in _NOT_THE_PAGE)
    # `@.state != 'running'` holds for an error's body too, which has no state.
    return sight.status != _BUSY and not conditions.parse(watch.condition).holds_for_nothing


def _is_new_error(watch: Watch, sight: Sight) -> bool:
    """An error that was there from the start is what is being waited out."""
    return sight.is_error and sight.status != watch.first["status"]


def _working(watch: Watch) -> Watch:
    return replace(watch, failures=0, error="", confirming=False)
