"""Drawn tiles that MNIST lacks: printed digits, and marks that are no digit."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from models.arrays import Floats
from models.tasks.ink import as_tile

SIDE = 96
UNLIKE_DIGITS = "ACEFHKMNPRUVWXYacefhkmnruvwx#%&*+=?@"


def printed(text: str, rng: np.random.Generator) -> Floats:
    image = Image.new("L", (2 * SIDE, SIDE))
    ImageDraw.Draw(image).text((10, 5), text, 255, ImageFont.load_default(64), stroke_width=int(rng.integers(5)))
    return as_tile(np.asarray(image) / np.float32(255))


def no_digit(digits: Floats, rng: np.random.Generator) -> Floats:
    """A letter, a number of several digits, blotches or a scribble."""
    kind = rng.integers(5)
    if kind == 0:
        return printed(rng.choice(list(UNLIKE_DIGITS)), rng)
    if kind == 1:
        return as_tile(np.hstack(list(digits[rng.integers(len(digits), size=rng.integers(2, 4)), :, 4:-4])))
    if kind == 2:
        noise = Image.fromarray(rng.random(rng.integers(3, 16, size=2), np.float32))
        blotches = np.asarray(noise.resize(tuple(rng.integers(SIDE // 2, SIDE, size=2)), Image.Resampling.BICUBIC))
        return as_tile(np.clip(4 * (blotches - np.quantile(blotches, rng.uniform(0.1, 0.7))), 0, 1))
    return as_tile(_scribble(rng, solid=bool(kind == 3)))


def _scribble(rng: np.random.Generator, *, solid: bool) -> Floats:
    image = Image.new("L", (SIDE, SIDE))
    pen = ImageDraw.Draw(image)
    if solid:
        shape = (SIDE / 2, SIDE / 2, SIDE / 2.2), int(rng.integers(3, 9)), int(rng.integers(360))
        pen.regular_polygon(*shape, fill=255)
    if not solid or rng.random() < 0.6:
        corners = rng.integers(SIDE, size=2 * rng.integers(8, 20)).tolist()
        pen.line(corners, 0 if solid else 255, int(rng.integers(2, 6)))
    drawn: Floats = np.asarray(image) / np.float32(255)
    return 1 - drawn if solid and rng.random() < 0.4 else drawn
