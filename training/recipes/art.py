"""The index of the built-in art: for each concept, the encoder's vector of one drawing and of its title."""

import random
import string
from collections import defaultdict
from statistics import fmean

import numpy as np

from models.art.draw import draw_file
from models.art.emoji import Drawing, drawings
from models.encoder.weights import REVISION
from models.pictures.decode import ENCODER_SIDE
from models.pictures.picture import Picture
from models.shipped import Manifest
from models.tasks.art import LEAST_MATCH, ArtIndex, read_words
from training.progress import progress
from training.recipe import Run
from training.report.scores import Scores

_KEY_SETS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "asdfghjkl", "bcdfghjklmnpqrstvwxz", string.ascii_lowercase)
_NONSENSE_TEXTS = 40
_SCORED_KEYWORDS = 100


async def make(run: Run) -> None:
    chosen = run.some(_one_drawing_each(), 4)
    pictures, titles = [], []
    for drawing in progress(chosen, "Encoding the art"):
        pictures.append(await run.vision.look(Picture.of(draw_file(drawing.path, ENCODER_SIDE, trim=False).data)))
        titles.append((await read_words(run.vision, [drawing.title]))[0])
    nonsense = await read_words(run.vision, run.some(_random_keys(run.seed), 2))
    concepts = [drawing.title for drawing in chosen]
    ArtIndex(concepts, np.stack(pictures), np.stack(titles), nonsense.mean(axis=0)).write(run.out)
    Manifest(
        recipe="clipartbot-train recipe art",
        data="Twemoji (Twitter and contributors; CC BY 4.0) and OpenMoji (HfG Schwäbisch Gmünd; CC BY-SA 4.0)",
        licence="CC BY-SA 4.0",
        encoder=REVISION,
    ).write(run.out)


async def evaluate(run: Run) -> Scores:
    """The index holds no keyword, so keywords test it: does meaning alone lead to art that has the word?"""
    index = ArtIndex.read(run.out)
    concepts_by_keyword = defaultdict(set)
    for drawing in _one_drawing_each():
        for keyword in drawing.keywords:
            concepts_by_keyword[keyword].add(drawing.title)
    keywords = sorted(concepts_by_keyword.keys() - set(index.concepts))
    keywords = run.some(random.Random(run.seed).sample(keywords, _SCORED_KEYWORDS), 2)

    async def best_for(words: list[str]) -> list[str | None]:
        answers = []
        for vector in await read_words(run.vision, words):
            concept, score = max(index.scores(vector).items(), key=lambda pair: pair[1])
            answers.append(None if score < LEAST_MATCH or index.is_nonsense(vector) else concept)
        return answers

    found = zip(keywords, await best_for(keywords), strict=True)
    gibberish = await best_for(run.some(_random_keys(run.seed + 1), 2))
    return Scores(
        measures={
            "keywords led to their art": fmean(concept in concepts_by_keyword[word] for word, concept in found),
            "random keys found nothing": fmean(concept is None for concept in gibberish),
        }
    )


def _one_drawing_each() -> list[Drawing]:
    first: dict[str, Drawing] = {}
    for drawing in drawings():
        if drawing.title == drawing.concept:
            first.setdefault(drawing.title, drawing)
    return list(first.values())


def _random_keys(seed: int) -> list[str]:
    chance = random.Random(seed)

    def text(keys: str) -> str:
        return " ".join("".join(chance.choices(keys, k=chance.randint(4, 10))) for _ in range(chance.choice((1, 1, 2))))

    return [text(chance.choice(_KEY_SETS)) for _ in range(_NONSENSE_TEXTS)]
