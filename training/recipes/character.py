"""The characters' vectors, the network that finds figures, and the test of whether a person is real.

It stands on the shipped vocabulary and the people and style heads. No picture of a character is used before `evaluate`.
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from models.arrays import unit
from models.encoder.weights import GRID_SIDE, REVISION
from models.label import Label
from models.pictures.decode import squash
from models.pictures.picture import Picture
from models.shipped import Manifest, shipped
from models.tasks.art import ArtIndex
from models.tasks.characters import Characters
from models.tasks.figures import SURE, Cast, cast_of, figures_in
from models.tasks.networks import NETWORK
from models.tasks.real_people import Media
from training.datasets import drawings, groups, public, sources
from training.datasets.character_names import DRAWN, PHOTOGRAPHED, character_prompts
from training.datasets.characters import character_pictures
from training.datasets.example import Example, name_key
from training.progress import progress
from training.recipe import Run
from training.report.curves import save_curves
from training.report.scores import NO_ANSWER, Scores, score
from training.vectors import vectors_of

SCENES, EPOCHS = 420, 25
MAP_SIDE = 4 * GRID_SIDE
FALSE_ALARMS = 0.03  # of the everyday photos and emoji that get a guess at all, however unsure
SAFETY = 1  # how far, in log-odds, a drawing must be past the most drawn-looking photo of a person
GROUPS = 45


async def make(run: Run) -> None:
    await _fit_finder(run)
    prompts = dict(run.some(list(character_prompts().items()), 3))
    vectors = [unit((await run.vision.read(own)).mean(axis=0)) for own in progress(prompts.values(), "Reading")]
    characters = Characters(list(prompts), np.stack(vectors), 0, await _fit_media(run))
    photos = await vectors_of(run.vision, run.some(public.objects(run.data).validation, 1))
    emoji = run.some(list(ArtIndex.read(shipped("art")).pictures), 1)
    edges = [characters.edges(vector).max() for vector in (*photos, *emoji)]
    replace(characters, least_edge=float(np.quantile(edges, 1 - FALSE_ALARMS))).write(run.out)
    Manifest(
        recipe="clipartbot-train recipe character",
        data="; ".join((drawings.CREDIT, sources.STAMPS.credit, sources.OBJECTS.credit, sources.PEOPLE.credit)),
        licence="MIT; the characters' names are their owners' marks",
        encoder=REVISION,
        details={"characters": len(prompts)},
    ).write(run.out)


async def _fit_finder(run: Run) -> None:
    from training.networks.export import export
    from training.networks.grid import fit_map, grids_of

    figures, chance = groups.stand_ins(run.data, 1 if run.sliver else 60), random.Random(run.seed)
    photos = [example.path for example in public.objects(run.data).validation]
    scenes = [groups.random_group(figures, photos, chance) for _ in run.some(range(SCENES), 2)]
    grids = await grids_of(run.vision, [squash(scene.pixels) for scene in scenes])
    model, curves = fit_map(grids, np.stack([scene.cores(MAP_SIDE) for scene in scenes]), 1 if run.sliver else EPOCHS)
    export(model, run.out / NETWORK, grids)
    save_curves(curves, run.out)


async def _fit_media(run: Run) -> Media:
    media = Media(await run.vision.read(run.some(PHOTOGRAPHED, 1)), await run.vision.read(run.some(DRAWN, 1)), 0)
    people = await vectors_of(run.vision, run.some(public.people(run.data).validation, 1))
    return replace(media, least_lead=max(0, *map(media.lead_of_drawn, people)) + SAFETY)


async def evaluate(run: Run) -> Scores:
    characters, pictures = Characters.read(run.out), character_pictures(run.data, 75 if run.sliver else 1).test

    async def cast(picture: Picture, known: Characters = characters) -> Cast:
        figures = await figures_in(run.vision, picture, run.out)
        return cast_of(figures, known.name) if figures else Cast(())

    async def names(picture: Picture) -> list[Label]:
        return [replace(label, name=name_key(label.name)) for label in (await cast(picture)).labels]

    singles = await score(run.some(pictures, 1), names)
    casts = [await cast(one.example.picture()) for one in singles]
    strangers = [await cast(one.example.picture(), _without(characters, one.example.label)) for one in singles]
    looks = [len(await figures_in(run.vision, one.example.picture(), run.out)) for one in singles]
    found = [(truth, await names(group.picture())) for truth, group in progress(_groups(run, pictures), "Groups")]
    people = [Example(NO_ANSWER.name, example.source) for example in public.people(run.data).test]
    results = {"characters by name": singles, "people given no name": await score(run.some(people, 1), names)}
    measures = {
        "right and sure": fmean(one.right and one.best.score >= SURE for one in singles),
        "wrong and sure": fmean(not one.right and one.best.score >= SURE for one in singles),
        "taken for a real person": fmean(count == 0 for count in looks),
        "single figures that took close-ups": fmean(count > 1 for count in looks),
        "single figures given several names": fmean(one.is_group for one in casts),
        "unlisted characters given a sure name": fmean(
            any(one.score >= SURE for one in own.labels) for own in strangers
        ),
        "figures named in groups": fmean(name in _spoken(labels, truth) for truth, labels in found for name in truth),
        "wrong names per group": fmean(len(_spoken(labels, truth) - set(truth)) for truth, labels in found),
    }
    return Scores(results, measures)


def _spoken(labels: Sequence[Label], truth: Sequence[str]) -> set[str]:
    """A group has no more guesses than it has figures."""
    return {label.name for label in labels[: len(truth)]}


def _without(characters: Characters, key: str) -> Characters:
    kept = [place for place, name in enumerate(characters.names) if name_key(name) != key]
    return replace(characters, names=[characters.names[place] for place in kept], vectors=characters.vectors[kept])


def _groups(run: Run, pictures: Sequence[Example]) -> list[tuple[list[str], Example]]:
    """Of two, three and four different characters."""
    chance, photos = random.Random(run.seed), [example.path for example in public.objects(run.data).test]
    by_name = {example.label: example for example in chance.sample(pictures, len(pictures))}
    left, made = chance.sample(list(by_name.values()), len(by_name)), []
    for size in run.some([2, 3, 4] * (GROUPS // 3), 1):
        members, left = left[:size], left[size:]
        group = groups.pasted([drawings.image_of(member.path) for member in members], photos, chance)
        made.append(([member.label for member in members], Example("group", group.pixels)))
    return made
