"""Turning a piece into a picture for the stream, once."""

import asyncio
from collections import OrderedDict

from bot.art.piece import Piece
from models.errors import PictureError
from models.art.draw import draw_file
from models.pictures.picture import Rendered
from models.pool.workers import Workers

SIDE = 800
CACHE_BYTES = 48_000_000


class Easel:
    def __init__(self, workers: Workers, cache_bytes: int = CACHE_BYTES) -> None:
        self._workers = workers
        self._room = cache_bytes
        self._drawn: OrderedDict[tuple[str, int, int], Rendered] = OrderedDict()

    async def draw(self, piece: Piece, side: int = SIDE) -> Rendered:
        """Raises PictureError if the file is gone or damaged."""
        try:
            key = (piece.id, side, (await asyncio.to_thread(piece.path.stat)).st_mtime_ns)
            picture = self._drawn.get(key) or await self._workers.draw(draw_file, piece.path, side)
        except OSError:
            raise PictureError("That picture's file can no longer be read.") from None
        self._keep(key, picture)
        return picture

    def _keep(self, key: tuple[str, int, int], picture: Rendered) -> None:
        if key not in self._drawn:
            self._drawn[key] = picture
            self._room -= len(picture.data)
        self._drawn.move_to_end(key)
        while self._room < 0:
            self._room += len(self._drawn.popitem(last=False)[1].data)
