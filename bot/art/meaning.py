"""Search by meaning."""

from collections.abc import Collection

from bot.art.guesses import Guesses
from bot.art.piece import Matches, Piece
from bot.art.vectors import Vectors
from models.vision import Vision


class Meaning:
    def __init__(self, vision: Vision, vectors: Vectors) -> None:
        self._vision, self._vectors = vision, vectors

    async def closest(self, words: str, pool: Collection[Piece], guesses: Guesses) -> Matches:
        return dict.fromkeys(guesses.respelled or next(iter(guesses.parts), []), 0.5)
