"""A random choice that repeats nothing until everything has had its turn."""

import random
from collections.abc import Collection

from bot.art.piece import Piece
from bot.storage.database import Database


class Rotation:
    """Turns are saved, since `clipartbot ask` is a new process each time."""

    def __init__(self, database: Database) -> None:
        self._saved = database.table("shown art", bool)
        self._shown = dict.fromkeys(self._saved)  # a set that keeps its order

    def next_of(self, pieces: Collection[Piece]) -> Piece:
        fresh = [piece for piece in pieces if piece.id not in self._shown]
        if not fresh:
            ids = {piece.id for piece in pieces}
            latest = next(shown for shown in reversed(self._shown) if shown in ids)
            self._shown = dict.fromkeys(shown for shown in self._shown if shown not in ids)
            fresh = [piece for piece in pieces if piece.id != latest] or list(pieces)
        chosen = random.choice(fresh)
        self._shown[chosen.id] = None
        return chosen

    async def save(self) -> None:
        new = {shown: True for shown in self._shown if shown not in self._saved}
        await self._saved.change(put=new, delete=list(self._saved.keys() - self._shown.keys()))
