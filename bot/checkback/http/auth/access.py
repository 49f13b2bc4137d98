"""Who is calling, and whether they may."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from aiohttp import web

from checkback.http.auth import credentials
from checkback.http.auth.attempts import ATTEMPTS
from checkback.http.auth.credentials import Identity, matches
from checkback.http.errors import ApiError
from checkback.runtime import Runtime
from checkback.settings import reveal
from checkback.startup.assembly import LOOPBACK_NAMES
from checkback_channels.controls import Actor

Access = Literal["anyone", "person", "notifier", "admin"]

COOKIE = "checkback_session"
_UNGUESSABLE_CHARS = 32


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

    @property
    def actor(self) -> Actor:
        return Actor(self.person, self.name, self.admin)


async def authorise(request: web.Request, runtime: Runtime, needed: Access) -> Caller:
    caller = await _identify(request, runtime)
    if needed in ("anyone", caller.role) or caller.admin:
        return caller
    if caller.role == "anyone":
        error = ApiError(401, "unauthorized", "Send a valid token as `Authorization: Bearer …`.")
        error.headers["WWW-Authenticate"] = "Bearer"
        raise error
    raise ApiError(403, "forbidden", "You are not allowed to use this.")


def check_csrf(request: web.Request, caller: Caller, from_form: str) -> None:
    if request.method in ("GET", "HEAD") or not caller.csrf_token:
        return
    if not matches(request.headers.get("X-CSRF-Token", from_form), caller.csrf_token):
        raise ApiError(403, "bad_csrf_token", "This page is out of date. Reload it and try again.")


def refuse_other_origins(request: web.Request) -> None:
    """For requests that have no CSRF token to show. Only browsers send these two headers."""
    if site := request.headers.get("Sec-Fetch-Site"):
        ours = site in ("same-origin", "none")
    else:
        ours = request.headers.get("Origin", f"//{request.host}").partition("//")[2] == request.host
    if not ours:
        raise ApiError(403, "foreign_origin", "That request came from another site.")


async def _identify(request: web.Request, runtime: Runtime) -> Caller:
    if runtime.dev:
        _refuse_other_sites(request)
        return Caller("admin", "web:dev", "dev")
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (caller := _bearer(request, runtime, token.strip())):
        return caller
    session = request.cookies.get(COOKIE)
    if session and (who := await credentials.find_session(runtime, session)):
        return _caller(runtime, who, credentials.digest("csrf", session))
    return Caller("anyone")


def _bearer(request: web.Request, runtime: Runtime, token: str) -> Caller | None:
    """Long tokens are never locked out: behind a proxy, a stranger could stop every client."""
    if len(token) >= _UNGUESSABLE_CHARS:
        return _holder(runtime, token)
    attempts, address = request.config_dict[ATTEMPTS], f"bearer {request.remote}"
    attempts.check(address)
    caller = _holder(runtime, token)
    if caller is None:
        attempts.fail(address, credentials.digest(token))
    return caller


def _holder(runtime: Runtime, token: str) -> Caller | None:
    if matches(token, reveal(runtime.settings.admin_token)):
        return _caller(runtime, credentials.ADMIN)
    if matches(token, reveal(runtime.settings.notify_token)):
        return Caller("notifier")
    with suppress(credentials.Refused):
        return _caller(runtime, credentials.read_jwt(runtime, token))
    return None


def _caller(runtime: Runtime, who: Identity, csrf_token: str = "") -> Caller:
    admin = who.admin or who.person in runtime.settings.admins
    return Caller("admin" if admin else "person", who.person, who.name, csrf_token)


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
