"""Which art answers some words, by meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from models.arrays import Floats, unit
from models.vision import Vision

PROMPT = "clip art of {}"
LEAST_FIT = 0.07  # the cosine between words and a picture from the web that is kept for them
_SURE_OF_SUBJECT = 0.12

_FILE = "index.npz"


async def read_words(vision: Vision, words: Sequence[str]) -> Floats:
    return await vision.read([PROMPT.format(one.casefold()) for one in words])


async def fit(vision: Vision, words: str, picture: Floats) -> float:
    """How well a picture of any style shows the words."""
    return float((await vision.read([words]))[0] @ picture)


@dataclass(frozen=True, eq=False)
class ArtIndex:
    """Two vectors for each concept of the built-in art: one of a drawing, and one of its title."""

    concepts: Sequence[str]
    pictures: Floats
    titles: Floats
    nonsense: Floats  # vectors of texts that mean nothing

    @classmethod
    def read(cls, folder: Path) -> Self:
        with np.load(folder / _FILE) as arrays:
            vectors = (unit(arrays[name].astype(np.float32)) for name in ("pictures", "titles", "nonsense"))
            return cls(arrays["concepts"].tolist(), *vectors)

    def write(self, folder: Path) -> None:
        pictures, titles, nonsense = (
            vectors.astype(np.float16) for vectors in (self.pictures, self.titles, self.nonsense)
        )
        np.savez_compressed(folder / _FILE, concepts=self.concepts, pictures=pictures, titles=titles, nonsense=nonsense)

    def picture_of(self, concept: str) -> Floats | None:
        row = self._rows.get(concept)
        return None if row is None else self.pictures[row]

    def subject_of(self, picture: Floats) -> str | None:
        """The concept that a picture plainly shows, if any."""
        cosines = self.titles @ picture
        return self.concepts[cosines.argmax()] if cosines.max() >= _SURE_OF_SUBJECT else None

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {concept: row for row, concept in enumerate(self.concepts)}
