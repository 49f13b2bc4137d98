"""What every page shares: templates, static files, security headers and failing politely.

Register a page with `routes.page(...)`. A posted form is in `call.form`, its CSRF token checked.
"""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
from aiohttp import web
from yarl import URL

from checkback.http.auth.access import Caller
from checkback.http.endpoints import Call, Endpoint, Endpoints
from checkback.http.errors import ApiError, as_api_error, not_found
from checkback.runtime import Runtime
from checkback.text import counted

routes = Endpoints()

_HERE = Path(__file__).parent
_SCRIPTS_ACCEPT = ("application/json", "text/event-stream")
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # Not `no-referrer`: under it, browsers post our own forms with `Origin: null`.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals["counted"] = counted


def render(call: Call, template: str, status: int = 200, **values: Any) -> web.Response:
    """Templates also get `prefix`, `path`, `caller`, `csrf_token`, `dev` and `static(name)`."""
    prefix = call.prefix
    html = templates.get_template(template).render(
        {
            "prefix": prefix,
            "path": call.request.path.removeprefix(prefix),
            "caller": call.caller,
            "csrf_token": call.caller.csrf_token,
            "dev": call.runtime.dev,
            "static": lambda name: f"{prefix}/static/{name}",
            **values,
        }
    )
    return web.Response(
        body=html.encode(errors="replace"),
        status=status,
        content_type="text/html",
        charset="utf-8",
        headers=SECURITY_HEADERS | call.headers,
    )


def redirect(call: Call, path: str) -> web.Response:
    """To one of our own paths, given without the prefix."""
    return web.Response(status=303, headers={"Location": call.prefix + path})


async def handle(endpoint: Endpoint, runtime: Runtime, request: web.Request) -> web.StreamResponse:
    try:
        return await endpoint.handle(runtime, request)
    except Exception as cause:
        if request.headers.get("Accept") in _SCRIPTS_ACCEPT:
            raise
        return await failure_page(runtime, request, as_api_error(cause))


async def failure_page(runtime: Runtime, request: web.Request, error: ApiError) -> web.Response:
    caller = Caller("anyone")
    with suppress(Exception):  # the error page is shown even if the database is away
        caller = (await Call.authorised(request, runtime, "anyone")).caller
    call = Call(request, runtime, caller, error.headers)
    if error.status == 401:
        query = urlencode(await _way_back(call), errors="replace")
        return redirect(call, f"/sign-in?{query}" if query else "/sign-in")
    return render(call, "error.html", error.status, error=error)


async def _way_back(call: Call) -> dict[str, str]:
    """Where signing in leads: to the page that was asked for, or that a form was sent from."""
    request = call.request
    if request.method == "GET":
        wanted = request.raw_path.removeprefix(call.prefix)
        return {} if wanted == "/" else {"next": wanted}
    if request.path.endswith("/sign-out"):
        return {}
    with suppress(ValueError):
        page = URL(request.headers.get("Referer", "")).relative()
        found = await request.app.router.resolve(request.clone(method="GET", rel_url=page))
        if found.http_exception is None:  # it may itself have been the answer to a form
            return {"next": page.raw_path_qs.removeprefix(call.prefix), "unsaved": "1"}
    return {"unsaved": "1"}


@routes.page("GET", "/static/{name}", "anyone")
async def static_file(call: Call) -> web.Response:
    name = call.path("name")
    if name not in _static_files():
        raise not_found(f"file {name}")
    body, etag = _static_files()[name]
    headers = SECURITY_HEADERS | {"ETag": etag, "Cache-Control": "no-cache"}
    if call.request.headers.get("If-None-Match") == etag:
        return web.Response(status=304, headers=headers)
    kind = _TYPES[Path(name).suffix]
    return web.Response(body=body, content_type=kind, charset="utf-8", headers=headers)


@cache
def _static_files() -> dict[str, tuple[bytes, str]]:
    paths = [path for path in (_HERE / "static").iterdir() if path.suffix in _TYPES]
    bodies = {path.name: path.read_bytes() for path in paths}
    return {name: (body, f'"{hashlib.sha256(body).hexdigest()}"') for name, body in bodies.items()}
