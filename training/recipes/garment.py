"""The head for photos of garments: what their names mean to the encoder, corrected by examples."""

from functools import partial

import numpy as np

from models.arrays import unit
from models.encoder.weights import LOGIT_SCALE, REVISION
from models.shipped import Manifest
from models.tasks.fashion import PHOTO_CLASSES, name_garment
from training.datasets import public, sources
from training.datasets.example import numbered
from training.recipe import Run
from training.report.scores import Scores, score
from training.vectors import vectors_of

PHRASES = {
    "dress": ("a dress", "a summer dress"),
    "hat": ("a hat", "a cap", "a beanie"),
    "long-sleeved top": ("a long-sleeved top", "a sweater", "a long sleeve t-shirt"),
    "jacket": ("a jacket", "a coat"),
    "trousers": ("a pair of trousers", "a pair of jeans", "long pants"),
    "shirt": ("a button-up shirt", "a shirt with a collar and buttons"),
    "shoes": ("a pair of shoes", "sneakers", "boots", "sandals"),
    "shorts": ("a pair of shorts", "short pants"),
    "skirt": ("a skirt", "a pleated skirt"),
    "T-shirt": ("a t-shirt", "a short sleeve t-shirt"),
    "bag": ("a handbag", "a backpack"),  # known by name alone
}
FREEDOM = 100


async def make(run: Run) -> None:
    from training.networks.head import fit_head
    from training.networks.publish import publish

    splits = run.some_of(public.clothes(run.data), 5)
    train, validation = [
        (await vectors_of(run.vision, part), numbered(part, PHOTO_CLASSES))
        for part in (splits.train, splits.validation)
    ]
    prompts = [[f"a photo of {phrase}." for phrase in run.some(PHRASES[name], 1)] for name in PHOTO_CLASSES]
    names = unit(np.stack([(await run.vision.read(texts)).mean(axis=0) for texts in prompts]))
    model, curves = fit_head(train, validation, len(names), prior=LOGIT_SCALE * names, freedom=FREEDOM, seed=run.seed)
    data = sources.CLOTHES.credit
    manifest = Manifest(recipe="clipartbot-train recipe garment", data=data, licence="MIT", encoder=REVISION)
    publish(model, validation[0], curves, manifest, run.out)


async def evaluate(run: Run) -> Scores:
    test = run.some(public.clothes(run.data).test, 5)
    return Scores({"garment photos": await score(test, partial(name_garment, run.vision, folder=run.out))})
