"""The system's Chromium, driven by Playwright."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import pytest
from playwright.async_api import async_playwright, expect

# The first is the same engine without a desktop's parts, and takes half the time.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 30_000


class Browser:
    def __init__(self, chromium):
        self._chromium = chromium
        self.problems = []
        """Uncaught script errors and CSP violations. Any of them fails the test."""

    async def new_page(self, **options):
        """A page with its own cookies. Options are those of Playwright's `new_context`."""
        context = await self._chromium.new_context(**{"locale": "en-GB", **options})
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: self.problems.append(str(error.error)))
        context.on("console", self._note_violation)
        return await context.new_page()

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.problems.append(message.text)


@contextmanager
def chromium_server(folder):
    """Starting Chromium takes longer than most tests of it. Yields the address to connect to."""
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH")
    options = {"executablePath": program, "args": OFFLINE, "host": "127.0.0.1"}
    (config := folder / "chromium.json").write_text(json.dumps(options))
    command = [sys.executable, "-m", "playwright", "launch-server", "--browser", "chromium"]
    with subprocess.Popen(
        [*command, "--config", config], stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            os.killpg(server.pid, signal.SIGTERM)  # with the driver, which closes the browser


@asynccontextmanager
async def connected(address):
    """Leaving closes the pages that were opened."""
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.connect(address)
        opened = Browser(chromium)
        yield opened
        await chromium.close()
    assert not opened.problems
