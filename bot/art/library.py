"""The art library, as commands and the dashboard see it."""

import asyncio

from bot.art.catalogue import Catalogue
from bot.art.easel import SIDE, Easel
from bot.art.folders import folder_art
from bot.art.hidden import Hidden
from bot.art.openclipart import openclipart
from bot.art.piece import Piece
from bot.art.rotation import Rotation
from bot.art.search import Search
from bot.art.words import stems_of
from bot.pictures.fetch import Fetcher
from bot.settings.file import SettingsFile
from bot.storage.home import Home
from models.pictures.picture import Rendered
from models.vision import Vision


class Library:
    def __init__(self, settings: SettingsFile, home: Home, vision: Vision, fetcher: Fetcher, *, offline: bool) -> None:
        self._settings = settings
        self._catalogue = Catalogue(Hidden(home.database))
        self._search = Search(self._catalogue)
        self._easel = Easel(vision.workers)
        self.rotation = Rotation(home.database)
        self._indexed = asyncio.Event()

    async def run(self) -> None:
        await self._catalogue.emoji()
        await self._catalogue.stock("folders", folder_art(self._settings.current.clipart.folders))
        await self._catalogue.stock("openclipart", openclipart())
        self._indexed.set()
        await asyncio.Future()

    async def wait_indexed(self) -> None:
        await self._indexed.wait()

    async def find(self, words: str) -> list[Piece]:
        """The good matches for a viewer's words; with no words, everything that makes a good surprise."""
        if words:
            return await self._search.find(words)
        await self._catalogue.emoji()
        return [piece for piece in self._catalogue if piece.concept and self._catalogue.shows(piece)]

    async def named(self, keyword: str) -> list[Piece]:
        """The built-in art with exactly this title or keyword, without what is hidden."""
        pieces = (await self._catalogue.emoji()).shelf.named(stems_of(keyword))
        return sorted(filter(self._catalogue.shows, pieces), key=lambda piece: piece.id)

    async def draw(self, piece: Piece, side: int = SIDE) -> Rendered:
        return await self._easel.draw(piece, side)
