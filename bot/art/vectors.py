"""The encoder's view of the art: shipped for the emoji, and made once for the streamer's pictures and the web's."""

import asyncio
import io
import logging
import zipfile
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import numpy as np

from bot.art.piece import Piece
from models.arrays import Floats
from models.art.draw import draw_file
from models.encoder.weights import REVISION
from models.errors import PictureError, WorkerError
from models.files import write_atomically
from models.pictures.folders import is_svg, read_picture
from models.pictures.picture import Picture
from models.shipped import shipped
from models.tasks.art import ArtIndex
from models.vision import Vision

log = logging.getLogger(__name__)

_SVG_SIDE = 448


class Vectors:
    def __init__(self, vision: Vision, cache: Path) -> None:
        self._vision = vision
        self._file = cache / f"art-{REVISION[:8]}.npz"
        self._own: dict[str, Floats] = {}  # all zeros for a file that is no picture, so that it is tried once
        self._subjects: dict[str, str | None] = {}

    @cached_property
    def index(self) -> ArtIndex:
        return ArtIndex.read(shipped("art"))

    def of(self, piece: Piece) -> Floats | None:
        if piece.concept:
            return self.index.picture_of(piece.concept)
        vector = self._own.get(_key(piece))
        return vector if vector is not None and vector.any() else None

    def subject_of(self, piece: Piece) -> str | None:
        """The concept that a picture plainly shows. Kept, since folders are listed again and again."""
        key = _key(piece)
        if key not in self._subjects and (vector := self.of(piece)) is not None:
            self._subjects[key] = self.index.subject_of(vector)
        return self._subjects.get(key)

    def tried(self, piece: Piece) -> bool:
        return _key(piece) in self._own

    async def learn(self, piece: Piece) -> None:
        """Raises ModelsError if the model cannot be asked now."""
        try:
            self._own[_key(piece)] = await self._vision.look(await self._picture(piece.path))
        except (PictureError, WorkerError, OSError) as error:
            log.warning("%s cannot be searched by meaning: %s", piece.path, error)
            self._own[_key(piece)] = np.zeros_like(self.index.pictures[0])

    def load(self) -> None:
        try:
            with np.load(self._file) as saved:
                self._own = dict(zip(saved["keys"].tolist(), saved["vectors"].astype(np.float32), strict=True))
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            self._own = {}  # only a cache

    async def save(self, pieces: Collection[Piece]) -> None:
        """Keep the vectors of these pieces, and forget those of files that have changed since."""
        current = {piece.id: _key(piece) for piece in pieces}
        # A folder on a drive that is unplugged today keeps its vectors.
        kept = {key: vector for key, vector in self._own.items() if _is_current(key, current)}
        file = io.BytesIO()
        np.savez(file, keys=list(kept), vectors=np.array(list(kept.values()), np.float16))
        await asyncio.to_thread(write_atomically, self._file, file.getvalue())

    async def _picture(self, path: Path) -> Picture:
        if is_svg(path):
            return Picture.of((await self._vision.workers.decode(draw_file, path, _SVG_SIDE, trim=True)).data)
        return await asyncio.to_thread(lambda: Picture.of(read_picture(path)))


def _key(piece: Piece) -> str:
    return f"{piece.id}@{piece.stamp}"


def _is_current(key: str, current: dict[str, str]) -> bool:
    piece_id = key.rpartition("@")[0]
    return current[piece_id] == key if piece_id in current else piece_id.startswith("folder:")
