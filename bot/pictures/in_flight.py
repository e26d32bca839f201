"""One cap on the bytes of all pictures that are on their way in."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bot.errors import RefusalError

MAX_BYTES_IN_FLIGHT = 200_000_000


class BytesInFlight:
    def __init__(self, limit: int = MAX_BYTES_IN_FLIGHT) -> None:
        self._limit = limit
        self.held = 0
        self.large_turn = asyncio.Lock()  # a large picture can take a gigabyte to decode, so they go one at a time

    @contextmanager
    def share(self) -> Iterator[Callable[[int], None]]:
        """Give a function that claims bytes until the block ends, and refuses when they would pass the cap."""
        mine = 0

        def claim(count: int) -> None:
            nonlocal mine
            if self.held + count > self._limit:
                raise RefusalError("Too many big pictures are coming in at once; try again in a moment.")
            self.held += count
            mine += count

        try:
            yield claim
        finally:
            self.held -= mine
