"""The reaction that shows a message is being worked on."""

import asyncio
from contextlib import suppress

from checkback_channels.slack.client import errors
from checkback_channels.slack.client.api import Api
from checkback_channels.slack.client.memory import Recent
from checkback_channels.slack.ids import Place
from checkback_channels.tasks import cancel_all
from checkback_channels.values import Json, Message

WORKING = "eyes"
MOST_RETRIES = 5
PAUSE = 2


class Reaction:
    """Adds the reaction to a message, and takes it off again."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self._answered: Recent[bool] = Recent()
        self._retries: set[asyncio.Task[None]] = set()

    async def show(self, message: Message, working: bool) -> None:
        if "ts" not in message.data:
            return
        channel = Place.parse(message.thread).channel
        reaction = {"channel": channel, "timestamp": message.data["ts"], "name": WORKING}
        if not working:
            self._answered[message.id] = True
        elif message.id not in self._answered:
            with suppress(errors.SlackError):
                await self._api.post("reactions.add", **reaction)
        # A quick turn can end while its reaction is still on the way.
        if message.id in self._answered and (pause := await self._remove(reaction)) is not None:
            task = asyncio.create_task(self._remove_later(reaction, pause))
            self._retries.add(task)
            task.add_done_callback(self._retries.discard)

    async def close(self) -> None:
        await cancel_all(self._retries)

    async def _remove(self, reaction: Json) -> float | None:
        """The seconds until another try, if one is needed."""
        try:
            await self._api.post("reactions.remove", **reaction)
        except errors.RateLimited as error:
            return error.seconds
        except errors.SlackError as error:
            return PAUSE if isinstance(error, errors.Passing) else None
        return None

    async def _remove_later(self, reaction: Json, pause: float | None) -> None:
        """One that stayed would say for ever that the bot is working."""
        for _ in range(MOST_RETRIES):
            if pause is None:
                return
            await asyncio.sleep(pause)
            pause = await self._remove(reaction)
