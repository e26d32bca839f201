"""One taught picture, as the database holds it."""

import hashlib
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats
from models.encoder.weights import REVISION


@dataclass(frozen=True)
class Lesson:
    room: str
    name: str
    file: str  # in the folder of taught pictures
    encoder: str  # the revision that made the vector
    halves: str  # the vector as hexadecimal 16-bit floats

    @classmethod
    def of(cls, room: str, name: str, file: str, vector: Floats) -> "Lesson":
        return cls(room, name, file, REVISION, vector.astype("<f2").tobytes().hex())

    @property
    def vector(self) -> Floats:
        return np.frombuffer(bytes.fromhex(self.halves), "<f2").astype(np.float32)

    @property
    def stale(self) -> bool:
        return self.encoder != REVISION

    def is_of(self, name: str) -> bool:
        return self.name.casefold() == name.casefold()


def lesson_key(room: str, name: str, digest: str) -> str:
    """The same when a picture is taught again, and fit for a file's name whatever was typed."""
    return hashlib.sha256("\n".join((room, name.casefold(), digest)).encode()).hexdigest()[:32]
