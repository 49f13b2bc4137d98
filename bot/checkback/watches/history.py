"""What a watch remembers of its checks. It is rewritten at each one, so it stays small."""

from dataclasses import replace
from datetime import datetime

from checkback.text import one_line
from checkback.watches.state import Watch

MOST_STRETCHES = 20
_TEXT_CHARS = 160


def remember(watch: Watch, now: datetime) -> Watch:
    """Add the check just made. Checks in a row that saw the same make one stretch."""
    result = "failed" if watch.error else watch.outcome or "waiting"
    text = one_line(watch.error or watch.found, _TEXT_CHARS)
    stretch = {"result": result, "text": text, "first_at": now.isoformat(), "times": 1}
    earlier = list(watch.history)
    if earlier and (earlier[-1]["result"], earlier[-1]["text"]) == (result, text):
        same = earlier.pop()
        stretch |= {"first_at": same["first_at"], "times": same["times"] + 1}
    history = [*earlier, stretch | {"last_at": now.isoformat()}]
    return replace(watch, history=history[-MOST_STRETCHES:], checks=watch.checks + 1)
