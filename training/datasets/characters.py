"""Pictures of 150 Pokémon. They state no licence, so they only measure: nothing that ships is made from them."""

from itertools import groupby
from pathlib import Path

from training.datasets import sources
from training.datasets.example import Example, Splits, name_key
from training.datasets.folders import class_examples
from training.datasets.near_copies import near_copy_groups

TO_LEARN, TO_SCORE = 5, 3


def character_pictures(data: Path, every: int = 1) -> Splits:
    """Of every n-th character, the first pictures to teach it and the last to score it. Near copies are dropped."""
    splits = Splits([], [], [])
    by_character = groupby(class_examples(sources.CHARACTERS.folder(data)), lambda example: example.label)
    for examples in [list(own) for _, own in by_character][::every]:
        distinct = dict(zip(near_copy_groups(examples), examples, strict=True))
        named = [Example(name_key(example.label), example.source) for example in distinct.values()]
        splits.train.extend(named[:TO_LEARN])
        splits.test.extend(named[TO_LEARN:][-TO_SCORE:])
    return splits
