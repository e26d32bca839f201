"""The art library, as commands and the dashboard see it."""

import asyncio
import logging
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import islice

from bot.art.catalogue import Catalogue
from bot.art.easel import Easel
from bot.art.finds import Finds
from bot.art.hidden import Hidden
from bot.art.indexer import Indexer
from bot.art.intake import Intake
from bot.art.meaning import Meaning
from bot.art.piece import Matches, Piece, Wish
from bot.art.rotation import Rotation
from bot.art.rules import Rules
from bot.art.scout import Scout
from bot.art.search import Search
from bot.art.sources.sites import Sites, SourceStatus
from bot.art.vectors import Vectors
from bot.art.words import stems_of
from bot.chat.word_filter import WordFilter
from bot.errors import RefusalError
from bot.pictures.fetch import Fetcher
from bot.screening import Screening
from bot.settings.file import SettingsFile
from bot.storage.home import Home
from models.errors import PictureError
from models.pictures.picture import Rendered
from models.vision import Vision

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Choice:
    piece: Piece
    score: float
    picture: Rendered


@dataclass(frozen=True)
class LibraryStatus:
    counts: dict[str, int]  # by collection
    indexing: int  # pictures left
    tray: int


class Library:
    def __init__(
        self,
        settings: SettingsFile,
        home: Home,
        vision: Vision,
        fetcher: Fetcher,
        screening: Screening,
        words: WordFilter,
        *,
        offline: bool,
    ) -> None:
        self._settings, self._workers, self._screening = settings, vision.workers, screening
        self._catalogue, self._hidden, self._finds = Catalogue(), Hidden(home.database), Finds(home)
        vectors = Vectors(vision, home.cache)
        self._easel = Easel(vision.workers, self._finds)
        self._indexer = Indexer(settings, self._catalogue, vectors, vision.workers)
        self.rules = Rules(settings, self._hidden, self._finds, screening, vectors)
        self._search = Search(self._catalogue, self.rules, Meaning(vision, vectors), words)
        self.rotation = Rotation(home.database)
        self.sites = Sites(settings, home, fetcher, offline=offline)
        intake = Intake(vision, vectors, screening, words, self._hidden)
        self.scout = Scout(self.sites, intake, self._finds, home.database, self._restock_finds)

    async def run(self) -> None:
        """Index, and look up viewers' words, until cancelled."""
        await self._restock_finds()
        async with asyncio.TaskGroup() as group:
            group.create_task(self._indexer.run())
            group.create_task(self.scout.run(self._workers))

    async def wait_indexed(self) -> None:
        await self._indexer.indexed.wait()

    @property
    def indexing(self) -> str | None:
        """How far the index is, or None once it is complete."""
        if self._indexer.indexed.is_set():
            return None
        pieces = self._catalogue.pieces_of("folders")
        done = len(set(pieces).difference(self._indexer.unseen))
        return f"Indexing your art: {done} of {len(pieces)}." if pieces else "Listing the art."

    async def find(self, wish: Wish) -> Matches:
        """The good matches in the library; with no words, everything that makes a good surprise."""
        await self._indexer.listed()
        return await self._search.find(replace(wish, unreviewed=False))

    async def choose(self, wish: Wish) -> Choice | None:
        """One of the good matches. Only if the library has none does this wait for the web."""
        if self._screening.blocks_words(wish.words):
            return None
        if choice := await self._pick(await self.find(wish)):
            self.scout.note(wish)
            return choice
        if not self.scout.sources_for(wish):
            return None
        if self._workers.ready:
            seconds = self._settings.current.sources.seconds
            await self.scout.look_up(wish, seconds, lambda: bool(self._search.on_the_web(wish)))
        else:
            self.scout.note(wish)
        cleared = self._search.on_the_web(replace(wish, unreviewed=False))
        return await self._pick(cleared or self._search.on_the_web(wish))

    def has_keyword(self, words: str) -> bool:
        """Whether a title or keyword settles the search, so that it needs no model."""
        return bool(self._catalogue.gather(lambda shelf: shelf.named(stems_of(words))))

    async def named(self, keyword: str) -> list[Piece]:
        """The built-in art with exactly this title or keyword, without what is hidden."""
        pieces = (await self._catalogue.emoji()).shelf.named(stems_of(keyword))
        return sorted(filter(self.rules.shows, pieces), key=lambda piece: piece.id)

    async def draw(self, piece: Piece) -> Rendered:
        return await self._easel.draw(piece)

    def suggest(self, typed: str) -> list[str]:
        return self._search.suggest(typed)

    async def browse(self, words: str, limit: int = 60, hidden_only: bool = False) -> list[Piece]:
        """Pieces by title and keyword, the hidden ones too. With no words, the streamer's and the web's come first."""
        await self._indexer.listed()
        pieces = (piece for piece in self._search.browse(words) if not self.rules.needs_review(piece))
        return list(islice(filter(self.is_hidden, pieces) if hidden_only else pieces, limit))

    def is_hidden(self, piece: Piece) -> bool:
        return piece in self._hidden

    async def hide(self, piece_id: str, hidden: bool) -> None:
        await self.rules.hide(self._known(piece_id), hidden)

    async def thumbnail(self, piece_id: str, side: int = 160) -> Rendered:
        try:
            return await self._easel.thumbnail(self._known(piece_id), side)
        except PictureError as error:
            raise RefusalError(str(error)) from None

    def tray(self) -> list[Piece]:
        return [piece for piece in self._finds.pieces() if self.rules.needs_review(piece)]

    async def review(self, piece_ids: Collection[str], approved: bool) -> None:
        await self._finds.review(piece_ids, approved=approved)
        await self._restock_finds()

    def sources(self) -> list[SourceStatus]:
        return self.sites.statuses()

    @property
    def status(self) -> LibraryStatus:
        tray = sum(map(self.rules.needs_review, self._catalogue.pieces_of("web")))
        shelves = self._catalogue.shelves.items()
        counts: dict[str, int] = {name: len(shelf.pieces) - tray * (name == "web") for name, shelf in shelves}
        return LibraryStatus(counts, len(self._indexer.unseen), tray)

    async def _pick(self, matches: Matches) -> Choice | None:
        while matches:
            piece = self.rotation.next_of(matches)
            try:
                if not await self.rules.has_blocked_subject(piece):
                    return Choice(piece, matches[piece], await self.draw(piece))
            except PictureError as error:
                log.warning("%s cannot be shown: %s", piece.path, error)
            matches = {other: score for other, score in matches.items() if other is not piece}
        return None

    def _known(self, piece_id: str) -> Piece:
        if (piece := self._catalogue.get(piece_id)) is None:
            raise RefusalError("That picture is no longer in the library.")
        return piece

    async def _restock_finds(self) -> None:
        await self._catalogue.stock("web", self._finds.pieces())
        self._indexer.learn_soon()
