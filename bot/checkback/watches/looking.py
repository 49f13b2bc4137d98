"""One look at a watch's page or check, and what the watch makes of it."""

from dataclasses import replace

from checkback.core.tool import ToolError
from checkback.fetch.guard import FetchError
from checkback.runtime import Runtime
from checkback.text import shorten
from checkback.watches import comparing, history
from checkback.watches.checks.check import ask
from checkback.watches.comparing import EXCERPT_CHARS, Sight
from checkback.watches.state import Watch
from checkback_channels.values import Destination

MAX_FAILURES = 5
# A proxy wrote these pages. Its "connection failed" is not the deploy's.
_NOT_THE_PAGE = (429, 502, 503, 504)


async def see(runtime: Runtime, watch: Watch, thread: str, destination: Destination) -> Sight:
    """Raises ToolError if there is nothing to see."""
    if watch.check:
        check = runtime.catalogue.check(watch.check, thread, destination)
        return Sight(await ask(check, watch.argument))
    try:
        page = await runtime.fetcher.get(watch.url or "")
    except FetchError as error:
        raise ToolError(str(error)) from None
    if page.wants_login:
        raise ToolError("That page wants a login, so it cannot be watched by its URL.")
    return Sight(page.text, page.status)


async def look(runtime: Runtime, watch: Watch, thread: str, destination: Destination) -> Watch:
    try:
        seen = _judge(watch, await see(runtime, watch, thread, destination))
    except ToolError as error:
        failures = watch.failures + 1
        outcome = "broken" if failures >= MAX_FAILURES else watch.outcome
        error_text = shorten(str(error), EXCERPT_CHARS + 50)
        seen = replace(watch, failures=failures, error=error_text, outcome=outcome)
    return history.remember(seen, runtime.clock.now())


def _judge(watch: Watch, sight: Sight) -> Watch:
    working = replace(watch, failures=0, error="")
    if not watch.words:
        if not comparing.differs(watch.first, sight):
            return replace(working, found=sight.quote())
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
