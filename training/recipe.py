"""What a file in `recipes/` or `reproductions/` is given, and what it must define. Both folders are scanned.

A file imports Keras only inside functions. With `USES_ENCODER = False` it runs without the encoder's download.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from models.vision import Vision
from training.datasets.example import Splits, spread
from training.report.scores import Scores

T = TypeVar("T")


@dataclass(frozen=True)
class Run:
    data: Path  # holds the data sets, a folder each
    out: Path  # the files are made here, and evaluated from here
    vision: Vision
    sliver: bool = False  # a few seconds' work, to show that the recipe runs
    seed: int = 0
    effort: float = 1  # the share of its steps that a long training takes
    threads: int = 1

    def steps(self, full: int) -> int:
        return 2 if self.sliver else max(1, round(full * self.effort))

    def shortening(self, full: int) -> list[str]:
        """The substitution to own up to, if a training takes fewer steps than it should."""
        return [f"{self.steps(full):,} steps for {full:,}"] if self.steps(full) < full else []

    def some(self, items: Sequence[T], count: int) -> list[T]:
        """All the items, or `count` of them on a sliver."""
        return spread(items, count) if self.sliver else list(items)

    def some_of(self, splits: Splits, count: int) -> Splits:
        return Splits(*(self.some(part, count) for part in splits))


class Recipe(Protocol):
    """`recipes/NAME.py` makes `models/trained/NAME`."""

    async def make(self, run: Run) -> None:
        """Write the files and their manifest into `run.out`."""

    async def evaluate(self, run: Run) -> Scores:
        """Score the files in `run.out` through the task that the bot runs."""


@dataclass(frozen=True)
class Comparison:
    method: str
    published: float | None  # None for today's method
    measured: float | None  # None where the figure can only be quoted
    substitutions: Sequence[str] = ()  # each way in which this run differs from the original


class Reproduction(Protocol):
    async def reproduce(self, run: Run) -> list[Comparison]: ...
