"""How good a match is, judged on the true masks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from models.arrays import Floats
from models.pets.coat import QUANTILES, Mask, cielab, colour_quantiles
from training.datasets.pet_photos import PET, PetPhoto


@dataclass(frozen=True)
class Yardstick:
    shares: Floats  # queries x gallery: each distance as a share of the mean one; infinite within a species

    @classmethod
    def of(cls, numbers: Floats, queries: Sequence[PetPhoto], gallery: Sequence[PetPhoto]) -> "Yardstick":
        """`numbers` has a row for each query, and then for each photo of the gallery."""
        asked, offered = numbers[: len(queries)], numbers[len(queries) :]
        distances = np.stack([np.linalg.norm(offered - one, axis=1) for one in asked])
        allowed = np.array([[query.species is not other.species for other in gallery] for query in queries])
        return cls(np.where(allowed, distances / distances[allowed].mean(), np.inf))

    @property
    def nearest(self) -> list[int]:
        return [int(row.argmin()) for row in self.shares]

    def median(self, matches: Sequence[int | None]) -> float:
        """Of each query's match. No match, or one of the same species, counts as the worst."""
        found = [np.inf if match is None else row[match] for row, match in zip(self.shares, matches, strict=True)]
        return float(np.median(np.minimum(found, self.shares[np.isfinite(self.shares)].max())))


def yardsticks(queries: Sequence[PetPhoto], gallery: Sequence[PetPhoto]) -> dict[str, Yardstick]:
    """No descriptor holds either measure of texture, though the gradients are akin to the steps in a `Coat`."""
    kinds: dict[str, Callable[[Floats, Mask], Floats]] = {
        "coat": lambda lab, mask: colour_quantiles(lab[mask]),
        "texture (gradients)": _gradients,
        "texture (binary patterns)": _binary_patterns,
    }
    rows = []
    for photo in (*queries, *gallery):
        lab, mask = cielab(photo.pixels()), photo.trimap() == PET
        rows.append([measure(lab, mask) for measure in kinds.values()])
    columns = zip(kinds, zip(*rows, strict=True), strict=True)
    return {name: Yardstick.of(np.stack(numbers), queries, gallery) for name, numbers in columns}


def _gradients(lab: Floats, mask: Mask) -> Floats:
    steepness: Floats = np.quantile(np.hypot(*np.gradient(lab[..., 0]))[mask], QUANTILES)
    return steepness


def _binary_patterns(lab: Floats, mask: Mask) -> Floats:
    """How often none to eight of the pixels around one are clearly lighter, close by and further off."""
    lightness, counts = lab[..., 0], []
    for reach in (1, 3):
        shifts = [(down * reach, across * reach) for down in (-1, 0, 1) for across in (-1, 0, 1)]
        lighter = np.sum([np.roll(lightness, shift, (0, 1)) > lightness + 2 for shift in shifts], axis=0)
        counts.append(np.bincount(lighter[mask], minlength=9) / mask.sum())
    roots: Floats = np.sqrt(np.concatenate(counts))
    return roots
