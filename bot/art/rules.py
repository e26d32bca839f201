"""Which art may be offered, and where."""

from contextlib import suppress
from weakref import WeakKeyDictionary

from bot.art.finds import Finds
from bot.art.hidden import Hidden
from bot.art.piece import Matches, Piece, Wish
from bot.art.shelf import Shelf
from bot.art.vectors import Vectors
from bot.screening import Screening
from bot.settings.file import SettingsFile
from bot.settings.screening import ScreeningSettings
from models.errors import NotReadyError

_COVERED_BY_HIDDEN_LIST = frozenset(ScreeningSettings().subjects)


class Rules:
    def __init__(
        self, settings: SettingsFile, hidden: Hidden, finds: Finds, screening: Screening, vectors: Vectors
    ) -> None:
        self._settings, self._hidden, self._finds = settings, hidden, finds
        self._screening, self._vectors = screening, vectors
        self._pools: WeakKeyDictionary[Shelf, dict[bool, Matches]] = WeakKeyDictionary()
        settings.watch(lambda _: self._pools.clear())

    async def hide(self, piece: Piece, hidden: bool) -> None:
        await self._hidden.set(piece.id, hidden)
        self._pools.clear()

    def pool(self, shelf: Shelf, open_sources: bool) -> Matches:
        """A shelf's clip art that may be shown, without flags and symbols. Kept, since a raid asks often."""
        pools = self._pools.setdefault(shelf, {})
        if open_sources not in pools:
            wish = Wish("", open_sources=open_sources)
            pieces = (piece for piece in shelf.pieces.values() if piece.concept or piece.collection != "emoji")
            pools[open_sources] = {piece: 1 for piece in pieces if self.suits(piece, wish) and self.shows(piece)}
        return pools[open_sources]

    def needs_review(self, piece: Piece) -> bool:
        """Whether a stranger chose it, and neither a moderator nor the streamer's trust has cleared it."""
        find = self._finds.get(piece.id)
        if find is None:
            return piece.collection == "web"
        trusted = find.source in self._settings.current.approval.trusted_sources
        return find.verdict != "approved" and not (find.verdict is None and (find.curated or trusted))

    def suits(self, piece: Piece, wish: Wish) -> bool:
        """Whether it is of the kind that was asked for, and from a site that is allowed there."""
        if piece.collection != "web":
            return piece.style == wish.style
        find = self._finds.get(piece.id)
        if find is None or find.verdict == "refused" or piece.style != wish.style:
            return False
        return (find.curated or wish.open_sources) and (wish.unreviewed or not self.needs_review(piece))

    def shows(self, piece: Piece) -> bool:
        return piece not in self._hidden and not self._screening.blocks_words(piece.title)

    async def has_blocked_subject(self, piece: Piece) -> bool:
        """The slower check, for the one piece that was picked: its keywords, and what the encoder sees in it."""
        if any(map(self._screening.blocks_words, piece.keywords)):
            return True
        if piece.collection == "emoji" and set(self._settings.current.screening.subjects) <= _COVERED_BY_HIDDEN_LIST:
            return False
        if (vector := self._vectors.of(piece)) is not None:
            with suppress(NotReadyError):  # an unusual subject goes by titles until the model is there
                return bool((await self._screening.blocks_vectors(vector[None]))[0])
        return False
