"""A yes-or-no head that is too small to be worth a trip to a worker."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from models.arrays import Floats, sigmoid
from models.shipped import shipped

_FILE = "head.npy"


@dataclass(frozen=True, eq=False)
class LinearHead:
    weights: Floats
    bias: float

    @classmethod
    def read(cls, folder: Path) -> Self:
        numbers = np.load(folder / _FILE)
        return cls(numbers[:-1], float(numbers[-1]))

    def write(self, folder: Path) -> None:
        np.save(folder / _FILE, np.array([*self.weights, self.bias], np.float32))

    def chance(self, features: Floats) -> Floats:
        """The chance of yes, for features along the last axis."""
        return sigmoid(features @ self.weights + self.bias)


@cache
def shipped_head(name: str) -> LinearHead:
    return LinearHead.read(shipped(name))
