"""First steps in TensorFlow: MNIST by softmax regression and by two convolutions."""

from functools import partial

from models.tasks.digit import DIGITS, read_digit
from training.datasets import public
from training.datasets.idx import labelled_tiles
from training.recipe import Comparison, Run
from training.report.scores import accuracy, score

USES_ENCODER = False
TRAINING_PICTURES = 55_000
STEPS = 20_000
KERAS = "Keras for TensorFlow's graph interface"
UNSTATED = "the write-up gives no sizes: 5 x 5 filters of 32 and 64, dense 1,024, dropout 0.5, Adam, batches of 50"


async def reproduce(run: Run) -> list[Comparison]:
    from training.networks import earlier

    splits = run.some_of(public.mnist(run.data), 40)
    train, test = (labelled_tiles(part, DIGITS) for part in (splits.train[:TRAINING_PICTURES], splits.test))
    linear = earlier.accuracy_of(earlier.softmax_regression, train, test, 100, 2 if run.sliver else 1000, run.seed)
    deep = earlier.accuracy_of(earlier.two_convolutions, train, test, 50, run.steps(STEPS), run.seed)
    today = accuracy(await score(splits.test, partial(read_digit, run.vision)))
    return [
        Comparison("MNIST, softmax regression", 0.9078, linear, [KERAS]),
        Comparison("MNIST, two convolutions", 0.99, deep, [KERAS, UNSTATED, *run.shortening(STEPS)]),
        Comparison("MNIST, today's network", None, today),
        Comparison("Inception-v3, a right name among five on ImageNet", 1 - 0.0346, None),
        Comparison("The recogniser of 115 characters that it cites", 0.70, None),
    ]
