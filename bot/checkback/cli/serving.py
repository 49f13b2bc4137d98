"""`checkback dev` and `checkback serve`."""

import asyncio
import logging
import signal
from contextlib import suppress
from typing import Annotated

import typer
from aiohttp import web

from checkback.assembly import LOOPBACK_NAMES
from checkback.bot import Bot
from checkback.cli.loading import Config, load_bot
from checkback.http.app import make_app
from checkback.settings import SettingsError, reveal

Target = Annotated[str | None, typer.Argument(help="Your own Bot, as module:name.")]
Host = Annotated[
    str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
]
Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help="0 picks a free one.", show_default="8000")
]


def dev(
    app: Target = None,
    port: Port = None,
    host: Host = None,
    config: Config = None,
    live: Annotated[
        bool, typer.Option("--live", help="Connect to the real Slack or Linear.")
    ] = False,
) -> None:
    """Try it on this machine: no sign-in, follow-ups on, and a clock that you can move."""
    bot = load_bot(app, config)
    settings = bot._assemble(dev=True, live=live).settings
    if (host := host or settings.host) not in LOOPBACK_NAMES:
        raise SettingsError(
            f"`dev` has no sign-in, so it stays on loopback. For {host}, use `serve`."
        )
    asyncio.run(_run(bot, host, settings.port if port is None else port))


def serve(app: Target = None, port: Port = None, host: Host = None, config: Config = None) -> None:
    """Run for a team: sign-in, real time, and follow-ups off until an admin allows them."""
    bot = load_bot(app, config)
    settings = bot._assemble().settings
    if not reveal(settings.admin_token):
        raise SettingsError("`serve` needs CHECKBACK_ADMIN_TOKEN. `checkback init` makes one.")
    if settings.notify_token == settings.admin_token:
        raise SettingsError("CHECKBACK_NOTIFY_TOKEN must differ from CHECKBACK_ADMIN_TOKEN.")
    asyncio.run(_run(bot, host or settings.host, settings.port if port is None else port))


async def _run(bot: Bot, host: str, port: int) -> None:
    logging.basicConfig(level=logging.WARNING)
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    async with bot:
        runner = web.AppRunner(make_app(bot), access_log=None, shutdown_timeout=2)
        await runner.setup()
        try:
            port = await _listen(runner, host, port)
            bot.runtime.fetcher.own_ports.add(port)
            address = f"[{host}]" if ":" in host else host
            print(f"Checkback is ready at http://{address}:{port}", flush=True)
            await stopping.wait()
        finally:
            await runner.cleanup()


async def _listen(runner: web.AppRunner, host: str, port: int) -> int:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise SettingsError(
            f"cannot listen on {host}:{port} ({error.strerror}). Try --port."
        ) from None
    return int(runner.addresses[-1][1])
