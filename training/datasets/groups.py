"""Pictures with figures at known places: collages, line-ups, and crowds on a ground."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from models.arrays import Floats, Pixels
from models.art.emoji import Drawing
from models.pictures.region import Region
from models.tasks.figures import CORE
from training.datasets import cut_outs, drawings
from training.datasets.example import spread

_CELL = 144
_LAYOUTS = ((1, 1), (2, 1), (1, 2), (3, 1), (2, 2), (4, 1), (3, 2), (2, 3), (5, 1), (4, 2), (3, 3))  # columns, rows
_CREATURES = ("animals", "cartoon")


@dataclass(frozen=True, eq=False)
class Group:
    pixels: Pixels
    regions: Sequence[Region]  # in the order of its figures

    def cores(self, side: int) -> Floats:
        """A map of the middle of each figure. Those stay apart where the figures touch."""
        cells, places = np.zeros((side, side, 1), np.float32), (np.arange(side) + 0.5) / side
        for core in (region.scaled(CORE) for region in self.regions):
            rows, columns = (
                (core.top <= places) & (places <= core.bottom),
                (core.left <= places) & (places <= core.right),
            )
            cells[np.ix_(rows, columns)] = 1
        return cells


def stand_ins(data: Path, count: int) -> list[Image.Image]:
    """Drawn people, drawn creatures and things, and cut-out photos: `count` of each, with their transparency."""
    clip_art = drawings.openclipart(data, scoring=False)
    kinds: tuple[Sequence[Path | Drawing], ...] = (
        drawings.emoji(people=True, scoring=False),
        drawings.emoji(people=False, scoring=False),
        drawings.openclipart_people(data, scoring=False),
        [file for file in clip_art if set(file.parts[-4:]) & set(_CREATURES)],
        cut_outs.stamps(data, scoring=False),
    )
    images = [drawings.image_of(art) for kind in kinds for art in spread(kind, count)]
    return [image.crop(image.getbbox()) for image in images if 0.5 < image.width / image.height < 2]


def tile(figure: Image.Image, photos: Sequence[Path], chance: random.Random) -> Image.Image:
    """A picture of its own that the figure fills."""
    ground = _ground((_CELL, round(_CELL * chance.choice((1, 1, 1, 0.8, 1.2)))), photos, chance)
    side = round(_CELL * chance.uniform(0.8, 1.15))
    fitted = (ImageOps.contain if chance.random() < 0.6 else Image.Image.resize)(figure, (side, side))
    ground.paste(fitted, ((ground.width - fitted.width) // 2, (ground.height - fitted.height) // 2), fitted)
    return ground.convert("RGBA")


def pasted(figures: Sequence[Image.Image], photos: Sequence[Path], chance: random.Random) -> Group:
    """Edge to edge, with gutters, or scattered at several sizes. Only figures with an outline of their own overlap."""
    roomy = [layout for layout in _LAYOUTS if len(figures) <= layout[0] * layout[1] <= 1.5 * len(figures) + 1]
    full = [layout for layout in roomy if layout[0] * layout[1] == len(figures)]
    columns, rows = chance.choice(chance.choice((full, full, roomy)))
    least, most = chance.choice(((1, 1), (0.9, 0.9), (0.75, 0.75), (0.55, 0.95)))
    opaque = figures[0].getchannel("A").getextrema()[0] == 255
    step = _CELL if opaque else round(_CELL * chance.uniform(0.6, 1))
    height = rows * _CELL + (chance.choice((0, 0, _CELL // 2, _CELL)) if rows == 1 < columns else 0)
    scene, regions = _ground((_CELL + (columns - 1) * step, height), photos, chance), []
    for figure, cell in zip(figures, chance.sample(range(columns * rows), len(figures)), strict=True):
        fitted = ImageOps.contain(figure, (round(_CELL * chance.uniform(least, most)),) * 2)
        across, down = (0.5, 0.5) if least == most else (chance.random(), chance.random())
        left = cell % columns * step + round(across * (_CELL - fitted.width))
        top = cell // columns * _CELL + round(down * (height // rows - fitted.height))
        scene.paste(fitted, (left, top), fitted)
        edges = np.array([left, top, left + fitted.width, top + fitted.height]) / np.tile(scene.size, 2)
        regions.append(Region(*map(float, edges)))
    return Group(np.asarray(scene), regions)


def random_group(figures: Sequence[Image.Image], photos: Sequence[Path], chance: random.Random) -> Group:
    """A lone figure is the commonest picture, and must not be cut in two."""
    chosen = chance.choices(figures, k=chance.choice((1, 1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 6)))
    if chance.random() < 0.45:
        return pasted(chosen, photos, chance)
    tiles = [tile(figure, photos, chance) for figure in chosen]
    return pasted(tiles, photos, chance) if tiles[1:] else Group(np.asarray(tiles[0].convert("RGB")), [Region()])


def _ground(size: tuple[int, int], photos: Sequence[Path], chance: random.Random) -> Image.Image:
    if chance.random() < 0.55:
        colour = (chance.randrange(256), chance.randrange(256), chance.randrange(256))
        return Image.new("RGB", size, chance.choice(("white", "white", "black", colour, colour)))
    photo = drawings.image_of(chance.choice(photos)).convert("RGB")
    left, top = chance.choice((0, photo.width // 2)), chance.choice((0, photo.height // 2))
    corner = photo.resize(size, box=(left, top, left + photo.width // 2, top + photo.height // 2))
    return corner.filter(ImageFilter.GaussianBlur(chance.choice((0, 0, 3))))
