"""The encoder's view of a data set."""

from collections.abc import Sequence

import numpy as np

from models.arrays import Floats
from models.vision import Vision
from training.datasets.example import Example
from training.progress import progress


async def vectors_of(vision: Vision, examples: Sequence[Example]) -> Floats:
    return np.stack([await vision.look(example.picture()) for example in progress(examples, "Encoding")])
