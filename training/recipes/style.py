"""Photo or clip art, trained so that the ground gives nothing away."""

from models.encoder.weights import REVISION
from models.label import Label
from models.pictures.picture import Picture
from models.shipped import Manifest
from models.tasks.linear import LinearHead
from models.tasks.style import clip_art_chance, style_of
from training.datasets.example import numbered
from training.datasets.styles import ALL, CLIP_ART, CREDIT, PHOTO, style_sets, with_validation
from training.recipe import Run
from training.report.curves import save_curves
from training.report.scores import Scores, accuracy, score
from training.vectors import vectors_of

FREEDOM = 100


async def make(run: Run) -> None:
    from training.networks.linear import fit_linear

    sets = style_sets(run.data, scoring=False, most=1 if run.sliver else ALL)
    train, validation = [
        (await vectors_of(run.vision, part), numbered(part, (PHOTO, CLIP_ART)))
        for part in with_validation([example for examples in sets.values() for example in examples])
    ]
    head, curves = fit_linear(train, validation, freedom=FREEDOM, seed=run.seed)
    head.write(run.out)
    save_curves(curves, run.out)
    Manifest(recipe="clipartbot-train recipe style", data=CREDIT, licence="MIT", encoder=REVISION).write(run.out)


async def evaluate(run: Run) -> Scores:
    head = LinearHead.read(run.out)

    async def task(picture: Picture) -> list[Label]:
        vector = await run.vision.look(picture)
        chance = float(clip_art_chance(vector, head))
        return [Label(style_of(vector, head), max(chance, 1 - chance))]

    sets = style_sets(run.data, scoring=True, most=1 if run.sliver else ALL)
    results = {name: await score(examples, task) for name, examples in sets.items() if examples}
    return Scores(results, {"photo or clip art": (accuracy(results["photos"]) + accuracy(results["clip art"])) / 2})
