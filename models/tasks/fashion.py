"""Names a garment: a network reads Fashion-MNIST's grey tiles, and a head on the encoder reads real photos."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageChops

from models.arrays import Floats, Pixels
from models.label import Label
from models.pictures.decode import view
from models.pictures.picture import Picture
from models.tasks.ink import TILE
from models.tasks.networks import best_five, network_shares
from models.vision import Vision

TILE_CLASSES = ("T-shirt", "trousers", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "ankle boot")
PHOTO_CLASSES = (
    "dress",
    "hat",
    "long-sleeved top",
    "jacket",
    "trousers",
    "shirt",
    "shoes",
    "shorts",
    "skirt",
    "T-shirt",
    "bag",
)
SIDE = 10 * TILE
MOST_TINT = 4  # of 255: what JPEG does to grey
BLACK = 25
MOST_DETAIL = 7  # of 255: what is left of an enlarged tile when the tile is taken away


async def name_garment(vision: Vision, picture: Picture, folder: Path | None = None) -> list[Label]:
    """`folder` stands in for the shipped network that suits the picture."""
    tile = await vision.workers.decode(tile_in, picture.data)
    if tile is not None:
        return await name_tile(vision, tile, folder)
    shares = await network_shares(vision, "garment", folder, (await vision.look(picture))[None])
    return best_five(PHOTO_CLASSES, shares[0])


async def name_tile(vision: Vision, tile: Floats, folder: Path | None = None) -> list[Label]:
    shares = await network_shares(vision, "fashion", folder, tile[None, ..., None])
    return best_five(TILE_CLASSES, shares[0])


def tile_in(data: bytes) -> Floats | None:
    return grey_tile(view(data, SIDE))


def grey_tile(pixels: Pixels) -> Floats | None:
    """The 28 px tile, light on black, that the picture is or was enlarged from. None for any other picture."""
    height, width = pixels.shape[:2]
    if height != width or height < TILE or np.ptp(pixels, axis=2).mean() > MOST_TINT:
        return None
    image = Image.fromarray(pixels).convert("L")
    small = image.resize((TILE, TILE), Image.Resampling.BOX)
    tile = np.asarray(small, np.float32)
    corners = np.sort(tile[:: TILE - 1, :: TILE - 1], axis=None)
    if height == TILE and corners[1] > 255 - BLACK:
        tile = 255 - tile
    elif height > TILE and (corners[1] > BLACK or _detail(image, small) > MOST_DETAIL):
        return None
    return tile / np.float32(255)


def _detail(image: Image.Image, small: Image.Image) -> float:
    ways = (Image.Resampling.NEAREST, Image.Resampling.BICUBIC)
    return min(float(np.mean(np.asarray(ImageChops.difference(image, small.resize(image.size, way))))) for way in ways)
