"""The two species and their breeds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path


class Species(StrEnum):
    CAT = "cat"
    DOG = "dog"

    @property
    def other(self) -> "Species":
        return Species.DOG if self is Species.CAT else Species.CAT


@dataclass(frozen=True)
class Breed:
    name: str  # empty for the vocabulary's names that are not said
    species: Species
    coat: tuple[str, ...]  # in words
    known_as: tuple[str, ...]  # in the vocabulary


def _listed() -> Iterator[Breed]:
    species = Species.CAT
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            species = Species(line.strip("[]"))
        elif not line.startswith("#"):
            name, coat, *others = (part.strip() for part in line.split("|"))
            yield Breed(name, species, tuple(coat.split()), tuple(others[0].split("; ")) if others else (name,))


@cache
def breeds() -> dict[str, Breed]:
    return {breed.name: breed for breed in _listed() if breed.name}


@cache
def pet_names() -> tuple[str, ...]:
    """The vocabulary's names for cats and dogs."""
    return tuple(name for breed in _listed() for name in breed.known_as)


def breed_in(text: str) -> Breed | None:
    """The breed that a text or a file's name spells out. Two words of a longer name will do."""
    words = f" {' '.join(re.findall('[a-z]+', text.casefold()))} "
    for count in (None, 2):
        found = [breed for name, breed in breeds().items() if f" {' '.join(name.lower().split()[:count])} " in words]
        if found:
            return max(found, key=lambda breed: len(breed.name))
    return None
