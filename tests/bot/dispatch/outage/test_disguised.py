"""Outages that providers and gateways report in ways of their own."""

import json

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from checkback import Bot, Settings
from checkback.testing import Testbed
from tests.support.outages import due_in_threads
from tests.support.steps import state, texts

JSON = "application/json"


def error(message, **more):
    return json.dumps({"error": {"message": message, **more}})


@pytest.mark.parametrize(
    ("status", "kind", "body", "reason"),
    [
        (400, JSON, error("Your credit balance is too low to access the API."), "model_quota"),
        (400, JSON, error("Budget has been exceeded!", type="budget_exceeded"), "model_quota"),
        (400, JSON, f"[{error('API key not valid. Please pass a valid API key.')}]", None),
        (400, JSON, f"[{error('Please pass a valid API key', code=400)}]", None),
        (402, JSON, error("Insufficient Balance"), "model_quota"),
        (403, JSON, error("Key limit exceeded (total limit)", code=403), "model_quota"),
        (429, JSON, error("You exceeded your quota", code="insufficient_quota"), "model_quota"),
        (404, "text/plain", "404 page not found", None),
        (200, "text/html", "<h1>Down for maintenance</h1>", None),
        (200, JSON, "\n \n", None),
        (200, JSON, '{"choices": []}', None),
    ],
)
async def test_work_is_held_until_the_model_is_back(status, kind, body, reason):
    async def answer(_):
        return web.Response(status=status, content_type=kind, text=body)

    app = web.Application()
    app.router.add_post("/chat/completions", answer)
    async with TestServer(app) as server:
        settings = Settings(model="local", model_base_url=str(server.make_url("/")))
        async with Testbed(Bot(settings=settings), in_memory=True) as bed:
            [row] = await due_in_threads(bed, 1)
            await bed.advance(minutes=7)
            assert await state(bed, row) == ("held", reason or "model_unavailable")
            status, kind = 200, JSON
            body = json.dumps({"choices": [{"message": {"content": "Done."}}]})
            assert texts(await bed.advance(minutes=2)) == ["Done."]
