"""The smoke test's bot. A real model invents URLs, so this process can reach only loopback."""

import sys

import pydantic_ai

from checkback import Agent, Bot


def stay_on_loopback(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", "localhost", "::1", b"127.0.0.1", b"localhost", b"::1"):
        raise OSError("the smoke test stays on loopback")


sys.addaudithook(stay_on_loopback)
bot = Bot([Agent(run=pydantic_ai.Agent(model_settings={"temperature": 0}, retries=3), tools=[])])
