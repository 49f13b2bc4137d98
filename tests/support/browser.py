"""The system's Chromium, driven by Playwright."""

import shutil
from contextlib import asynccontextmanager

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

    async def close(self):
        for context in self._chromium.contexts:
            await context.close()

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.problems.append(message.text)


@asynccontextmanager
async def launched():
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        # On Ctrl-C the fixtures close it, and they would fail if the driver had done so.
        yield await playwright.chromium.launch(
            executable_path=program, args=OFFLINE, handle_sigint=False
        )
