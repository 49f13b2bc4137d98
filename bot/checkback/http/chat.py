"""The chat page."""

from aiohttp import web

from checkback.http.endpoints import Call, Endpoints
from checkback.http.pages import render

routes = Endpoints()


@routes.page("GET", "/", "person")
async def chat_page(call: Call) -> web.Response:
    return render(call, "base.html")
