"""How long to wait before trying a service again."""

import asyncio
import random


class Backoff:
    """A random, growing wait. Its default limit brings the bot back well within 30 s of a service's return."""

    def __init__(self, first: float = 1, longest: float = 15) -> None:
        self._first, self._longest = first, longest
        self.reset()

    def reset(self) -> None:
        self._ceiling = min(self._first, self._longest)

    def next(self) -> float:
        """Seconds to wait. They are random so that all who lost a service do not return in the same instant."""
        seconds = random.uniform(self._ceiling / 2, self._ceiling)
        self._ceiling = min(2 * self._ceiling, self._longest)
        return seconds

    async def wait(self) -> None:
        await asyncio.sleep(self.next())
