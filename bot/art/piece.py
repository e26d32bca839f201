"""One picture of the library."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

Style: TypeAlias = Literal["photo", "clip art"]
Collection: TypeAlias = Literal["emoji", "openclipart", "folders", "web"]


@dataclass(frozen=True)
class Piece:
    id: str  # "twemoji:1f32e", "openclipart:food/burger", "folder:<digest of the path>" or "<source>:<its id>"
    collection: Collection
    title: str  # goes on stream, so never a viewer's words
    credit: str
    path: Path
    keywords: tuple[str, ...] = field(default=(), repr=False)  # other words that it is an apt answer to
    concept: str | None = None  # the shipped vectors that stand for it
    source: str | None = None  # the site that it was found on
    style: Style = "clip art"

    def __hash__(self) -> int:
        return hash(self.id)
