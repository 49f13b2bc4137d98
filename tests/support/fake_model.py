"""A scripted chat-completions server on loopback."""

import inspect
import itertools
import json
import re
from collections import deque
from dataclasses import dataclass

from aiohttp import web


@dataclass
class Call:
    name: str
    arguments: dict


@dataclass
class Fail:
    status: int = 500
    code: str = "server_error"
    retry_after: float | None = None


def call(name, **arguments):
    return Call(name, arguments)


def schedule(instruction="Check the deploy.", **arguments):
    return call("schedule_follow_up", instruction=instruction, **arguments)


def silent(reason="No change."):
    return call("stay_silent", reason=reason)


class Request(dict):
    @property
    def prompt(self):
        return "\n".join(str(message.get("content") or "") for message in self["messages"])

    @property
    def last(self):
        """A tool's result, a correction, or the inputs that follow the briefing."""
        return re.split(r"· system\] It is now .*\n(?: .*\n)*", self["messages"][-1]["content"])[-1]

    @property
    def after_tool(self):
        return self["messages"][-1]["role"] == "tool"

    @property
    def is_probe(self):
        return len(self["messages"]) == 1 and not self.tools

    @property
    def tools(self):
        return {tool["function"]["name"]: tool["function"] for tool in self.get("tools", ())}


class FakeModel:
    """An answer is a text, a Call, a list of those, a Fail, or a function of the Request."""

    def __init__(self):
        self.requests = []
        self.script = deque()
        self.otherwise = "OK."
        self.usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
        self._ids = itertools.count()

    def will(self, *answers):
        self.script.extend(answers)

    @property
    def environment(self):
        return {"CHECKBACK_MODEL": "scripted", "CHECKBACK_MODEL_BASE_URL": self.url}

    async def __aenter__(self):
        app = web.Application(client_max_size=10_000_000)
        app.router.add_post("/v1/chat/completions", self._complete)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _complete(self, http):
        request = Request(await http.json())
        request.headers = http.headers
        self.requests.append(request)
        scripted = self.script and not request.is_probe  # a script is for a turn's own requests
        answer = self.script.popleft() if scripted else self.otherwise
        if callable(answer):
            answer = answer(request)
        if inspect.isawaitable(answer):
            answer = await answer
        if isinstance(answer, Fail):
            error = {"message": answer.code, "type": answer.code, "code": answer.code}
            headers = {"Retry-After": str(answer.retry_after)} if answer.retry_after else {}
            return web.json_response({"error": error}, status=answer.status, headers=headers)
        return web.json_response(self._completion(answer if isinstance(answer, list) else [answer]))

    def _completion(self, parts):
        calls = [
            {
                "id": f"call_{next(self._ids)}",
                "type": "function",
                "function": {"name": part.name, "arguments": json.dumps(part.arguments)},
            }
            for part in parts
            if isinstance(part, Call)
        ]
        text = "".join(part for part in parts if isinstance(part, str)) or None
        message = {"role": "assistant", "content": text, **({"tool_calls": calls} if calls else {})}
        choice = {
            "index": 0,
            "message": message,
            "finish_reason": "tool_calls" if calls else "stop",
        }
        return {
            "id": "completion",
            "object": "chat.completion",
            "created": 1,
            "model": "scripted",
            "choices": [choice],
            "usage": self.usage,
        }
