"""Real `checkback` processes, driven over HTTP."""

import asyncio
import inspect
import itertools
import os
import re
import signal
import sys
from contextlib import nullcontext

import aiohttp

from tests.support.forking import fork

ADMIN_TOKEN = "admin-token-for-tests"


async def eventually(look, seconds=60):
    """The first true value. For state in another process, which has no signal to wait on."""
    async with asyncio.timeout(seconds):
        pause = 0.02
        while True:
            value = look()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(pause)
            pause = min(pause + 0.02, 0.2)  # each look takes CPU from the other tests


class Server:
    def __init__(self, process, url, log):
        self.process, self.url, self.log = process, url, log
        self.http = aiohttp.ClientSession(url, headers={"Authorization": f"Bearer {ADMIN_TOKEN}"})

    async def api(self, method, path, body=None, **options):
        async with self.http.request(method, path, json=body, **options) as response:
            assert response.ok, await response.text()
            return await response.json() if response.status != 204 else None

    async def new_thread(self, **body):
        return (await self.api("POST", "/api/threads", body))["id"]

    async def say(self, thread, text):
        await self.api("POST", f"/api/threads/{thread}/messages", {"text": text})

    async def messages(self, thread):
        return (await self.api("GET", f"/api/threads/{thread}/messages"))["items"]

    async def posts(self, thread, at_least=0):
        """The bot's messages, once there are that many."""

        async def enough():
            posts = [m for m in await self.messages(thread) if m["role"] != "person"]
            return [posts] if len(posts) >= at_least else None

        return (await eventually(enough))[0]

    async def follow_ups(self, **filters):
        return (await self.api("GET", "/api/follow-ups", params=filters))["items"]

    async def advance(self, minutes):
        await self.api("POST", "/api/clock", {"advance_minutes": minutes})

    async def stop(self, how=signal.SIGTERM):
        await self.http.close()
        if self.process.returncode is None:
            self.process.send_signal(how)
        return await self.process.wait()

    async def kill(self):
        await self.stop(signal.SIGKILL)


class Processes:
    """Runs commands in one folder. Upper-case keywords are environment variables.

    Unless `forked`, each starts a new interpreter, as a user's does.
    """

    def __init__(self, folder, forked=False):
        self.folder, self.forked = folder, forked
        self._servers = []
        self._numbers = itertools.count()

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for server in self._servers:
            await server.kill()

    async def start(self, command="dev", *arguments, port=0, **environment):
        log = self.folder / f"process-{next(self._numbers)}.log"
        environment = {"CHECKBACK_ADMIN_TOKEN": ADMIN_TOKEN, **environment}
        process = await self._spawn([command, *arguments, "--port", port], environment, log)
        line = (await process.stdout.readline()).decode()
        assert "ready" in line, log.read_text()
        self._servers.append(Server(process, re.search(r"http://[^\s/]+", line)[0], log))
        return self._servers[-1]

    async def run(self, *arguments, input="", **environment):
        """A command's exit code, and all that it printed."""
        process = await self._spawn(arguments, environment)
        try:
            output, _ = await asyncio.wait_for(process.communicate(input.encode()), 120)
        finally:
            if process.returncode is None:
                process.kill()
        return process.returncode, output.decode()

    async def _spawn(self, arguments, environment, log=None):
        arguments, environment = list(map(str, arguments)), os.environ | environment
        if self.forked:
            return await fork(arguments, self.folder, environment, log)
        with log.open("w") if log else nullcontext(asyncio.subprocess.STDOUT) as errors:
            return await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "checkback", *arguments),
                cwd=self.folder,
                env=environment,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=errors,
            )
