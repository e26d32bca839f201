"""The stopwatch that the benchmarks share."""

import time
from collections.abc import Awaitable


async def milliseconds(work: Awaitable[object]) -> float:
    started = time.perf_counter()
    await work
    return 1000 * (time.perf_counter() - started)
