"""Jobs on a gallery's files. They run in a light process."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from models.pets.coat import TRAITS, Coat, coat_of, flat_fur
from models.pictures.colours import on_ground
from models.pictures.decode import open_picture
from models.pictures.folders import is_svg, read_picture
from models.pictures.svg import draw_svg

_KEPT_SIDE = 560
_DRAWING_SIDE = 64


def open_file(path: Path, side: int) -> Image.Image:
    """A photo or a drawing."""
    data = read_picture(path)
    return open_picture(draw_svg(data, side).data if is_svg(path) else data, side)


def small_photo(data: bytes) -> bytes:
    """A JPEG that is just large enough for a card."""
    image, file = on_ground(open_picture(data, _KEPT_SIDE)), io.BytesIO()
    image.info.clear()
    image.save(file, "JPEG", quality=82)
    return file.getvalue()


def drawn_coat(path: Path) -> Coat:
    """A cut-out drawing needs no model: whatever is opaque is its coat."""
    pixels = np.asarray(open_file(path, _DRAWING_SIDE).convert("RGBA"))
    return coat_of(flat_fur(pixels[pixels[..., 3] > 200][:, :3]), np.zeros(len(TRAITS), np.float32))
