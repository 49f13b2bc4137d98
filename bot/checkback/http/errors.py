"""Every failure as `{"error": {"code", "message"}}`."""

import logging

from aiohttp import web
from aiohttp.typedefs import Handler

from checkback_channels.values import Unavailable
from checkback_scheduler.database import DatabaseUnavailable

log = logging.getLogger("checkback")


class ApiError(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        self.status = status
        self.code = code
        self.message = message


def not_found(what: str) -> ApiError:
    return ApiError(404, "not_found", f"There is no {what[:200]}.")


def invalid(message: object) -> ApiError:
    return ApiError(400, "invalid_request", str(message))


@web.middleware
async def json_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ApiError as error:
        return _response(error.status, error.code, error.message)
    except web.HTTPRequestEntityTooLarge:
        return _response(413, "body_too_large", "The body is over 1 MB.")
    except web.HTTPError as error:
        return _response(error.status, error.reason.lower().replace(" ", "_"), error.text or "")
    except (DatabaseUnavailable, Unavailable):
        return _response(503, "unavailable", "The database or a platform is away. Try again.")
    except (web.HTTPException, ConnectionError):
        raise
    except Exception:
        log.exception("request failed")
        return _response(500, "internal_error", "Something went wrong. The log has the cause.")


def _response(status: int, code: str, message: str) -> web.Response:
    return web.json_response({"error": {"code": code, "message": message}}, status=status)
