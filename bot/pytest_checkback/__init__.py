"""The `testbed` fixture.

pytest imports this at every start, in every project that has Checkback installed. It lives outside
the `checkback` package so that this imports nothing else.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from checkback.testing import Testbed

try:
    from pytest_asyncio import fixture
except ImportError:  # anyio's plugin takes plain fixtures
    from pytest import fixture  # type: ignore[no-redef]


@fixture
async def testbed() -> AsyncIterator[Callable[..., Awaitable["Testbed"]]]:
    """`await testbed(bot, model=...)` starts a strict Testbed. Real models are forbidden."""
    from checkback.testing import Testbed, forbid_real_models

    async with AsyncExitStack() as exits:
        exits.enter_context(forbid_real_models())

        async def start(*arguments: Any, **options: Any) -> Testbed:
            return await exits.enter_async_context(
                Testbed(*arguments, **{"strict": True, "in_memory": True, **options})
            )

        yield start
