"""A whole bot between both stand-ins, and a way to ask it through each interface."""

import asyncio
import io
import itertools
import json
import sys
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import aiohttp
from PIL import Image

from benchmarks.trial_bot import trial_bot
from bot.app import Bot
from bot.client import running_bot
from tests.fakes.discord.service import FakeDiscord
from tests.fakes.twitch import FakeTwitch

_POLL_SECONDS = 0.001
_GIVE_UP_SECONDS = 40


@dataclass
class Audience:
    """Each method returns once its answer has arrived. All but `ask` speak as a viewer, whose pictures are screened."""

    bot: Bot
    twitch: FakeTwitch
    discord: FakeDiscord
    api: aiohttp.ClientSession
    viewers: Iterator[int] = field(default_factory=itertools.count)

    async def on_twitch(self, text: str, picture: bytes | None) -> None:
        link = self.discord.host("/picture.jpg", picture) if picture else ""
        before = len(self.twitch.chat.attempts)
        await self.twitch.chat.say(f"{text} {link}".strip(), f"viewer{next(self.viewers) % 200}")
        await _grows(self.twitch.chat.attempts, before)

    async def on_discord(self, text: str, picture: bytes | None) -> None:
        before = len(self.discord.posted)
        await self.discord.say(text, files=[picture] if picture else [])
        await _grows(self.discord.posted, before)

    async def by_api(self, text: str, picture: bytes | None) -> None:
        form = aiohttp.FormData({"text": text, "user": f"viewer{next(self.viewers) % 200}"})
        if picture:
            form.add_field("picture", picture, filename="picture.jpg")
        async with self.api.post("/api/chat", data=form) as response:
            await response.read()

    async def by_ask(self, text: str, picture: bytes | None) -> None:
        home = self.bot.services.home.path
        if picture:
            (home / "picture.jpg").write_bytes(picture)
        await run_ask(home, text, *([home / "picture.jpg"] if picture else []))

    def forget(self) -> None:
        """Empty the stand-ins' records, which would otherwise count as the bot's memory."""
        discord, chat = self.discord, self.twitch.chat
        for record in (discord.files, discord.calls, discord.messages, discord.posted, chat.sent, chat.attempts):
            record.clear()


@asynccontextmanager
async def audience(gallery: Path) -> AsyncIterator[Audience]:
    async with FakeTwitch() as twitch, FakeDiscord() as discord:
        discord.rate_window = 0.5
        config = f'{twitch.config}[pictures]\nhosts = ["127.0.0.1"]\n[petswap]\ngallery = {json.dumps(str(gallery))}\n'
        async with trial_bot(config, twitch.saved_login() | {"discord_token": discord.token}) as (bot, _):
            await bot.services.settings.update({f"commands.{one.name}.cooldown": 0 for one in bot.dispatcher.commands})
            while any(bot.dispatcher.preparing(text, bot.models.status) for text in ("!clipart", "!petswap")):  # noqa: ASYNC110
                await asyncio.sleep(0.2)
            async with running_bot(bot.services.home.path) as api:
                yield Audience(bot, twitch, discord, api)


async def run_ask(home: Path, text: str, *pictures: Path) -> None:
    line: tuple[str | Path, ...] = ("-m", "bot", "ask", "--offline", "--home", home, text, *pictures)
    process = await asyncio.create_subprocess_exec(sys.executable, *line, stdout=asyncio.subprocess.DEVNULL)
    await process.wait()


def resaved(photo: Path, side: int | None, serial: int) -> bytes:
    """The photo as bytes that the bot has not seen, `side` pixels wide if that is given."""
    image, file = Image.open(photo).convert("RGB"), io.BytesIO()
    if side:
        image = image.resize((side, side * image.height // image.width), Image.Resampling.BICUBIC)
    image.save(file, "jpeg", quality=92, comment=str(serial))
    return file.getvalue()


async def _grows(record: Sequence[object], before: int) -> None:
    async with asyncio.timeout(_GIVE_UP_SECONDS):
        while len(record) == before:  # noqa: ASYNC110 (the stand-ins have no event for this)
            await asyncio.sleep(_POLL_SECONDS)
