"""Something named, and where it is in the picture."""

from dataclasses import dataclass

from models.label import Label
from models.pictures.region import Region


@dataclass(frozen=True)
class Sighting:
    label: Label
    region: Region | None  # None when only the picture as a whole shows it
