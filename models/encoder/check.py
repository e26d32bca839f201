"""A known input with its known answer. Some drivers and processors give wrong numbers and no error."""

import numpy as np

from models.arrays import Floats, Pixels
from models.encoder.weights import PICTURE_SIDE
from models.shipped import shipped

ANSWER_FILE = "known-answer.npy"


def known_picture() -> Pixels:
    """A red ball on a chequered floor under a blue sky, in whole numbers so that it is the same everywhere."""
    y, x = np.mgrid[:PICTURE_SIDE, :PICTURE_SIDE]
    sky = np.dstack([60 + y, 110 + y * 3 // 4, 240 + 0 * y])
    floor = np.dstack([40 + 190 * ((x // 28 + y // 14) % 2)] * 3)
    shine = np.maximum(0, 200 - ((x - 95) ** 2 + (y - 100) ** 2) // 6)
    ball = np.dstack([170 + shine // 3, 20 + shine, 30 + shine])
    ground = np.where((y < 140)[..., None], sky, floor)
    return np.where(((x - 112) ** 2 + (y - 120) ** 2 < 55**2)[..., None], ball, ground).astype(np.uint8)


def known_answer() -> Floats:
    """The float32 encoder's vector for `known_picture`."""
    answer: Floats = np.load(shipped("encoder") / ANSWER_FILE)
    return answer
