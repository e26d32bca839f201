"""Coke or Pepsi: two convolutions, from scratch, on a few hundred logos."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from models.arrays import Floats
from models.tasks.custom import small_square
from training.datasets.example import Example, Labelled, numbered
from training.datasets.logos import logo_boxes, logo_queries
from training.recipe import Comparison, Run

USES_ENCODER = False
BRANDS = ("Pepsi", "Cocacola")
SIDE = 100
EACH = 120
BATCH = 10
STEPS = 10 * len(BRANDS) * EACH // BATCH
UNSTATED = f"its preparation script is not published: {EACH} boxes a brand are drawn, with repeats, and cut out"


async def reproduce(run: Run) -> list[Comparison]:
    from training.networks import earlier

    train = run.some(_cut_outs(run.data, random.Random(run.seed)), BATCH)
    test = [query for query in logo_queries(run.data) if query.label in BRANDS]
    then = earlier.accuracy_of(
        earlier.coke_or_pepsi, _labelled(train), _labelled(test), BATCH, run.steps(STEPS), run.seed
    )
    substitutions = ["Keras in Python for Keras in R", UNSTATED, *run.shortening(STEPS)]
    return [Comparison(f"Two convolutions, {len(test)} queries", 0.5, then, substitutions)]


def _cut_outs(data: Path, rng: random.Random) -> list[Example]:
    boxes, examples = logo_boxes(data), []
    for brand in BRANDS:
        for logo in rng.choices([logo for logo in boxes if logo.brand == brand], k=EACH):
            with Image.open(logo.photo) as photo:
                examples.append(Example(brand, np.array(photo.convert("RGB").crop(logo.box))))
    return examples


def _labelled(examples: Sequence[Example]) -> Labelled:
    pixels: Floats = np.stack([small_square(example.picture().data, SIDE, grey=False) for example in examples])
    return pixels, numbered(examples, BRANDS)
