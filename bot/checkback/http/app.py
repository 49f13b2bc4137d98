"""The aiohttp application: on its own, or inside someone else's."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from typing import TYPE_CHECKING

from aiohttp import web

from checkback.http import admin, chat, follow_ups, notifications, operations, pages, threads
from checkback.http.endpoints import MAX_BODY_BYTES, ROOT, Endpoint
from checkback.http.errors import json_errors

if TYPE_CHECKING:
    from checkback.bot import Bot

ENDPOINTS = [
    *pages.routes,
    *chat.routes,
    *threads.routes,
    *follow_ups.routes,
    *notifications.routes,
    *admin.routes,
    *operations.routes,
]


def make_app(bot: "Bot") -> web.Application:
    app = web.Application(middlewares=[json_errors], client_max_size=MAX_BODY_BYTES)
    for endpoint in ENDPOINTS:
        if bot.runtime.dev or not endpoint.dev_only:
            _add_route(app, bot, endpoint)
    for channel in bot.runtime.channels.values():
        for path, handler in channel.webhooks().items():
            app.router.add_post(path, handler)
    app[threads.CLOSING] = asyncio.Event()
    app.on_shutdown.append(_end_streams)
    return app


def attach(bot: "Bot", host: web.Application, prefix: str) -> None:
    """The bot starts and stops with the host, which keeps its routes, logging and signals."""

    async def run_with_host(_: web.Application) -> AsyncIterator[None]:
        async with bot:
            yield

    bot._assemble()
    host.add_subapp(prefix, make_app(bot))
    host.cleanup_ctx.append(run_with_host)


def _add_route(app: web.Application, bot: "Bot", endpoint: Endpoint) -> None:
    handler = (
        partial(pages.handle, endpoint, bot) if endpoint.page else partial(endpoint.handle, bot)
    )
    name = ROOT if endpoint.path == "/" else None
    app.router.add_route(endpoint.method, endpoint.path, handler, name=name)


async def _end_streams(app: web.Application) -> None:
    app[threads.CLOSING].set()
