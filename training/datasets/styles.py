"""Photos and clip art, each on its usual ground and on the other's."""

import random
from collections.abc import Sequence
from pathlib import Path

from training.datasets import cut_outs, drawings, public, sources
from training.datasets.example import Example, Splits, spread
from training.datasets.pet_photos import pet_photos

PHOTO, CLIP_ART = "photo", "clip art"
CREDIT = "; ".join(
    (*(one.credit for one in (sources.OBJECTS, sources.PEOPLE, sources.PETS, sources.STAMPS)), drawings.CREDIT)
)
ALL = 10_000


def style_sets(data: Path, *, scoring: bool, most: int = ALL) -> dict[str, list[Example]]:
    """The pictures for scores or those for training, by kind. `most` limits what is taken from each source."""
    rng = random.Random(scoring)

    def some(count: int) -> int:
        return min(most, count // 2 if scoring else count)

    everyday = _part(public.objects(data), scoring) + _part(public.people(data), scoring)
    photos = spread(everyday, most) + spread(_part(public.pets(data), scoring), min(most, 120))
    art: list[drawings.Art] = [
        *spread(drawings.openclipart(data, scoring=scoring), some(300)),
        *spread(drawings.emoji(people=False, scoring=scoring), some(120)),
    ]
    pets = [cut_outs.cut_out_pet(pet) for pet in spread(pet_photos(data, "test" if scoring else "trainval"), some(80))]
    goods = [drawings.image_of(file) for file in spread(cut_outs.stamps(data, scoring=scoring), most)]
    grounds = [example.source for example in everyday if isinstance(example.source, Path)]
    figures = [drawings.image_of(one) for one in spread(art, some(150))]
    return {
        "photos": [Example(PHOTO, example.source) for example in photos],
        "clip art": drawings.examples_of(CLIP_ART, art),
        "cut-out pets on white": [Example(PHOTO, cut_outs.on_white(pet, rng)) for pet in pets],
        "cut-out things on white": [Example(PHOTO, cut_outs.on_white(thing, rng)) for thing in goods],
        "cut-out things on colours": [Example(PHOTO, cut_outs.on_colour(one, rng)) for one in spread(goods, some(50))],
        "clip art on photos": [
            Example(CLIP_ART, cut_outs.on_photo(one, grounds, rng)) for one in figures[::3] + figures[1::3]
        ],
        "clip art on colours": [Example(CLIP_ART, cut_outs.on_colour(figure, rng)) for figure in figures[2::3]],
    }


def plain_styles(data: Path, most: int = ALL) -> Splits:
    """Photos and clip art as they come, with transparency kept: the task of the first ClipArtBot."""
    known, test = (
        [*sets["photos"], *sets["clip art"]]
        for sets in (style_sets(data, scoring=scoring, most=most) for scoring in (False, True))
    )
    return Splits(*with_validation(known), test)


def with_validation(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Most for training, and every sixth for validation."""
    return [example for place, example in enumerate(examples) if place % 6], list(examples[::6])


def _part(splits: Splits, scoring: bool) -> list[Example]:
    return splits.test if scoring else splits.validation
