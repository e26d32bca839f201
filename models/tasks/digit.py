"""Reads one digit: in pen on paper, from a paint program, light on dark, or one of MNIST's own."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models.arrays import Floats
from models.label import Label
from models.pictures.decode import view
from models.pictures.picture import Picture
from models.tasks.ink import digit_tiles
from models.tasks.networks import best_five, network_shares
from models.vision import Vision

DIGITS = tuple("0123456789")
NO_DIGIT = "none"  # the network's last class
LEAST_DIGIT_SHARE = 0.05  # low, since whoever asks has said that there is one
SIDE = 256


async def read_digit(vision: Vision, picture: Picture, folder: Path | None = None) -> list[Label]:
    """The likeliest digits, or none if the picture is blank or shows something else."""
    return await read_tiles(vision, await vision.workers.decode(tiles_in, picture.data), folder)


def tiles_in(data: bytes) -> list[Floats]:
    return digit_tiles(view(data, SIDE))


async def read_tiles(vision: Vision, tiles: Sequence[Floats], folder: Path | None = None) -> list[Label]:
    """Join the readings of one picture. Each counts as far as it looks like a digit, and the first counts most."""
    if not tiles:
        return []
    shares = (await network_shares(vision, "digit", folder, np.stack(tiles)[..., None]))[:, : len(DIGITS)]
    likeness = shares.sum(axis=1)
    if likeness.max() < LEAST_DIGIT_SHARE:
        return []
    return best_five(DIGITS, np.average(shares, axis=0, weights=likeness * 0.25 ** np.arange(len(tiles))))
