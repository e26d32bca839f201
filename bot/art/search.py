"""From a viewer's words to the pieces that answer them well: titles and keywords first, then meaning."""

import asyncio
from collections.abc import Iterable, Sequence
from itertools import islice

from bot.art.catalogue import Catalogue
from bot.art.guesses import Guesses, parts_of, respelled
from bot.art.meaning import Meaning
from bot.art.piece import Collection, Matches, Piece, Wish
from bot.art.rules import Rules
from bot.art.words import could_spell, stems_of
from bot.chat.word_filter import WordFilter

MOST_SUGGESTIONS = 25
_MOST_WORDS = 12


class Search:
    def __init__(self, catalogue: Catalogue, rules: Rules, meaning: Meaning, words: WordFilter) -> None:
        self._catalogue, self._rules, self._meaning, self._words = catalogue, rules, meaning, words

    async def find(self, wish: Wish) -> Matches:
        """Raises NotReadyError if only the model could answer, and it is not there yet."""
        if wish.style == "photo":
            return self.on_the_web(wish)
        if not wish.words:
            return self._pool(wish, "emoji", "folders", "web")
        stems = stems_of(wish.words)[:_MOST_WORDS]
        # Words that name hidden art get nothing, not the nearest thing to it.
        if not could_spell(wish.words) and (named := self._named(stems, wish)):
            return self._shown(named)
        if typed := (await self._catalogue.emoji()).typed_in(wish.words):
            return {piece: 1 for piece, plain in typed.items() if self._rules.shows(plain)}
        if could_spell(wish.words) or not self._words.allows(wish.words):
            return self._shown(piece for piece in self._named(stems, wish) if piece.concept)
        if described := self._shown(self._described(stems, wish)):
            return described
        if title := (await self._catalogue.translations()).get("".join(stems)):
            return self._shown(self._named(stems_of(title), wish))
        return await self._by_meaning(stems, wish)

    def on_the_web(self, wish: Wish) -> Matches:
        return self._shown(piece for piece in self._named(stems_of(wish.words), wish) if piece.collection == "web")

    def suggest(self, typed: str) -> list[str]:
        """Titles and keywords of the built-in art alone: those of the web's are viewers' words."""
        start = typed.casefold().strip()
        pieces = [piece for piece in self._catalogue.pieces_of("emoji") if piece.concept == piece.title]
        fitting = {
            phrase: piece
            for piece in pieces
            for phrase in ((piece.title, *piece.keywords) if start else (piece.title,))
            if f" {start}" in f" {phrase.casefold()}"
        }
        ranked = sorted(fitting, key=lambda phrase: (not phrase.casefold().startswith(start), len(phrase), phrase))
        return list(islice((phrase for phrase in ranked if self._rules.shows(fitting[phrase])), MOST_SUGGESTIONS))

    def browse(self, words: str) -> list[Piece]:
        if not (stems := stems_of(words)):
            return self._catalogue.pieces_of("folders", "web", "emoji", "openclipart")
        named = self._catalogue.gather(lambda shelf: shelf.named(stems))
        found = named | self._catalogue.gather(lambda shelf: shelf.mentioning(stems))
        return sorted(found, key=lambda piece: (piece not in named, piece.title, piece.id))

    def _pool(self, wish: Wish, *collections: Collection) -> Matches:
        pool: Matches = {}
        for shelf in filter(None, map(self._catalogue.shelves.get, collections)):
            pool |= self._rules.pool(shelf, wish.open_sources)
        return pool

    def _named(self, stems: Sequence[str], wish: Wish) -> list[Piece]:
        return self._suiting(self._catalogue.gather(lambda shelf: shelf.named(stems)), wish)

    def _described(self, stems: Sequence[str], wish: Wish) -> list[Piece]:
        """Pieces whose title ends in the words, as "wooden table" does, or that have each of several words."""
        pieces = self._suiting(self._catalogue.gather(lambda shelf: shelf.mentioning(stems)), wish)
        return [piece for piece in pieces if stems_of(piece.title)[-len(stems) :] == stems] or (
            pieces if len(stems) > 1 else []
        )

    async def _by_meaning(self, stems: Sequence[str], wish: Wish) -> Matches:
        known = {word for shelf in self._catalogue.shelves.values() for word in shelf.words}
        mended = await asyncio.to_thread(respelled, stems, known)
        whole = self._named(mended, wish)
        if whole and not self._shown(whole):
            return {}
        parts = (self._shown(self._named(part, wish)) for part in parts_of(mended))
        guesses = Guesses(list(self._shown(whole)), [list(part) for part in parts if part])
        return await self._meaning.closest(wish.words, self._pool(wish, "emoji", "folders"), guesses)

    def _suiting(self, pieces: Iterable[Piece], wish: Wish) -> list[Piece]:
        return [piece for piece in pieces if self._rules.suits(piece, wish)]

    def _shown(self, pieces: Iterable[Piece]) -> Matches:
        return dict.fromkeys(filter(self._rules.shows, pieces), 1)
