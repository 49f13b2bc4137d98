"""An event loop on a thread of its own, for a synchronous host."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

from checkback.core.containment import outlasting_exits

T = TypeVar("T")


class LoopThread:
    """Runs coroutines in the background for code that has no event loop."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, name="checkback", daemon=True)
        self._thread.start()

    def wait_for(self, call: Coroutine[Any, Any, T]) -> T:
        if threading.current_thread() is self._thread:
            call.close()
            raise RuntimeError("inside the bot's own async code, await the call instead")
        return asyncio.run_coroutine_threadsafe(call, self._loop).result()

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _run(self) -> None:
        outlasting_exits(self._loop.run_forever, finished=lambda: False)
        self._loop.close()
