"""Fashion-MNIST with one convolution."""

from functools import partial

from models.tasks.fashion import TILE_CLASSES, name_garment
from training.datasets import public
from training.datasets.idx import labelled_tiles
from training.recipe import Comparison, Run
from training.report.scores import accuracy, score

USES_ENCODER = False
BATCH = 32
STEPS = 20 * 60_000 // BATCH


async def reproduce(run: Run) -> list[Comparison]:
    from training.networks import earlier

    splits = run.some_of(public.fashion_mnist(run.data), 40)
    train, test = (labelled_tiles(part, TILE_CLASSES) for part in (splits.train + splits.validation, splits.test))
    then = earlier.accuracy_of(earlier.fashion_convolution, train, test, BATCH, run.steps(STEPS), run.seed)
    today = accuracy(await score(splits.test, partial(name_garment, run.vision)))
    return [
        Comparison("One convolution", 0.916, then, ["Keras in Python for Keras in R", *run.shortening(STEPS)]),
        Comparison("Today's network", None, today),
    ]
