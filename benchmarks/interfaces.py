"""Each command through each interface, on a small photo and on one from a phone: median milliseconds to the answer."""

import argparse
import asyncio
import itertools
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path

from benchmarks.audience import Audience, audience, resaved, run_ask
from benchmarks.timing import milliseconds
from models.pictures.folders import picture_files

PHONE_SIDE = 4000
GALLERY_PHOTOS = 40
_NOUNS = "pizza rocket banana guitar penguin cactus anchor tractor lemon octopus castle bicycle umbrella owl crown"
_PAUSE_SECONDS = 0.35  # keeps within the platforms' send limits
_PICTURE_COMMANDS = {
    "!classify": "objects/images",
    "!classify cat or dog?": "pets/images",
    "!classify digit": "digits",
    "!classify fashion": "clothes",
    "!classify character": "characters",
    "!logo": "logos",
    "!petswap": "pets/images",
}


async def row(heard: Audience, name: str, requests: Iterator[tuple[str, bytes | None]], repeats: int) -> None:
    medians = []
    for interface in (heard.on_twitch, heard.on_discord, heard.by_api, heard.by_ask):
        times = []
        for text, picture in itertools.islice(requests, repeats):
            heard.bot.services.stage.clear()
            await asyncio.sleep(_PAUSE_SECONDS)
            times.append(await milliseconds(interface(text, picture)))
        medians.append(f"{statistics.median(times):.0f}")
        heard.forget()
    print(f"| {name} | {' | '.join(medians)} |", flush=True)


def pictures(text: str, folder: Path, side: int | None, repeats: int) -> Iterator[tuple[str, bytes]]:
    """The same few photos for each interface, as new bytes each time."""
    files = picture_files(folder)
    chosen = files[1 :: len(files) // repeats][:repeats]
    return ((text, resaved(photo, side, time.time_ns())) for photo in itertools.cycle(chosen))


async def commands(data: Path, gallery: Path, repeats: int) -> None:
    print("| Command | Twitch | Discord | API | `ask` beside the bot |\n| --- | --- | --- | --- | --- |")
    async with audience(gallery) as heard:
        nouns = _NOUNS.split()
        pairs = (f"{mood} and {noun}like" for noun in nouns for mood in ("spooky", "cosy", "shiny", "soggy"))
        worded = {
            "`!help`": itertools.repeat("!help"),
            "`!clipart`, a keyword": (f"!clipart {noun}" for noun in itertools.cycle(nouns)),
            "`!clipart`, by meaning": (f"!clipart {words}" for words in itertools.cycle(pairs)),
            "`!petswap ginger cat`": itertools.repeat("!petswap ginger cat"),
        }
        for name, texts in worded.items():
            await row(heard, name, ((text, None) for text in texts), repeats)
        for text, folder in _PICTURE_COMMANDS.items():
            await row(heard, f"`{text}`", pictures(text, data / folder, None, repeats), repeats)
        for text in ("!classify", "!logo", "!petswap"):
            large = pictures(text, data / _PICTURE_COMMANDS[text], PHONE_SIDE, repeats)
            await row(heard, f"`{text}`, {PHONE_SIDE:,} px wide", large, repeats)


async def starts(data: Path, home: Path) -> None:
    async def program(*arguments: str) -> None:
        process = await asyncio.create_subprocess_exec(sys.executable, *arguments, stdout=asyncio.subprocess.DEVNULL)
        await process.wait()

    photos = picture_files(data / "objects/images")
    print("\n| A process of its own | ms |\n| --- | --- |")
    calls: dict[str, Callable[[], Awaitable[None]]] = {
        "`clipartbot --version`": lambda: program("-m", "bot", "--version"),
        "`clipartbot --help`": lambda: program("-m", "bot", "--help"),
        "`ask '!clipart taco'`": lambda: run_ask(home, "!clipart taco"),
        "`ask '!classify'`, one photo": lambda: run_ask(home, "!classify", photos[1]),
        "`ask '!classify'`, 50 photos": lambda: run_ask(home, "!classify", *photos[1:151:3]),
    }
    for name, start in calls.items():
        print(f"| {name} | {statistics.median([await milliseconds(start()) for _ in range(3)]):.0f} |", flush=True)


def small_gallery(data: Path, folder: Path) -> Path:
    photos = picture_files(data / "pets/images")
    for photo in photos[:: len(photos) // GALLERY_PHOTOS]:
        shutil.copyfile(photo, folder / photo.name)
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as pets, tempfile.TemporaryDirectory() as home_folder:
        asyncio.run(commands(options.data, small_gallery(options.data, Path(pets)), options.repeats))
        asyncio.run(starts(options.data, Path(home_folder)))
