"""Remembering the latest results, and letting equal requests in flight share one job."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

Result = TypeVar("Result")


@dataclass
class _Flight(Generic[Result]):
    task: asyncio.Task[Result]
    waiters: int = 0


class Memo(Generic[Result]):
    """Failures are not remembered, and a job is cancelled when its last waiter is."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._results: OrderedDict[Hashable, Result] = OrderedDict()
        self._flights: dict[Hashable, _Flight[Result]] = {}

    async def get(self, key: Hashable, make: Callable[[], Coroutine[None, None, Result]]) -> Result:
        if key not in self._results:
            self._results[key] = await self._join(key, make)
        self._results.move_to_end(key)
        result = self._results[key]
        if len(self._results) > self._size:
            self._results.popitem(last=False)
        return result

    async def _join(self, key: Hashable, make: Callable[[], Coroutine[None, None, Result]]) -> Result:
        if key not in self._flights:
            self._flights[key] = _Flight(asyncio.create_task(make()))
        flight = self._flights[key]
        flight.waiters += 1
        try:
            return await asyncio.shield(flight.task)
        finally:
            flight.waiters -= 1
            if not flight.waiters:
                del self._flights[key]
                flight.task.cancel()
