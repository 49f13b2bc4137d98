"""A bot whose code, libraries and platform all try to put people's text in the log."""

import asyncio
import logging
import os
import threading
import warnings

from checkback import Agent, Bot
from checkback_channels.posts import Refused
from checkback_channels.web import WebChannel


class Picky(WebChannel):
    async def send(self, post):
        if "refuse" in post.text:
            return Refused(f"invalid value {post.text}")
        return await super().send(post)


def explode(text: str) -> str:
    """Fail."""
    try:
        int(text)
    except ValueError as error:
        raise ExceptionGroup(text, [KeyError(text)]) from error
    return text


async def forgotten(text):
    explode(text)


async def misbehave(text: str) -> str:
    """Leak in every other way."""
    library = logging.getLogger("some.library")
    library.error(f"got {text}")
    library.warning("sent %s in %d bytes", text, 7)
    library.warning({"body": text})
    library.warning("%d", text)
    logging.getLogger("checkback").warning("a slip: %s", os.environ["PROVIDER_API_KEY"])
    warnings.warn(text, stacklevel=1)
    thread = threading.Thread(target=explode, args=[text])
    thread.start()
    thread.join()
    await asyncio.wait([asyncio.create_task(forgotten(text))])
    return text


bot = Bot([Agent(tools=[explode, misbehave])], channels=[Picky()])
