"""Random changes to 28 px tiles that leave their class as it is."""

import numpy as np

from models.arrays import Floats


def vary_garments(tiles: Floats, rng: np.random.Generator) -> Floats:
    """Shift by a pixel, mirror, change the brightness and cover a patch."""
    padded = np.pad(tiles, ((0, 0), (1, 1), (1, 1), (0, 0)))
    varied = np.empty_like(tiles)
    for tile, source in zip(varied, padded, strict=True):
        top, left = rng.integers(3, size=2)
        tile[:] = source[top : top + 28, left : left + 28][:, :: rng.choice((1, -1))] * rng.uniform(0.9, 1.1)
        if rng.random() < 0.4:
            height, width = rng.integers(4, 15, size=2)
            top, left = rng.integers(29 - height), rng.integers(29 - width)
            tile[top : top + height, left : left + width] = rng.random()
    return varied


def vary_digits(tiles: Floats, rng: np.random.Generator) -> Floats:
    """Turn, slant, stretch, shift and bend a little, and change the weight of the pen."""
    count = len(tiles)
    grid = np.indices((28, 28), np.float32).reshape(2, -1) - 13.5
    turns = rng.normal(0, 0.09, (count, 1, 1)) * np.array([[0, 1], [-1, 0]])
    places = (np.eye(2) + turns + rng.normal(0, 0.06, (count, 2, 2))) @ grid + rng.normal(0, 0.7, (count, 2, 1))
    waves = np.sin(rng.normal(0, 0.2, (count, 2, 2)) @ grid + rng.uniform(0, 2 * np.pi, (count, 2, 1)))
    warped = _sample(tiles[..., 0], places + rng.normal(0, 0.6, (count, 2, 1)) * waves + 13.5)
    varied = np.clip(warped * rng.uniform(0.9, 1.4, (count, 1)), 0, 1) ** rng.lognormal(0, 0.35, (count, 1))
    return np.asarray(varied, np.float32).reshape(tiles.shape)


def _sample(tiles: Floats, places: Floats) -> Floats:
    """Each tile's bilinear values at its rows and columns, black outside."""
    padded = np.pad(tiles, ((0, 0), (1, 2), (1, 2)))
    fractions, wholes = np.modf(np.clip(places + 1, 0, 29))
    (down, across), (row, column) = fractions.swapaxes(0, 1), wholes.astype(int).swapaxes(0, 1)
    tile = np.arange(len(tiles))[:, None]
    upper, lower = (
        padded[tile, line, column] * (1 - across) + padded[tile, line, column + 1] * across for line in (row, row + 1)
    )
    values: Floats = upper * (1 - down) + lower * down
    return values
