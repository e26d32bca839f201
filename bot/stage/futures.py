"""Results that others await."""

import asyncio
from typing import TypeVar

Result = TypeVar("Result")


def resolve(future: asyncio.Future[Result], result: Result) -> None:
    """The first result stands, and a waiter that was cancelled has cancelled the future with it."""
    if not future.done():
        future.set_result(result)
