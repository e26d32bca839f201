"""A coat as numbers: the nearer two of them are, the more alike the coats look."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from models.arrays import Floats, Pixels

Colour: TypeAlias = tuple[int, int, int]
Mask: TypeAlias = NDArray[np.bool_]

QUANTILES = np.linspace(0.05, 0.95, 10)
TRAITS = ("striped", "fluffy")
SCALES = 4  # each twice as coarse as the last
SWATCHES = 4
LENGTH_WITHOUT_TEXTURE = 3 * len(QUANTILES) + len(TRAITS)
LENGTH = LENGTH_WITHOUT_TEXTURE + 2 * SCALES
VERSION = 1  # raise it when a photo's numbers change, so that saved galleries are indexed again

# A distance is in CIELAB units. These say what a trait, and texture, are worth in them.
TRAIT_WEIGHTS = np.array([8, 4], np.float32)
TEXTURE_WEIGHT = 7
UNRELATED = 36  # the mean distance between a cat and a dog

_AREA = 10_000  # pixels of coat, so that a near pet and a far one show the same texture
_RGB_TO_XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]], np.float32)
_XYZ_TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]], np.float32)


@dataclass(frozen=True)
class Swatch:
    colour: Colour
    share: float


@dataclass(frozen=True, eq=False)
class Fur:
    """What the pixels say."""

    colours: Floats
    texture: Floats  # empty where there is none to measure, as in a drawing
    swatches: tuple[Swatch, ...]


@dataclass(frozen=True, eq=False)
class Coat:
    numbers: Floats  # texture comes last, so that a coat without any can be compared with the rest
    swatches: tuple[Swatch, ...]


def coat_of(fur: Fur, traits: Floats) -> Coat:
    """`traits` holds the chance of each of TRAITS."""
    parts = (
        fur.colours / len(QUANTILES) ** 0.5,
        TRAIT_WEIGHTS * traits,
        TEXTURE_WEIGHT / (2 * SCALES) ** 0.5 * fur.texture,
    )
    return Coat(np.concatenate(parts, dtype=np.float32), fur.swatches)


def likeness(distance: float) -> float:
    """One for the same coat, and zero for coats as far apart as two taken at random."""
    return max(1 - distance / UNRELATED, 0)


def fur_in(pixels: Pixels, mask: Mask) -> Fur:
    pixels, mask = at_standard_size(pixels, mask)
    lab = cielab(pixels)
    return Fur(colour_quantiles(lab[mask]), _texture(lab[..., 0], mask), _swatches(pixels[mask]))


def flat_fur(colours: Pixels) -> Fur:
    """From a list of pixels that lie in no order."""
    return Fur(colour_quantiles(cielab(colours)), np.zeros(0, np.float32), _swatches(colours))


def cielab(pixels: Pixels) -> Floats:
    """Pillow's own conversion rounds to whole units, which is coarse beside the differences between coats."""
    levels = np.arange(256, dtype=np.float32) / 255
    linear = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
    xyz = linear[pixels] @ _RGB_TO_XYZ.T
    lab: Floats = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116) @ _XYZ_TO_LAB.T
    lab[..., 0] -= 16
    return lab


def colour_quantiles(lab: Floats) -> Floats:
    """The distance between two sets of quantiles is the work of turning one coat's colours into the other's."""
    quantiles: Floats = np.sort(lab.T)[:, (QUANTILES * len(lab)).astype(int)].ravel()
    return quantiles


def at_standard_size(pixels: Pixels, mask: Mask) -> tuple[Pixels, Mask]:
    outline = Image.fromarray(mask)
    box = outline.getbbox()
    assert box, "a coat needs some pixels"
    # The second bound keeps a thin, slanting mask from being blown up.
    scale = min(_AREA / mask.sum(), 8 * _AREA / ((box[2] - box[0]) * (box[3] - box[1]))) ** 0.5
    size = (max(round((box[2] - box[0]) * scale), 1), max(round((box[3] - box[1]) * scale), 1))
    fitted = Image.fromarray(pixels).resize(size, Image.Resampling.BILINEAR, box)
    return np.asarray(fitted), np.asarray(outline.resize(size, Image.Resampling.NEAREST, box))


def _texture(lightness: Floats, mask: Mask) -> Floats:
    """The mean and the median step between neighbours, at each scale. Stripes raise both, and patches only the mean."""
    plane, steps = np.where(mask, lightness, np.float32("nan")), []
    for _ in range(SCALES):
        between = np.abs(np.concatenate([np.diff(plane, axis=0), np.diff(plane, axis=1)], axis=None))
        inside = between[~np.isnan(between)]
        steps += [inside.mean(), np.median(inside)] if inside.size else [0, 0]
        even = plane[: plane.shape[0] // 2 * 2, : plane.shape[1] // 2 * 2]
        plane = (even[::2, ::2] + even[1::2, ::2] + even[::2, 1::2] + even[1::2, 1::2]) / 4
    return np.log(np.array(steps, np.float32) + np.float32(0.5))


def _swatches(colours: Pixels) -> tuple[Swatch, ...]:
    """Lightest first."""
    sample = colours[:: max(len(colours) // 1000, 1)]
    _, groups, counts = np.unique(
        np.asarray(Image.fromarray(sample[None]).quantize(SWATCHES, kmeans=8))[0],
        return_inverse=True,
        return_counts=True,
    )
    means = [sample[groups == group].mean(axis=0).round().astype(int).tolist() for group in range(len(counts))]
    found = (Swatch(tuple(mean), float(count / len(sample))) for mean, count in zip(means, counts, strict=True))
    return tuple(sorted(found, key=lambda swatch: -sum(swatch.colour)))
