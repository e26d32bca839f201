"""Coke or Pepsi: two convolutions, from scratch, on a few hundred logos."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from models.arrays import Floats
from models.tasks.brands import shipped_brands
from models.tasks.custom import small_square
from models.tasks.logo import logos_in, views_of
from training.datasets.example import Example, Labelled, name_key, numbered
from training.datasets.logos import logo_boxes, logo_queries
from training.recipe import Comparison, Run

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
    today = float(np.mean([await _names_the_brand(run, query) for query in run.some(test, 1)]))
    return [
        Comparison(f"Two convolutions, {len(test)} queries", 0.5, then, substitutions),
        Comparison("Today's !logo, among all its brands", None, today),
    ]


async def _names_the_brand(run: Run, query: Example) -> bool:
    sightings = logos_in(await views_of(run.vision, query.picture()), shipped_brands())
    return bool(sightings) and name_key(sightings[0].label.name) == name_key(query.label)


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
