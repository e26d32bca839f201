"""Finds pictures that are one picture: saved again, scaled, mirrored, brightened or slightly cropped."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from models.arrays import Floats
from models.pictures.decode import view
from training.datasets.example import Example
from training.progress import progress

SIDE = 16
ALIKE = 0.9  # the correlation between two pictures' edges
TRIMS = (0.03, 0.06, 0.1)
BLOCK = 256


def fingerprint(example: Example) -> Floats:
    """The edges of the picture, then those of its crops and of its mirror image. Raises PictureError."""
    image = Image.fromarray(view(example.picture().data, 8 * SIDE)).convert("F").resize((4 * SIDE, 4 * SIDE))
    whole = np.array([0, 0, *image.size])
    inward = np.array([1, 1, -1, -1]) * image.width
    boxes = [whole, *(whole + trim * inward for trim in TRIMS), *(whole + TRIMS[1] * inward * np.eye(4))]
    crops = [np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BILINEAR, tuple(box))) for box in boxes]
    return np.stack([_edges(crop) for crop in (*crops, crops[0][:, ::-1])])


def _edges(grey: Floats) -> Floats:
    steps = np.concatenate([np.diff(grey, axis=axis).ravel() for axis in (0, 1)])
    edges: Floats = steps / max(float(np.linalg.norm(steps)), 1e-3)
    return edges


def group_fingerprints(fingerprints: Sequence[Floats]) -> list[int]:
    """A number for each picture, which its near copies share."""
    wholes = np.stack([versions[0] for versions in fingerprints])
    groups = np.arange(len(fingerprints))
    for start in range(0, len(fingerprints), BLOCK):
        versions = np.stack(fingerprints[start : start + BLOCK], axis=1)
        for first, second in np.argwhere(np.any([version @ wholes.T > ALIKE for version in versions], axis=0)):
            if groups[start + first] != groups[second]:
                groups[groups == groups[second]] = groups[start + first]
    return [int(group) for group in groups]


def near_copy_groups(examples: Sequence[Example]) -> list[int]:
    return group_fingerprints([fingerprint(example) for example in progress(examples, "Looking for near copies")])
