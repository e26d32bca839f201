"""From a stranger's bytes to pixels for the models and the cards."""

import numpy as np
from PIL import Image

from models.arrays import Pixels
from models.pictures.colours import on_ground
from models.pictures.formats import opened
from models.pictures.frames import decode_frames, shrunk, spread, telling_frame, within

ENCODER_SIDE = 224
SAMPLE_SIDE = 256


def open_picture(data: bytes, side: int) -> Image.Image:
    """The telling frame: upright, in sRGB, RGB or RGBA, and at most `side` pixels long."""
    with opened(data) as source:
        return shrunk(telling_frame(source, within(source.image.size, side)), side)


def view(data: bytes, side: int) -> Pixels:
    """The telling frame on a plain ground, in its own proportions."""
    return np.array(on_ground(open_picture(data, side)))


def encoder_pixels(data: bytes) -> Pixels:
    """What the encoder takes. Coarse shrinking stops at twice its size, where the filter hides the difference."""
    with opened(data) as source:
        return _squashed(on_ground(telling_frame(source, (2 * ENCODER_SIDE, 2 * ENCODER_SIDE))))


def squash(pixels: Pixels) -> Pixels:
    """Any array of pixels, stretched to the encoder's square."""
    return _squashed(Image.fromarray(pixels))


def sample_frames(data: bytes, count: int) -> list[Pixels]:
    """Up to `count` frames from the first to the last, in their own proportions. A still gives one."""
    with opened(data) as source:
        frames = decode_frames(source, within(source.image.size, SAMPLE_SIDE), spread(source.frames, count))
        return [np.array(on_ground(shrunk(frame.image, SAMPLE_SIDE))) for frame in frames]


def _squashed(image: Image.Image) -> Pixels:
    return np.array(image.resize((ENCODER_SIDE, ENCODER_SIDE), Image.Resampling.BILINEAR))
