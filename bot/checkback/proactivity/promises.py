"""Whether a reply says that the agent itself will come back later."""

import re

_PROMISE = re.compile(r"\bi(?:'ll| will) (?:check back|remind you|let you know|follow up)\b")


def promises_to_return(text: str) -> bool:
    return _PROMISE.search(text.lower().replace("’", "'")) is not None
