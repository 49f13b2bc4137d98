"""The aiohttp application: on its own, or inside someone else's."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from typing import TYPE_CHECKING

from aiohttp import web

from checkback.http import console, openapi, pages, sign_in
from checkback.http.api import (
    clock,
    follow_ups,
    notifications,
    operations,
    people,
    policy,
    records,
    threads,
)
from checkback.http.auth.attempts import ATTEMPTS, Attempts
from checkback.http.chat import page, sample_deploy
from checkback.http.endpoints import MAX_BODY_BYTES, ROOT, Call, Endpoint, Endpoints
from checkback.http.errors import json_errors
from checkback.http.streams import CLOSING
from checkback_scheduler import Signals

if TYPE_CHECKING:
    from checkback.bot import Bot

routes = Endpoints()


@routes.add("GET", "/openapi.json", "anyone")
async def describe_api(call: Call) -> web.Response:
    """This document."""
    return web.json_response(openapi.document(served(call.bot), call.prefix))


ENDPOINTS = [
    *routes,
    *sign_in.routes,
    *pages.routes,
    *page.routes,
    *sample_deploy.routes,
    *threads.routes,
    *follow_ups.routes,
    *notifications.routes,
    *policy.routes,
    *people.routes,
    *records.routes,
    *clock.routes,
    *console.routes,
    *operations.routes,
]


def served(bot: "Bot") -> list[Endpoint]:
    return [endpoint for endpoint in ENDPOINTS if bot.runtime.dev or not endpoint.dev_only]


def make_app(bot: "Bot", *, webhooks: bool = True) -> web.Application:
    app = _application(bot, served(bot))
    app.middlewares.append(pages.missing_pages(bot))
    if bot.runtime.dev:
        bot.runtime.fetcher.own_paths.add(sample_deploy.PATH)
    if webhooks:
        _add_webhooks(app, bot)
    return app


def make_webhook_app(bot: "Bot") -> web.Application:
    """For a public port of its own: the webhooks, and what a load balancer asks."""
    app = _application(bot, [e for e in ENDPOINTS if e.path in ("/healthz", "/readyz")])
    _add_webhooks(app, bot)
    return app


def attach(bot: "Bot", host: web.Application, prefix: str) -> None:
    """The bot starts and stops with the host, which keeps its routes, logging and signals."""

    async def run_with_host(_: web.Application) -> AsyncIterator[None]:
        async with bot:
            yield

    async def add_slash(request: web.Request) -> web.Response:
        raise web.HTTPFound(app.router[ROOT].url_for())

    bot._assemble()
    app = make_app(bot)
    app.router.add_get("", add_slash)
    host.add_subapp(prefix, app)
    host.cleanup_ctx.append(run_with_host)


def _application(bot: "Bot", endpoints: list[Endpoint]) -> web.Application:
    app = web.Application(middlewares=[json_errors], client_max_size=MAX_BODY_BYTES)
    for endpoint in endpoints:
        _add_route(app, bot, endpoint)
    app[ATTEMPTS] = Attempts()
    app[CLOSING] = asyncio.Event()
    app.on_shutdown.append(partial(_end_streams, bot.runtime.store.database.signals))
    return app


def _add_webhooks(app: web.Application, bot: "Bot") -> None:
    for channel in bot.runtime.channels.values():
        for path, handler in channel.webhooks().items():
            app.router.add_post(path, handler)


def _add_route(app: web.Application, bot: "Bot", endpoint: Endpoint) -> None:
    handler = (
        partial(pages.handle, endpoint, bot) if endpoint.page else partial(endpoint.handle, bot)
    )
    name = ROOT if endpoint.path == "/" else None
    app.router.add_route(endpoint.method, endpoint.path, handler, name=name)


async def _end_streams(signals: Signals, app: web.Application) -> None:
    app[CLOSING].set()
    signals.emit("shown")
