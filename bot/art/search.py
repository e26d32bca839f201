"""From a viewer's words to the pieces that answer them well."""

from collections.abc import Iterable, Iterator, Sequence

from bot.art.catalogue import Catalogue
from bot.art.piece import Piece
from bot.art.words import stems_of

MOST_WORDS = 12


class Search:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    async def find(self, words: str) -> list[Piece]:
        emoji = await self._catalogue.emoji()
        stems = stems_of(words)[:MOST_WORDS]
        if named := self._named(stems):
            return self._shown(named)
        if typed := emoji.typed_in(words):
            return [piece for piece, plain in typed.items() if self._catalogue.shows(plain)]
        if title := (await self._catalogue.translations()).get("".join(stems)):
            return self._shown(self._named(stems_of(title)))
        return next(filter(None, (self._shown(self._named(part)) for part in _parts(stems))), [])

    def _named(self, stems: Sequence[str]) -> set[Piece]:
        return self._catalogue.gather(lambda shelf: shelf.named(stems))

    def _shown(self, pieces: Iterable[Piece]) -> list[Piece]:
        return list(filter(self._catalogue.shows, pieces))


def _parts(stems: Sequence[str]) -> Iterator[Sequence[str]]:
    """Runs of words, the longest first, and of those the last: in English that is the subject."""
    for length in reversed(range(1, len(stems))):
        yield from (stems[start : start + length] for start in reversed(range(len(stems) - length + 1)))
