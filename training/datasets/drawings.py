"""Clip art from openclipart, OpenMoji and Twemoji, split so that a series of like drawings stays on one side."""

import io
import re
import zlib
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image

from models.art.emoji import Drawing, drawings
from models.pictures.decode import open_picture
from models.pictures.folders import picture_files
from models.pictures.svg import draw_svg
from training.datasets import sources
from training.datasets.example import Example, spread

Art: TypeAlias = Path | Drawing

CREDIT = f"{sources.OPENCLIPART.credit}; OpenMoji (CC BY-SA 4.0); Twemoji (CC BY 4.0)"
SIDE = 320
_MOST_FROM_A_FOLDER = 12  # some folders hold hundreds of playing cards or flags
_LARGEST_FILE = 300_000  # the few above this are posters of many megapixels
_PERSON = re.compile(r"\b(person|people|man|men|woman|women|boy|girl|child|baby|prince|princess|claus)\b", re.I)
_HALF_A_PERSON = re.compile(
    r"face|hand|finger|fist|thumb|head|eye|ear\b|mouth|family|couple|kiss|bust|sign|symbol|room"
)
_PEOPLE_IN_NAME = re.compile(r"boy|girl|man(?![a-z])|lady|ganson|dancer|people_|portrait|yoga|silhouette|bride|groom")
_FOLDERS_WITHOUT_PEOPLE = ("animals", "buildings", "electronics", "food", "plants", "tools", "transportation")


def held_out(group: str) -> bool:
    """A third of all groups, the same on every machine, is kept for scores."""
    return zlib.crc32(group.encode()) % 3 == 0


def openclipart(data: Path, *, scoring: bool) -> list[Path]:
    """A few pictures from each folder. Whole folders are held out."""
    root = sources.OPENCLIPART.folder(data)
    files = sorted(_small_files(root), key=lambda file: file.parent)
    return [
        file
        for folder, own in groupby(files, lambda file: file.parent)
        if held_out(folder.relative_to(root).as_posix()) == scoring
        for file in spread(list(own), _MOST_FROM_A_FOLDER)
    ]


def openclipart_people(data: Path, *, scoring: bool) -> list[Path]:
    """Chosen by their file names. Names that start alike are one series."""
    files = _small_files(sources.OPENCLIPART.folder(data) / "people")
    named = [file for file in files if file.parent.name == "people" and _PEOPLE_IN_NAME.search(file.stem)]
    return [file for file in named if held_out(file.stem[:6]) == scoring]


def without_people(files: Sequence[Path]) -> list[Path]:
    return [file for file in files if set(file.parts[-5:]) & set(_FOLDERS_WITHOUT_PEOPLE)]


def emoji(*, people: bool, scoring: bool) -> list[Drawing]:
    """Whole people in every skin tone, or things that are no part of anybody. All drawings of a thing stay together."""
    everything = [drawing for drawing in drawings() if drawing.concept and not drawing.title.startswith("flag")]
    toned = {drawing.concept for drawing in everything if drawing.varies}

    def wanted(drawing: Drawing) -> bool:
        if people:
            return bool(_PERSON.search(drawing.title)) and not _HALF_A_PERSON.search(drawing.title)
        return drawing.concept not in toned and not (
            _PERSON.search(drawing.title) or _HALF_A_PERSON.search(drawing.title)
        )

    return [drawing for drawing in everything if wanted(drawing) and held_out(str(drawing.concept)) == scoring]


def image_of(art: Art) -> Image.Image:
    """With its transparency."""
    if isinstance(art, Path):
        return open_picture(art.read_bytes(), SIDE).convert("RGBA")
    return Image.open(io.BytesIO(draw_svg(art.path.read_bytes(), SIDE).data)).convert("RGBA")


def examples_of(label: str, art: Sequence[Art]) -> list[Example]:
    return [Example(label, one if isinstance(one, Path) else np.array(image_of(one))) for one in art]


def _small_files(folder: Path) -> list[Path]:
    return [file for file in picture_files(folder) if file.stat().st_size < _LARGEST_FILE]
