"""Finds the mark in a picture of a digit and redraws it as MNIST would: light on black, 20 px in a 28 px tile."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from models.arrays import Floats, Pixels

TILE = 28
MARK = 20
FAINTEST_INK = 14  # of 255; anything fainter is the grain of the paper
STROKE = 0.11  # of the mark's size, as in MNIST
CELLS = 40  # the grid on which strokes are joined into marks


def digit_tiles(pixels: Pixels) -> list[Floats]:
    """Each way to read the picture, the likeliest first, as a 28 x 28 tile. A blank picture has none."""
    colours = pixels.astype(np.int16)
    if _is_tile(colours[..., 0]):
        return [np.divide(pixels[..., 0], 255, dtype=np.float32)]
    # The first reading sees past shadows and the edges of a sheet; the second keeps pale and edge-long strokes.
    channels = colours.transpose(2, 0, 1)
    off_ground = np.maximum.reduce([np.abs(channel - np.median(channel[::2, ::2])) for channel in channels])
    readings = (_strokes(Image.fromarray(pixels).convert("L")), off_ground)
    marks = [_main_mark(ink.astype(np.float32)) for ink in readings if ink.max() >= FAINTEST_INK]
    if len(marks) == 2 and _is_part_of(*marks):
        marks.reverse()
    return [as_tile(mark) for mark in marks]


def as_tile(mark: Floats) -> Floats:
    """Crop a mark (0 for paper, 1 for ink), thicken a thin pen, and centre it by its mass."""
    image = Image.fromarray((255 * mark).astype(np.uint8))
    large = np.asarray(_scaled(image.crop(image.point(lambda value: value > 40).getbbox()), 4 * MARK))
    inked = np.pad(large > large.max() / 2, 1)
    outline = np.count_nonzero(np.diff(inked, axis=0)) + np.count_nonzero(np.diff(inked, axis=1))
    growth = max(0, round((STROKE * 4 * MARK - 2.4 * inked.sum() / outline) / 2))
    thick = _spread(np.pad(large, growth), growth, np.maximum)
    small = np.asarray(_scaled(Image.fromarray(thick), MARK), np.float32)
    top, left = np.clip(np.round(TILE / 2 - _centre(small)), 0, TILE - np.array(small.shape)).astype(int)
    tile = np.zeros((TILE, TILE), np.float32)
    tile[top : top + small.shape[0], left : left + small.shape[1]] = small / small.max()
    return tile


def _is_part_of(part: Floats, whole: Floats) -> bool:
    """Whether `whole` has all of `part`, and no more than a few strokes besides."""
    return bool(np.minimum(part, whole).sum() > 0.8 * part.sum() and whole.sum() < 4 * part.sum())


def _is_tile(grey: NDArray[np.int16]) -> bool:
    if grey.shape != (TILE, TILE) or np.median(grey) > FAINTEST_INK or grey.max() < 200:
        return False
    return bool(np.abs(_centre(grey.astype(np.float32)) - TILE / 2).max() < 1)


def _centre(mass: Floats) -> Floats:
    centre: Floats = (np.indices(mass.shape) * mass).sum(axis=(1, 2)) / mass.sum()
    return centre


def _scaled(image: Image.Image, side: int) -> Image.Image:
    width, height = (max(1, round(length * side / max(image.size))) for length in image.size)
    return image.resize((width, height), Image.Resampling.HAMMING)


def _spread(values: Pixels, reach: int, pick: Callable[[Pixels, Pixels], Pixels]) -> Pixels:
    """The greatest or least value within a square around each pixel."""
    spread = values.copy()
    for lines in (spread, spread.T):
        covered = 0
        while covered < reach:
            step = min(covered + 1, reach - covered)
            lines[step:] = pick(lines[step:], lines[:-step])
            lines[:-step] = pick(lines[:-step], lines[step:])
            covered += step
    return spread


def _darker_than_ground(grey: Pixels, reach: int) -> Floats:
    """How far each pixel lies below the ground, which is whatever is wider than twice `reach`."""
    padded = np.pad(grey, reach, mode="edge")
    ground = _spread(_spread(padded, reach, np.maximum), reach, np.minimum)[reach:-reach, reach:-reach]
    for _ in range(reach // 2):  # gives the ground back its corners, such as those of a tilted sheet
        ground = np.maximum(_spread(ground, 2, np.minimum), grey)
    return (ground - grey).astype(np.float32)


def _strokes(image: Image.Image) -> Floats:
    """Dark strokes or light ones, whichever stand out more near the middle. Thin ones count most: light has none."""
    grey = np.asarray(image)
    around = _scaled(image, 24).filter(ImageFilter.MedianFilter(11)).resize(image.size, Image.Resampling.BILINEAR)
    unusual = np.abs(grey.astype(np.float32) - np.asarray(around)) * _nearness(grey.shape)
    reaches = [max(image.size) // part + 1 for part in (48, 18, 6)]
    dark, light = ([_darker_than_ground(version, reach) for reach in reaches] for version in (grey, 255 - grey))

    def evidence(inks: list[Floats]) -> float:
        return sum(float((ink**2 * unusual).sum()) / reach**2 for ink, reach in zip(inks, reaches, strict=True))

    return _without_ruling(max(dark, light, key=evidence)[-1])


def _without_ruling(ink: Floats) -> Floats:
    """Lines that cross the whole picture belong to the paper."""
    ruling = np.maximum(*(np.quantile(ink, 0.1, axis=axis, keepdims=True) for axis in (0, 1)))
    return np.where(ink > 1.3 * ruling, ink, 0).astype(np.float32)


def _nearness(shape: tuple[int, ...]) -> Floats:
    rows, columns = (np.exp(-1.5 * np.linspace(-1, 1, length) ** 2) for length in shape[:2])
    return np.outer(rows, columns).astype(np.float32)


def _main_mark(ink: Floats) -> Floats:
    """The heaviest group of strokes near the middle and the pieces that belong to it, from 0 to 1."""
    strength = np.quantile(ink[ink > 0.4 * ink.max()], 0.7)
    floor = min(max(0.25 * strength, 2.5 * np.quantile(ink, 0.6)), 0.6 * strength)
    mark = np.clip((ink - floor) / (0.9 * strength - floor), 0, 1)
    cell = -(-max(mark.shape) // CELLS)
    rows, columns = np.indices(mark.shape) // cell
    inked = mark > 0.15
    masses = np.zeros((CELLS, CELLS))
    np.add.at(masses, (rows[inked], columns[inked]), (mark * _nearness(mark.shape))[inked])
    main, *others = sorted(_groups(masses > 0), key=lambda group: -masses[*group.T].sum())
    kept = np.zeros((CELLS, CELLS), np.uint8)
    kept[*main.T] = 1
    for group in others:
        gap = np.abs(group[:, None] - main).max(axis=2).min() / (np.ptp(main, axis=0).max() + 1)
        share = masses[*group.T].sum() / masses[*main.T].sum()
        kept[*group.T] = share > 0.04 and gap < min(0.15 + share, 0.6)
    main_mark: Floats = (mark * _spread(kept, 1, np.maximum)[rows, columns]).astype(np.float32)
    return main_mark


def _groups(filled: NDArray[np.bool_]) -> list[NDArray[np.int64]]:
    """The rows and columns of each set of cells that touch."""
    waiting = {(row, column) for row, column in np.argwhere(filled).tolist()}
    groups = []
    while waiting:
        group = [waiting.pop()]
        for row, column in group:
            touching = waiting & {(row + down, column + across) for down in (-1, 0, 1) for across in (-1, 0, 1)}
            waiting -= touching
            group.extend(touching)
        groups.append(np.array(group))
    return groups
