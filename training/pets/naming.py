"""The vectors for breeds and for the traits of a coat."""

from collections.abc import Sequence

import numpy as np

from models.arrays import Floats, Pixels
from models.engine import Engine
from models.pets.breeds import Breed, Species, breed_in, breeds
from models.pets.coat import TRAITS
from models.pets.namer import Namer
from models.pictures.decode import squash
from training.datasets.pet_photos import PetPhoto
from training.progress import progress
from training.recipe import Run

LIKENESS_WEIGHT = 100  # chosen by leaving out one training photo at a time
# Prompts for a trait, prompts against it, and the lead in cosine at which it starts to show in training photos.
_TRAIT_PROMPTS = {
    (Species.CAT, "striped"): ("a tabby cat|a cat with a striped coat", "a cat|a cat with a solid coat", -0.011),
    (Species.DOG, "striped"): ("a brindle dog", "a dog", 0.021),
    (Species.CAT, "fluffy"): ("a fluffy long-haired cat", "a smooth short-haired cat", -0.008),
    (Species.DOG, "fluffy"): ("a fluffy long-haired dog", "a smooth short-haired dog", 0.0),
}
_SHARPNESS = {"striped": 540, "fluffy": 80}  # a coat that is half striped would be as near to a plain one


async def make_namer(run: Run, photos: Sequence[PetPhoto]) -> Namer:
    truths = [breed_of(photo) for photo in photos]
    named = [breed for breed in breeds().values() if breed in truths or not run.sliver]
    texts = await run.vision.read([f"a photo of a {breed.name}, a breed of {breed.species}." for breed in named])
    vectors = np.stack(
        [await run.vision.workers.run(_vector, photo.pixels()) for photo in progress(photos, "Encoding")]
    )
    pictured = [row for row, breed in enumerate(named) if breed in truths]
    means = np.stack([vectors[[truth == named[row] for truth in truths]].mean(axis=0) for row in pictured])
    # The log-likelihood of a vector that scatters evenly around its breed's mean.
    likenesses = LIKENESS_WEIGHT * np.column_stack([means, -(means**2).sum(axis=1) / 2])
    traits = np.array([[await _trait(run, species, trait) for trait in TRAITS] for species in Species], np.float32)
    return Namer(np.array([breed.name for breed in named]), texts, np.array(pictured), likenesses, traits)


def breed_of(photo: PetPhoto) -> Breed:
    breed = breed_in(photo.breed)
    assert breed, f"{photo.breed} is not in breeds.txt"
    return breed


def _vector(engine: Engine, pixels: Pixels) -> Floats:
    return engine.encode_patches(squash(pixels))[0]


async def _trait(run: Run, species: Species, trait: str) -> Floats:
    async def mean_of(prompts: str) -> Floats:
        vector: Floats = (await run.vision.read([f"a photo of {one}." for one in prompts.split("|")])).mean(axis=0)
        return vector

    yes, no, lead = _TRAIT_PROMPTS[species, trait]
    weights: Floats = _SHARPNESS[trait] * np.append(await mean_of(yes) - await mean_of(no), np.float32(-lead))
    return weights
