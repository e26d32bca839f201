"""Pictures whose ground says nothing of their kind: photos cut out on white, and clip art laid over photos."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from models.arrays import Pixels
from models.pictures.folders import picture_files
from training.datasets import sources
from training.datasets.drawings import SIDE, image_of
from training.datasets.pet_photos import BORDER, PET, PetPhoto

_STAMP_FOLDERS = ("animals", "food", "hobbies", "household", "plants", "sports", "vehicles")
# Model-labelled: the drawings that lie among the photos.
_DRAWN_STAMPS = ("7spoke256", "bee", "fly", "glass", "hedgehog", "pizza", "rugby_goal_posts")
_SMALLEST_STAMP = 80


def stamps(data: Path, *, scoring: bool) -> list[Path]:
    """Cut-out photos of animals, food, tools, instruments and vehicles. Every third is for scores."""
    root = sources.STAMPS.folder(data)
    files = [file for folder in _STAMP_FOLDERS for file in picture_files(root / folder) if _is_large_photo(file)]
    return [file for place, file in enumerate(files) if (place % 3 == 0) == scoring]


def _is_large_photo(stamp: Path) -> bool:
    if "cartoon" in stamp.parts[-4:] or "mirror" in stamp.stem or stamp.stem in _DRAWN_STAMPS:
        return False
    with Image.open(stamp) as image:
        return min(image.size) >= _SMALLEST_STAMP


def cut_out_pet(photo: PetPhoto) -> Image.Image:
    trimap, pet = photo.trimap(), image_of(photo.path)
    rough = Image.fromarray(np.select([trimap == PET, trimap == BORDER], [255, 128]).astype(np.uint8))
    middle_of_border = (
        rough.resize(pet.size).filter(ImageFilter.GaussianBlur(3)).point(lambda level: 255 * (level > 140))
    )
    pet.putalpha(middle_of_border.filter(ImageFilter.GaussianBlur(0.7)))
    return pet.crop(pet.getbbox())


def on_white(figure: Image.Image, rng: random.Random) -> Pixels:
    """As a shop shows its goods: in the middle, with a margin."""
    return _laid(figure, Image.new("RGB", (SIDE, rng.randint(SIDE * 3 // 4, SIDE)), "white"), rng.uniform(0.7, 1))


def on_colour(figure: Image.Image, rng: random.Random) -> Pixels:
    colour = (rng.randrange(256), rng.randrange(256), rng.randrange(256))
    return _laid(figure, Image.new("RGB", (SIDE, SIDE), rng.choice((colour, colour, "black"))), rng.uniform(0.7, 1))


def on_photo(figure: Image.Image, grounds: Sequence[Path], rng: random.Random) -> Pixels:
    """Over a corner of a photo, so that the ground is busy but has no subject of its own."""
    photo = image_of(rng.choice(grounds)).convert("RGB")
    left, top = rng.choice((0, photo.width // 2)), rng.choice((0, photo.height // 2))
    corner = photo.crop((left, top, left + photo.width // 2, top + photo.height // 2))
    return _laid(figure, corner.resize((SIDE, SIDE)), rng.uniform(0.75, 1))


def _laid(figure: Image.Image, ground: Image.Image, share: float) -> Pixels:
    fitted = ImageOps.contain(figure, (round(ground.width * share), round(ground.height * share)))
    ground.paste(fitted, ((ground.width - fitted.width) // 2, (ground.height - fitted.height) // 2), fitted)
    return np.array(ground)
