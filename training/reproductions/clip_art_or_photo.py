"""The first ClipArtBot: clip art or photo, by two dense layers."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from models.arrays import Floats
from models.pictures.decode import open_picture
from models.tasks.style import style_of
from training.datasets.example import Example, Labelled, numbered
from training.datasets.styles import ALL, CLIP_ART, PHOTO, plain_styles
from training.recipe import Comparison, Run
from training.vectors import vectors_of

SIDE = 112
BATCH = 32
EPOCHS = 10
SUBSTITUTIONS = (
    "Keras in Python for Keras in R",
    "its own pictures are not published: openclipart and emoji for its clip art, everyday photos for its stock photos",
)


async def reproduce(run: Run) -> list[Comparison]:
    from training.networks import earlier

    train, _, test = plain_styles(run.data, 2 if run.sliver else ALL)
    steps = EPOCHS * -(-len(train) // BATCH)
    then = earlier.accuracy_of(
        earlier.clip_art_dense, _labelled(train), _labelled(test), BATCH, run.steps(steps), run.seed
    )
    vectors = await vectors_of(run.vision, test)
    today = float(np.mean([style_of(vector) == example.label for vector, example in zip(vectors, test, strict=True)]))
    return [
        Comparison(f"Two dense layers, {len(test):,} pictures", 0.821, then, [*SUBSTITUTIONS, *run.shortening(steps)]),
        Comparison("Two dense layers on frozen VGG16", 0.878, None),
        Comparison("Today's head", None, today),
    ]


def _labelled(examples: Sequence[Example]) -> Labelled:
    return np.stack([_on_black(example) for example in examples]), numbered(examples, (CLIP_ART, PHOTO))


def _on_black(example: Example) -> Floats:
    """As in the original, where transparency became black."""
    image = open_picture(example.picture().data, 2 * SIDE).convert("RGBA").resize((SIDE, SIDE))
    flat = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image).convert("RGB")
    return np.asarray(flat, np.float32) / np.float32(255)
