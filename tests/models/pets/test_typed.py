import numpy as np
import pytest

from models.pets.breeds import breeds
from models.pets.typed import typed_pet


@pytest.mark.parametrize(
    ("text", "species", "title"),
    [
        ("ginger cat", "cat", "ginger cat"),
        ("An ORANGE kitty", "cat", "ginger cat"),
        ("long-haired black and white dog", "dog", "fluffy black and white dog"),
        ("gray tabby", "cat", "grey tabby cat"),
        ("brindle", "dog", "brindle dog"),
        ("golden retriever", "dog", "Golden Retriever"),
        ("black labrador", "dog", "black Labrador Retriever"),
        ("russian blue cat", "cat", "Russian Blue"),
    ],
)
def test_words_give_a_species_and_a_title(text, species, title):
    pet = typed_pet(text)
    assert (pet.species, pet.title, pet.complete) == (species, title, True)


@pytest.mark.parametrize("text", ["", "cat", "black", "purple dog", "white horse", "黒猫"])
def test_words_without_both_a_species_and_a_coat_give_none(text):
    assert typed_pet(text) is None


def test_other_words_never_reach_the_title():
    pet = typed_pet("follow my channel black cat")
    assert (pet.title, pet.complete) == ("black cat", False)


def test_every_breed_can_be_typed():
    assert [name for name in breeds() if typed_pet(name).title != name] == []


def test_near_colours_give_near_coats():
    ginger, golden, black = (typed_pet(f"{colour} dog").coat.numbers for colour in ("ginger", "golden", "black"))
    assert np.linalg.norm(ginger - golden) < np.linalg.norm(ginger - black) / 2
