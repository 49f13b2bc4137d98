"""Who is calling, and whether they may."""

import hmac
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from aiohttp import web
from pydantic import SecretStr

from checkback.assembly import LOOPBACK_NAMES
from checkback.http.errors import ApiError
from checkback.runtime import Runtime

Access = Literal["anyone", "person", "notifier", "admin"]


@dataclass(frozen=True)
class Caller:
    role: Access
    person: str = ""
    name: str = ""
    csrf_token: str = ""
    """Set when a cookie vouches for them: then every change must carry it."""

    @property
    def admin(self) -> bool:
        return self.role == "admin"


async def authorise(request: web.Request, runtime: Runtime, needed: Access) -> Caller:
    caller = _identify(request, runtime)
    if needed in ("anyone", caller.role) or caller.admin:
        return caller
    if caller.role == "anyone":
        raise ApiError(401, "unauthorized", "Send a valid token as `Authorization: Bearer …`.")
    raise ApiError(403, "forbidden", "You are not allowed to use this route.")


def check_csrf(request: web.Request, caller: Caller, from_form: str) -> None:
    if request.method in ("GET", "HEAD") or not caller.csrf_token:
        return
    if not _is(request.headers.get("X-CSRF-Token", from_form), SecretStr(caller.csrf_token)):
        raise ApiError(403, "bad_csrf_token", "This page is out of date. Reload it and try again.")


def _identify(request: web.Request, runtime: Runtime) -> Caller:
    if runtime.dev:
        _refuse_other_sites(request)
        return Caller("admin", "web:dev")
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        if _is(token, runtime.settings.admin_token):
            return Caller("admin", "web:admin")
        if _is(token, runtime.settings.notify_token):
            return Caller("notifier")
    return Caller("anyone")


def _is(given: str, secret: SecretStr | None) -> bool:
    expected = secret.get_secret_value() if secret else ""
    return bool(expected) and hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def _refuse_other_sites(request: web.Request) -> None:
    """`dev` has no sign-in, so no other page in the browser may reach it, by any name."""
    try:
        host = urlsplit(f"//{request.host}").hostname
    except ValueError:
        host = None
    if host not in LOOPBACK_NAMES:
        raise ApiError(403, "foreign_host", "`dev` answers only to localhost. Use `serve`.")
    if request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
        raise ApiError(403, "foreign_origin", "`dev` answers only to its own pages.")
