import asyncio

import pytest

from models.memo import Memo
from tests.needs import until


class Work:
    def __init__(self):
        self.runs, self.cancelled, self.go = 0, False, asyncio.Event()

    async def __call__(self):
        self.runs += 1
        try:
            await self.go.wait()
        except asyncio.CancelledError:
            self.cancelled = True
            raise
        return self.runs


async def test_equal_requests_share_one_job_which_outlives_a_waiter():
    memo, work = Memo(2), Work()
    first, second = (asyncio.create_task(memo.get("a", work)) for _ in range(2))
    await until(lambda: work.runs)
    first.cancel()
    await asyncio.wait([first])
    work.go.set()
    assert (await second, await memo.get("a", work), work.runs) == (1, 1, 1)


async def test_a_job_that_nobody_awaits_is_cancelled():
    memo, work = Memo(2), Work()
    waiter = asyncio.create_task(memo.get("a", work))
    await until(lambda: work.runs)
    waiter.cancel()
    await until(lambda: work.cancelled)
    work.go.set()
    assert await memo.get("a", work) == 2


async def test_the_least_recent_result_goes_and_failures_are_not_kept():
    async def fail():
        raise KeyError

    memo, work = Memo(2), Work()
    work.go.set()
    with pytest.raises(KeyError):
        await memo.get("a", fail)
    assert [await memo.get(key, work) for key in "abacab"] == [1, 2, 1, 3, 1, 4]
