"""Signing a browser in and out."""

import re

from aiohttp import web

from checkback.http.auth.access import COOKIE, refuse_other_origins
from checkback.http.auth.attempts import ATTEMPTS
from checkback.http.auth.credentials import SESSION_LENGTH, Refused, Way, was_opened_by
from checkback.http.endpoints import Call, Endpoints
from checkback.http.errors import ApiError
from checkback.http.pages import redirect, render

routes = Endpoints()

# Browsers read `//host` and `/\host` as another site.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]{0,2000}")


@routes.page("GET", "/sign-in", "anyone")
async def sign_in_page(call: Call) -> web.Response:
    """A link only asks to continue: link previews must not use it up, nor a site force it."""
    query, runtime = call.request.query, call.runtime
    if _came_in_by(call, query.get("invite")):
        return redirect(call, _wanted(call))
    try:
        if "invite" in query and not runtime.dev:
            return _form(call, "invite", (await call.credentials.find_invite(query["invite"])).name)
        if "jwt" in query and not runtime.dev:
            return _form(call, "jwt", call.credentials.read_jwt(query["jwt"]).name)
    except Refused as error:
        return _form(call, problem=str(error), status=401)
    return redirect(call, _wanted(call)) if call.caller.person else _form(call)


@routes.page("POST", "/sign-in", "anyone")
async def sign_in(call: Call) -> web.Response:
    refuse_other_origins(call.request)
    if _came_in_by(call, call.form.get("invite")):
        return redirect(call, _wanted(call))
    way: Way = "invite" if "invite" in call.form else "jwt" if "jwt" in call.form else "token"
    try:
        session = await _attempt(call, way)
    except ApiError as error:
        call.headers.update(error.headers)
        return _form(call, problem=error.message, status=error.status)
    await _end_session(call)
    response = redirect(call, _wanted(call))
    response.set_cookie(
        COOKIE,
        session,
        max_age=int(SESSION_LENGTH[way].total_seconds()),
        path=call.prefix or "/",
        httponly=True,
        samesite="Lax",
        secure=_over_https(call),
    )
    return response


@routes.page("POST", "/sign-out", "person")
async def sign_out(call: Call) -> web.Response:
    await _end_session(call)
    response = redirect(call, "/sign-in")
    response.del_cookie(COOKIE, path=call.prefix or "/")
    return response


def _came_in_by(call: Call, invite: str | None) -> bool:
    """People open their invite again to get back to the chat."""
    session = call.request.cookies.get(COOKIE, "")
    return bool(invite and call.caller.person and was_opened_by(session, invite))


async def _attempt(call: Call, way: Way) -> str:
    attempts, address = call.request.config_dict[ATTEMPTS], f"form {call.request.remote}"
    if way == "token":  # a good link cannot be guessed, so others' failures never block it
        attempts.check(address)
    try:
        who, session = await call.credentials.sign_in(way, call.form.get(way, "").strip())
    except Refused as error:
        attempts.fail(address)
        raise ApiError(401, "unauthorized", str(error)) from None
    await call.runtime.store.log(who.person, "sign_in", way)
    return session


async def _end_session(call: Call) -> None:
    if session := call.request.cookies.get(COOKIE):
        await call.credentials.sign_out(session)


def _form(
    call: Call, way: Way = "token", name: str = "", problem: str = "", status: int = 200
) -> web.Response:
    proof = call.request.query.get(way, "") if name else ""
    values = {"way": way, "name": name, "proof": proof, "problem": problem, "next": _wanted(call)}
    return render(call, "sign_in.html", status, unsaved="unsaved" in call.request.query, **values)


def _wanted(call: Call) -> str:
    path = call.form.get("next") or call.request.query.get("next", "")
    return path if _OWN_PATH.fullmatch(path) else "/"


def _over_https(call: Call) -> bool:
    """A proxy usually ends TLS, so ask the browser's Origin too."""
    urls = call.request.headers.get("Origin", ""), call.runtime.settings.web_url or ""
    return call.request.secure or any(url.startswith("https:") for url in urls)
