"""The public data sets, each with the one split that all recipes keep to. `data` is the folder that holds them."""

import csv
from collections.abc import Sequence
from pathlib import Path

from models.pictures.folders import picture_files
from models.tasks.fashion import TILE_CLASSES
from training.datasets import sources
from training.datasets.example import Example, Splits
from training.datasets.folders import class_examples, read_folder
from training.datasets.idx import read_idx

CLOTHES_FOLDERS = {"longsleeve": "long-sleeved top", "outwear": "jacket", "pants": "trousers", "t-shirt": "T-shirt"}


def mnist(data: Path) -> Splits:
    return read_idx(sources.MNIST.folder(data), validation=2000)


def fashion_mnist(data: Path) -> Splits:
    return read_idx(sources.FASHION_MNIST.folder(data), TILE_CLASSES, validation=4000)


def pen_digits(data: Path) -> Splits:
    """Split by writer: of 14, four are for scores and two for validation."""
    examples = class_examples(sources.DIGITS.folder(data))
    writer_of = {example: example.path.name.partition("_")[0] for example in examples}
    writers = sorted(set(writer_of.values()))
    test = set(writers[2::3])
    validation = set(writers[3::7]) - test
    parts = (set(writers) - test - validation, validation, test)
    return Splits(*([example for example in examples if writer_of[example] in part] for part in parts))


def clothes(data: Path) -> Splits:
    """Labelled with the names that the bot says."""
    splits = read_folder(sources.CLOTHES.folder(data), test_share=1 / 3)
    return Splits(
        *([Example(CLOTHES_FOLDERS.get(one.label, one.label), one.source) for one in part] for part in splits)
    )


def objects(data: Path) -> Splits:
    """Labelled with ImageNet's names. Every third file is for tuning, and none is for training."""
    folder = sources.OBJECTS.folder(data)
    rows = sorted(table(folder / "labels.csv"), key=lambda row: row["file"])
    return _thirds([Example(row["name"], folder / row["file"]) for row in rows])


def people(data: Path) -> Splits:
    return _thirds([Example("person", file) for file in picture_files(sources.PEOPLE.folder(data))])


def pets(data: Path) -> Splits:
    """Labelled with the breed. Every tenth of the authors' training photos is for validation."""
    folder = sources.PETS.folder(data)
    rows = table(folder / "labels.csv")
    known, test = (
        [Example(row["breed"], folder / "images" / f"{row['name']}.jpg") for row in rows if row["split"] == split]
        for split in ("trainval", "test")
    )
    return Splits([example for place, example in enumerate(known) if place % 10], known[::10], test)


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _thirds(examples: Sequence[Example]) -> Splits:
    return Splits([], list(examples[::3]), [example for place, example in enumerate(examples) if place % 3])
