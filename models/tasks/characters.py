"""The characters that the bot knows by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from models.arrays import Floats, softmax
from models.label import Label
from models.shipped import shipped
from models.tasks.networks import best_five
from models.tasks.real_people import Media, shows_real_person
from models.tasks.vocabulary import match_logits, shipped_vocabulary

_FILE = "characters.npz"


@dataclass(frozen=True, eq=False)
class Characters:
    names: Sequence[str]
    vectors: Floats
    least_edge: float  # of the best name over the best everyday word
    media: Media

    @classmethod
    def read(cls, folder: Path) -> Self:
        with np.load(folder / _FILE) as arrays:
            names, vectors, least = arrays["names"].tolist(), arrays["vectors"], float(arrays["least_edge"])
        return cls(names, vectors.astype(np.float32), least, Media.read(folder))

    def write(self, folder: Path) -> None:
        halves = self.vectors.astype(np.float16)
        np.savez_compressed(folder / _FILE, names=np.array(self.names), vectors=halves, least_edge=self.least_edge)
        self.media.write(folder)

    def edges(self, vector: Floats) -> Floats:
        """Any drawn fox matches Fox McCloud well, but "a fox" better."""
        edges: Floats = match_logits(self.vectors, vector) - match_logits(shipped_vocabulary().vectors, vector).max()
        return edges

    def name(self, vector: Floats) -> list[Label]:
        """The five likeliest, or none for a real person and for what is no known character."""
        leads = self.edges(vector) - np.float32(self.least_edge)
        if leads.max() <= 0 or shows_real_person(vector, self.media):
            return []
        return best_five(self.names, softmax(np.append(leads, np.float32(0)))[:-1])  # the last is "none of them"


@cache
def shipped_characters() -> Characters:
    return Characters.read(shipped("character"))
