"""The first start after the download, a later one, and the commands of the terminal with no bot running."""

import asyncio
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import aiohttp

from benchmarks import programs
from benchmarks.timing import heading, milliseconds, row
from bot.storage.home import ADDRESS_FILE
from models.pictures.folders import picture_files
from tests.needs import until

_REPEATS = 3


async def start_up(home: Path) -> tuple[float, float]:
    """Seconds from launching the program to having both pages, and to a model that is ready."""
    (address := home / ADDRESS_FILE).unlink(missing_ok=True)
    (config := home / "config.toml").touch()
    began = time.perf_counter()
    process = await programs.start("bot", "run", "--offline", "--port", 0, "--home", home, "--config", config)
    try:
        await until(address.exists, every=0.005)
        async with aiohttp.ClientSession(address.read_text(), raise_for_status=True) as session:
            for path in ("/", "/overlay"):
                await (await session.get(path)).read()
            pages = time.perf_counter() - began
            while (state := (await (await session.get("/health")).json())["model"]) == "loading":  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        assert state == "ready", state
        return pages, time.perf_counter() - began
    finally:
        process.terminate()
        await process.wait()


async def table(data: Path) -> None:
    photos = picture_files(data / "objects/images")
    with tempfile.TemporaryDirectory() as folder, programs.just_downloaded():
        home = Path(folder)
        heading("Start", "Pages up, s", "Model ready, s")
        row("The first, which builds the graphs", *(f"{seconds:.1f}" for seconds in await start_up(home)))
        later = [await start_up(home) for _ in range(_REPEATS)]
        row("A later one", *(f"{statistics.median(times):.1f}" for times in zip(*later, strict=True)))

        bot, ask = partial(programs.run, "bot"), partial(programs.run_ask, home)
        calls: dict[str, Callable[[], Awaitable[None]]] = {
            "`--version`": partial(bot, "--version"),
            "`--help`": partial(bot, "--help"),
            "`doctor`": partial(bot, "doctor", "--home", home, passing=(0, 1)),
            "`ask '!clipart taco'`": partial(ask, "!clipart taco"),
            "`ask '!classify'`, one photo": partial(ask, "!classify", photos[1]),
            "`ask '!classify'`, 50 photos": partial(ask, "!classify", *photos[1:151:3]),
        }
        heading("`clipartbot`, with no bot running", "Seconds")
        for name, call in calls.items():
            row(name, f"{statistics.median([await milliseconds(call()) for _ in range(_REPEATS)]) / 1000:.2f}")
