"""The hosted providers' own wire formats, against a server on loopback."""

import json

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from checkback import Bot, Settings
from checkback.testing import Testbed

ARGUMENTS = {"instruction": "Check the deploy.", "delay_minutes": 2}
USAGE = {"input_tokens": 1000, "output_tokens": 100}


def anthropic(first):
    call = {"type": "tool_use", "id": "t1", "name": "schedule_follow_up", "input": ARGUMENTS}
    content = [call if first else {"type": "text", "text": "Done."}]
    return {
        "type": "message",
        "role": "assistant",
        "content": content,
        "usage": USAGE,
        "stop_reason": "tool_use" if first else "end_turn",
    }


def openai(first):
    call = {
        "type": "function_call",
        "call_id": "t1",
        "name": "schedule_follow_up",
        "arguments": json.dumps(ARGUMENTS),
    }
    text = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "Done.", "annotations": []}],
    }
    output = [{"id": "o1", "status": "completed", **(call if first else text)}]
    return {
        "object": "response",
        "created_at": 1,
        "status": "completed",
        "output": output,
        "usage": USAGE,
    }


@pytest.mark.parametrize(
    ("provider", "name", "answer"),
    [("anthropic", "claude-sonnet-5-5", anthropic), ("openai", "gpt-4o", openai)],
)
async def test_a_hosted_provider_schedules_and_is_priced(provider, name, answer, monkeypatch):
    requests = []

    async def respond(request):
        requests.append(await request.json())
        return web.json_response({"id": "r1", "model": name, **answer(len(requests) == 1)})

    app = web.Application()
    app.router.add_post("/{path:.*}", respond)
    async with TestServer(app) as server:
        monkeypatch.setenv(f"{provider.upper()}_API_KEY", "made-up-key")
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", str(server.make_url("/")))
        async with Testbed(Bot(settings=Settings(model=f"{provider}:{name}"))) as bed:
            await bed.say("Check the deploy in 2 minutes")
            [post] = await bed.advance(minutes=2)
            turns = await bed.bot.runtime.store.turns("web:test")
    assert (post.text, post.human_initiated) == ("Done.", False)
    assert all(turn.dollars > 0 for turn in turns)
