"""Where the largest pet is, from one pass of the encoder."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from models.arrays import Floats, Pixels, sigmoid
from models.engine import Engine
from models.pets.coat import SIDE, Fur, Mask, fur_in
from models.pictures.decode import squash
from models.pictures.region import Region
from models.shipped import shipped
from models.tasks.linear import LinearHead
from models.tasks.networks import NETWORK
from models.tasks.patch_maps import Blob, blobs

NAME = "pet"
PET = 0.5  # the network learns a half for the border, where fur and ground mix
COAT = 0.75  # of the peak: surely fur
LEAST_PEAK = 0.8
LEAST_AREA = 0.004  # of the picture
_MOST_PETS = 6
_SURE_OF_SPECIES = 0.9
_LEAST_OTHER = 0.15  # of the largest pet's area; anything smaller is a paw or a tail


@dataclass(frozen=True, eq=False)
class Outline:
    chances: Floats  # a square map of the picture, zero away from this pet
    region: Region
    dog_chance: float
    alone: bool
    fur: Fur

    def mask(self, height: int, width: int, least: float = PET) -> Mask:
        return _stretched(self.chances, height, width) >= least


def largest_pet(engine: Engine, folder: Path | None, pixels: Pixels) -> tuple[Floats, Outline | None]:
    """A job: the picture's vector, and what looks most like a pet in it."""
    folder = folder or shipped(NAME)
    vector, grid = engine.encode_patches(squash(pixels))
    chances = sigmoid(engine.network(folder / NETWORK, grid[None])[0, ..., 0])
    dog = _stretched(_dog_or_cat(folder).chance(grid), *chances.shape)
    pets = sorted(_each_pet(chances, dog), key=lambda pet: -pet.sum())
    if not pets or pets[0].mean() < LEAST_AREA:
        return vector, None
    largest, *others = pets
    alone = not others or others[0].sum() < _LEAST_OTHER * largest.sum()
    region = Blob(largest >= PET, float(largest.max())).region
    fur = _fur(pixels, largest)
    return vector, Outline(largest, region, float(np.average(dog, weights=largest)), bool(alone), fur)


def _fur(pixels: Pixels, chances: Floats) -> Fur:
    image = Image.fromarray(pixels)
    width, height = (max(round(length * SIDE / max(image.size)), 1) for length in image.size)
    fine = _stretched(chances, height, width)
    return fur_in(np.asarray(image.resize((width, height), Image.Resampling.LANCZOS)), fine >= COAT * fine.max())


def _each_pet(chances: Floats, dog: Floats) -> list[Floats]:
    """A cat and a dog that touch are parted by species."""
    areas = [chances[side >= _SURE_OF_SPECIES].sum() for side in (dog, 1 - dog)]
    maps = [chances * (dog > 0.5), chances * (dog <= 0.5)] if min(areas) > _LEAST_OTHER * max(areas) else [chances]
    return [one * _with_fringe(blob) for one in maps for blob in blobs(one, LEAST_PEAK, _MOST_PETS)]


def _with_fringe(blob: Blob) -> Mask:
    return np.asarray(Image.fromarray(blob.cells).convert("L").filter(ImageFilter.MaxFilter(5))) > 0


def _stretched(cells: Floats, height: int, width: int) -> Floats:
    return np.asarray(Image.fromarray(cells.astype(np.float32)).resize((width, height), Image.Resampling.BILINEAR))


@cache
def _dog_or_cat(folder: Path) -> LinearHead:
    return LinearHead.read(folder)
