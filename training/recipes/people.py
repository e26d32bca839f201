"""Whether a picture shows a person. It stands on the shipped vocabulary, so make that first."""

from collections.abc import Sequence

from models.arrays import Floats
from models.encoder.weights import REVISION
from models.label import Label
from models.pictures.picture import Picture
from models.shipped import Manifest
from models.tasks.linear import LinearHead
from models.tasks.people import POSSIBLE, named_as_people, person_chance, person_features
from training.datasets.example import Example, numbered
from training.datasets.persons import CREDIT, NOBODY, PERSON, person_sets
from training.datasets.styles import ALL, with_validation
from training.recipe import Run
from training.report.curves import save_curves
from training.report.scores import Scores, score
from training.vectors import vectors_of

FREEDOM = 30


async def make(run: Run) -> None:
    from training.networks.linear import fit_linear

    sets = person_sets(run.data, scoring=False, most=1 if run.sliver else ALL)
    parts = with_validation([example for examples in sets.values() for example in examples])
    train, validation = [(await _features(run, part), numbered(part, (NOBODY, PERSON))) for part in parts]
    head, curves = fit_linear(train, validation, freedom=FREEDOM, seed=run.seed)
    head.write(run.out)
    save_curves(curves, run.out)
    Manifest(recipe="clipartbot-train recipe people", data=CREDIT, licence="MIT", encoder=REVISION).write(run.out)


async def _features(run: Run, examples: Sequence[Example]) -> Floats:
    vectors = await vectors_of(run.vision, examples)
    return person_features(vectors, named_as_people(vectors))


async def evaluate(run: Run) -> Scores:
    head = LinearHead.read(run.out)

    async def task(picture: Picture) -> list[Label]:
        chance = float(person_chance(await run.vision.look(picture), head))
        return [Label(PERSON, chance) if chance >= POSSIBLE else Label(NOBODY, 1 - chance)]

    sets = person_sets(run.data, scoring=True, most=1 if run.sliver else ALL)
    return Scores({name: await score(examples, task) for name, examples in sets.items()})
