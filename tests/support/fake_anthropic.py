"""Anthropic's Messages API on loopback, with a prompt cache that follows its published rules.

A request writes the prefix that ends at each mark. It reads the longest prefix that was written
or read in the last five minutes, and that ends at a mark or up to 20 blocks before one.
"""

import json
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256

from aiohttp import web
from aiohttp.test_utils import TestServer

MODEL = "anthropic:claude-sonnet-5-5"
LIFETIME, LOOK_BACK, MOST_MARKS = timedelta(minutes=5), 20, 4


@dataclass
class Billed:
    """One request's input in tokens, at four bytes each."""

    sent: int
    read: int
    written: int
    body: dict

    @property
    def share_read(self):
        return self.read / self.sent


class FakeAnthropic:
    """Set `clock`. `replies` are used up in order: text, or a tool's name with its arguments."""

    def __init__(self):
        self.replies, self.otherwise = [], "Done."
        self.requests = []
        self._used_at = {}
        app = web.Application(client_max_size=2**24)
        app.router.add_post("/v1/messages", self._respond)
        self._server = TestServer(app)

    async def __aenter__(self):
        await self._server.start_server()
        url = str(self._server.make_url("/"))
        self.environment = {"ANTHROPIC_API_KEY": "made-up-key", "ANTHROPIC_BASE_URL": url}
        return self

    async def __aexit__(self, *_):
        await self._server.close()

    async def _respond(self, request):
        body = await request.json()
        prefixes = list(_prefixes(body))
        if sum(marked for *_, marked in prefixes) > MOST_MARKS:
            raise web.HTTPBadRequest(text="too many blocks have cache_control")
        self.requests.append(billed := Billed(prefixes[-1][1], *self._cache(prefixes), body))
        usage = {
            "input_tokens": billed.sent - billed.read - billed.written,
            "cache_read_input_tokens": billed.read,
            "cache_creation_input_tokens": billed.written,
            "output_tokens": 10,
        }
        reply = self.replies.pop(0) if self.replies else self.otherwise
        if isinstance(reply, str):
            block, stop = {"type": "text", "text": reply}, "end_turn"
        else:
            id, stop = f"t{len(self.requests)}", "tool_use"
            block = {"type": stop, "id": id, "name": reply[0], "input": reply[1]}
        message = {"id": "m", "type": "message", "role": "assistant", "model": body["model"]}
        return web.json_response(
            message | {"content": [block], "stop_reason": stop, "usage": usage}
        )

    def _cache(self, prefixes):
        now = self.clock.now()
        marks = [place for place, (*_, marked) in enumerate(prefixes) if marked]
        near = [each for at in marks for each in prefixes[max(at - LOOK_BACK, 0) : at + 1]]
        kept = [
            each for each in near if now - self._used_at.get(each[0], now - LIFETIME) < LIFETIME
        ]
        hit, read, _ = max(kept, key=lambda each: each[1], default=(None, 0, False))
        self._used_at |= dict.fromkeys([hit, *(prefixes[at][0] for at in marks)], now)
        return read, prefixes[marks[-1]][1] - read if marks else 0


def _prefixes(body):
    """For each block, the digest and the size of the prompt up to it, and whether it is marked."""
    sections = [("tools", body.get("tools", [])), ("system", body.get("system", []))]
    sections += [(message["role"], message["content"]) for message in body["messages"]]
    digest, size = sha256(), 0
    for role, content in sections:
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            plain = {key: value for key, value in block.items() if key != "cache_control"}
            spelt = json.dumps(plain, ensure_ascii=False).encode()
            digest.update(role.encode() + spelt)
            size += len(spelt)
            yield digest.hexdigest(), size // 4, "cache_control" in block
