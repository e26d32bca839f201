"""Exact search for the nearest coat."""

from collections.abc import Iterator
from typing import Generic, TypeVar

import numpy as np

from models.arrays import Floats
from models.pets.coat import LENGTH

Owner = TypeVar("Owner")


class CoatIndex(Generic[Owner]):
    """Every coat is compared, which at 100,000 takes a few milliseconds, so no clusters are needed."""

    def __init__(self, length: int = LENGTH) -> None:
        self._owners: list[Owner] = []
        self._columns = np.zeros((length, 64), np.float32)

    def __len__(self) -> int:
        return len(self._owners)

    def add(self, owner: Owner, numbers: Floats) -> None:
        if len(self) == self._columns.shape[1]:
            self._columns = np.hstack([self._columns, np.zeros_like(self._columns)])
        self._columns[:, len(self)] = numbers
        self._owners.append(owner)

    def nearest(self, numbers: Floats, most: int) -> Iterator[tuple[Owner, float]]:
        """Owners with their distances, nearest first. Only the numbers that both sides have are compared."""
        numbers = numbers[: len(self._columns)]
        columns = self._columns[: len(numbers), : len(self)]
        squares = np.einsum("ij,ij->j", columns, columns) - 2 * numbers @ columns
        for _ in range(min(most, len(squares))):
            place = int(squares.argmin())
            squares[place] = np.inf
            yield self._owners[place], float(np.linalg.norm(columns[:, place] - numbers))
