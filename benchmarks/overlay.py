"""How soon chat lines and the dashboard's buttons reach the overlay, and how soon the pages are up."""

import argparse
import asyncio
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import aiohttp
from playwright.async_api import Page

from bot.answer import answer
from bot.app import Bot, open_bot
from bot.art.piece import Wish
from bot.settings.file import SettingsFile
from bot.stage.act import Act
from bot.storage.home import ADDRESS_FILE, open_home
from tests.fakes.twitch import FakeTwitch
from tests.fixtures.browser import open_browser

WORDS = "pizza rocket banana guitar penguin cactus anchor tractor lemon octopus castle bicycle umbrella owl crown"
TARGETS_MS = {
    "chat line, art not drawn before": 150,
    "chat line, art drawn before": 50,
    "approve": 200,
    "skip": 200,
    "panic": 200,
    "deny (to the verdict)": 200,
    "dashboard with a full history": 1000,
    "pages up after a second start": 2000,
}
_CONFIG = '[overlay]\nseconds = 60\nlongest_wait = 600\n[approval]\nhold = "always"\n'
_WATCH = """() => { window.changed = new Promise((resolve) =>
  new MutationObserver(() => resolve(Date.now())).observe(document.getElementById("stage"), { childList: true })); }"""
_CLICK = "(button) => { const now = Date.now(); button.click(); return now; }"


def now_ms() -> float:
    return 1000 * time.time()


async def wait_for(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(120):
        while not condition():  # noqa: ASYNC110 (these conditions have no event)
            await asyncio.sleep(0.005)


class Trial:
    def __init__(self, bot: Bot, twitch: FakeTwitch, overlay: Page) -> None:
        self.bot, self.twitch, self.overlay, self.stage = bot, twitch, overlay, bot.services.stage
        self.times: defaultdict[str, list[float]] = defaultdict(list)

    async def to_overlay(self, name: str, cause: Callable[[], Awaitable[float]]) -> None:
        """`cause` returns when it began. A picture joins the overlay's page only once it has loaded."""
        await self.overlay.evaluate(_WATCH)
        began = await cause()
        self.times[name].append(await asyncio.wait_for(self.overlay.evaluate("window.changed"), 30) - began)

    async def say(self, words: str) -> float:
        began = now_ms()
        await self.twitch.chat.say(f"!clipart {words}", "moderator")
        return began

    async def chat(self, name: str, words: str) -> None:
        self.stage.clear()
        await self.overlay.locator("figure").wait_for(state="detached")
        await self.to_overlay(name, partial(self.say, words))

    async def buttons(self, dashboard: Page, act: Act, rounds: int) -> None:
        async def click(name: str) -> float:
            return float(await dashboard.get_by_role("button", name=name, exact=True).evaluate(_CLICK))

        for _ in range(rounds):
            for remove in ("Skip", "Panic"):
                self.stage.resume()
                self.stage.submit(act)
                await dashboard.get_by_label(f"Look at picture {self.stage.held[0].number}").click()
                await self.to_overlay("approve", partial(click, "Approve"))
                await self.to_overlay(remove.lower(), partial(click, remove))
            outcome = self.stage.submit(act)
            began = await click("Deny")
            await outcome
            self.times["deny (to the verdict)"].append(now_ms() - began)

    async def long_history(self, dashboard: Page, commands: int) -> None:
        for number in range(commands):
            await answer(self.bot.dispatcher, self.bot.services.home, "!help", None, None, f"viewer{number}")
        began = now_ms()
        await dashboard.goto(f"{self.bot.url}/#live")
        await dashboard.get_by_text(f"viewer{commands - 1}").wait_for()
        self.times["dashboard with a full history"].append(now_ms() - began)


async def in_browser(folder: Path, rounds: int) -> dict[str, list[float]]:
    with open_home(folder) as home:
        (folder / "config.toml").write_text(FakeTwitch.config + _CONFIG)
        async with FakeTwitch() as twitch, open_browser() as browser:
            home.secrets.set(**twitch.saved_login())
            async with open_bot(SettingsFile(folder / "config.toml"), home, offline=True, port=0) as bot:
                trial = Trial(bot, twitch, await browser.new_page(viewport={"width": 1920, "height": 1080}))
                await trial.overlay.goto(f"{bot.url}/overlay")
                await bot.models.wait_ready()
                await bot.services.art.wait_indexed()
                await wait_for(lambda: trial.stage.overlays and bot.platforms["twitch"].status.state == "connected")
                for word in WORDS.split()[:rounds]:
                    await trial.chat("chat line, art not drawn before", word)
                for piece in await bot.services.art.find(Wish("taco")):
                    await bot.services.art.draw(piece)
                for _ in range(rounds):
                    await trial.chat("chat line, art drawn before", "taco")
                held = replace(trial.stage.lineup.on_screen[0].act, needs_approval=True)
                trial.stage.clear()
                dashboard = await browser.new_page()
                await trial.long_history(dashboard, 300 * rounds)
                await trial.buttons(dashboard, held, rounds)
                return trial.times


async def start_up(folder: Path) -> float:
    """From launching the program to having both pages."""
    (config := folder / "empty.toml").touch()
    arguments = ["run", "--offline", "--port", "0", "--home", str(folder), "--config", str(config)]
    (address := folder / ADDRESS_FILE).unlink(missing_ok=True)
    began = now_ms()
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bot", *arguments, stdout=asyncio.subprocess.DEVNULL
    )
    try:
        await wait_for(address.exists)
        for path in ("/", "/overlay"):
            async with aiohttp.request("GET", address.read_text() + path, raise_for_status=True) as response:
                await response.read()
        return now_ms() - began
    finally:
        process.terminate()
        await process.wait()


async def main(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        times = await in_browser(Path(folder), rounds)
        times["pages up after a second start"] = [await start_up(Path(folder)) for _ in range(min(rounds, 3))]
    print(f"{'':34}{'median ms':>10}{'worst ms':>10}{'target ms':>11}{'median / target':>17}")
    for name, target in TARGETS_MS.items():
        median = statistics.median(times[name])
        print(f"{name:34}{median:10.0f}{max(times[name]):10.0f}{target:11}{median / target:17.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    asyncio.run(main(parser.parse_args().rounds))
