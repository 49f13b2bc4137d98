"""What a release makes of a kept database, seen through its public interface alone."""

import asyncio
import json
import logging
import os
import re
import sys
from datetime import timedelta
from unittest import mock

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from typer.testing import CliRunner

from checkback.cli import app as command_line
from checkback.testing import FrozenClock, Testbed
from tests.system.releases.app import ADMIN_TOKEN, START, Program

RESTART = START + timedelta(minutes=20)


async def printed(url, *arguments):
    with mock.patch.dict(os.environ, CHECKBACK_DATABASE_URL=url):
        result = await asyncio.to_thread(CliRunner().invoke, command_line, arguments)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


async def read_by_commands(url):
    """These start no worker, so they see the rows as they were left."""
    listed = await printed(url, "follow-ups", "list", "--status", "all", "--json")
    ids = sorted(item["id"] for item in listed["items"])
    return {
        "policy": await printed(url, "policy", "--json"),
        **{id: await printed(url, "follow-ups", "show", id, "--json") for id in ids},
    }


async def read_over_http(url, tokens):
    # The worker runs here, so the clock stands before anything is due.
    program = Program(True, url, clock=FrozenClock(START - timedelta(hours=1)))
    host = web.Application()
    program.bot.attach(host, "/bot")
    async with TestClient(TestServer(host)) as client:

        async def get(path, **headers):
            headers = headers or {"Authorization": f"Bearer {ADMIN_TOKEN}"}
            response = await client.get(f"/bot{path}", headers=headers)
            assert response.status == 200, path
            return await (response.json() if "json" in response.content_type else response.text())

        signed_in = {"Cookie": f"checkback_session={tokens['session']}"}
        invite = {"invite": tokens["invite"]}
        return {
            "records": [await get(f"/api/records/{name}") for name in ("loans", "settings")],
            "threads": await get("/api/threads", **signed_in),
            "messages": await get("/api/threads/web:kept/messages", **signed_in),
            "tokens_spent": re.findall(r"\w+spent_today_tokens\{.*", await get("/metrics")),
            "invite": (await client.post("/bot/sign-in", data=invite)).url.path,
        }


async def run_on(url):
    """Three days in which every trouble is over. The held agent is allowed again."""
    program = Program(troubled=False)
    options = {"start": RESTART, "policy": {"allowed_agent_ids": []}, "keep_channels": True}
    async with Testbed(program.bot, database_url=url, strict=True, **options) as bed:
        await bed.bot.emit("deploy", "api is out")
        await bed.advance(days=3)
        await bed.bot.follow_ups.add("To her DM.", person="team:ada", delay_minutes=1)
        repeated = await bed.bot.notify("team:ops:done", "It shipped.", key="order 1")
        await bed.advance(minutes=1)
        follow_ups = await bed.bot.follow_ups.list()
    posts = [
        # A later release may word a notice in another way.
        f"{p.thread} {p.created_at:%d %H:%M} {p.text if p.role == 'agent' else 'notice'}"
        for p in [*program.team.posts, *bed.posts]
    ]
    endings = [f"{f.thread} {f.instruction} {f.status} {f.reason}" for f in follow_ups]
    return {"posts": sorted(posts), "follow_ups": sorted(endings), "repeated": repeated}


async def main(to_read, to_run, tokens):
    seen = {
        "by_commands": await read_by_commands(to_read),
        "over_http": await read_over_http(to_read, json.loads(tokens)),
        "run_on": await run_on(to_run),
    }
    print(json.dumps(seen))


if __name__ == "__main__":
    logging.disable()
    asyncio.run(main(*sys.argv[1:]))
