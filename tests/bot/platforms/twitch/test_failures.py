import asyncio

from bot.platforms.twitch.failures import LoginLostError, keep_trying
from bot.platforms.twitch.timing import Timing

QUICK = Timing(first_retry=0.001)


async def test_an_unforeseen_fault_is_logged_and_outlasted(caplog):
    faults, reports = [KeyError("data")], []

    async def attempt():
        if faults:
            raise faults.pop()

    await keep_trying(attempt, reports.append, QUICK)
    assert [report.state for report in reports] == ["connecting"]
    assert "KeyError" in caplog.text


async def test_a_stop_in_the_moment_of_a_failure_still_stops():
    reports = []

    async def stop_everything():
        try:
            await asyncio.Future()
        finally:
            trying.cancel()

    async def attempt():
        if not reports:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(stop_everything())
                await asyncio.sleep(0)
                raise LoginLostError

    trying = asyncio.create_task(keep_trying(attempt, reports.append, QUICK))
    await asyncio.wait([trying])
    assert trying.cancelled()
    assert not reports
