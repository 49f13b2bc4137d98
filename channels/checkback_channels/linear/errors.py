"""Linear's ways of failing, sorted by what the caller should do next."""

import contextlib
import time

import httpx

from checkback_channels.transport import NotDone
from checkback_channels.values import Json, Unavailable

LONGEST_WAIT = 60.0  # The limits are hourly, but refill all the time.
FINAL_TYPES = {"invalid input", "forbidden", "feature not accessible", "usage limit exceeded"}
FINAL_CODES = {"INPUT_ERROR", "INVALID_INPUT", "FORBIDDEN", "GRAPHQL_VALIDATION_FAILED"}


class BadCredentials(NotDone):
    """Not final: posts wait until the operator has fixed the credentials."""


class Rejected(Exception):
    """Asking again will not help."""


class NotFound(Rejected):
    """Deleted, or hidden from the bot. Linear answers the same to both."""


class Duplicate(Rejected):
    """An earlier request with this id succeeded."""


def classify(response: httpx.Response, errors: list[Json]) -> Exception:
    """Go by the errors before the status: they come inside 200, and rate limits as 400."""
    if not errors:
        return by_status(response)
    failures = [by_error(response, error) for error in errors]
    for kind in (Duplicate, NotDone, Unavailable):
        for failure in failures:
            if isinstance(failure, kind):
                return failure
    return failures[0]


def by_error(response: httpx.Response, error: Json) -> Exception:
    extensions = error.get("extensions") or {}
    code, kind = extensions.get("code"), str(extensions.get("type")).lower()
    message = str(error.get("message", ""))
    words = str(extensions.get("userPresentableMessage") or message)[:300]
    if "conflict on insert" in message.lower():
        return Duplicate(words)
    if code == "RATELIMITED" or kind == "ratelimited" or response.status_code == 429:
        return rate_limited(response)
    if code == "AUTHENTICATION_ERROR" or kind == "authentication error":
        return BadCredentials(f"Linear refused the credentials: {words}")
    if response.status_code == 401 or response.is_server_error:
        return by_status(response)
    if "entity not found" in message.lower():
        return NotFound(message[:300])
    if code in FINAL_CODES or kind in FINAL_TYPES or extensions.get("userError"):
        return Rejected(words)
    return Unavailable(f"Linear failed: {words}")


def by_status(response: httpx.Response) -> Exception:
    if response.status_code == 401:
        return BadCredentials("Linear refused the credentials (HTTP 401)")
    if response.status_code == 429:
        return rate_limited(response)
    return Unavailable(f"Linear gave no usable answer (HTTP {response.status_code})")


def rate_limited(response: httpx.Response) -> NotDone:
    headers, waits = response.headers, []
    with contextlib.suppress(KeyError, ValueError):
        waits.append(float(headers["Retry-After"]))
    for limit in ("Requests", "Complexity", "Endpoint-Requests"):
        # Every limit reports its reset, so only a spent one says how long to wait.
        with contextlib.suppress(KeyError, ValueError):
            if float(headers[f"X-RateLimit-{limit}-Remaining"]) <= 0:
                waits.append(float(headers[f"X-RateLimit-{limit}-Reset"]) / 1000 - time.time())
    seconds = min(max(1.0, *waits), LONGEST_WAIT) if waits else None
    return NotDone("Linear's rate limit was reached", seconds)
