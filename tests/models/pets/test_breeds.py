import pytest

from models.pets.breeds import breed_in, breeds, pet_names
from models.pets.namer import Namer
from models.shipped import shipped
from models.tasks.vocabulary import shipped_vocabulary


def test_the_vocabulary_has_every_name_that_stands_for_a_pet():
    known = {entry.name.casefold() for entry in shipped_vocabulary().entries}
    assert [name for name in pet_names() if name.casefold() not in known] == []


def test_the_shipped_vectors_are_those_of_the_listed_breeds():
    assert Namer.read(shipped("pet")).names.tolist() == list(breeds())


@pytest.mark.parametrize(
    ("file", "breed"),
    [
        ("german_shorthaired_12.jpg", "German Shorthaired Pointer"),
        ("staffordshire_bull_terrier_3.jpg", "Staffordshire Bull Terrier"),
        ("Border Collie/IMG_0001.jpg", "Border Collie"),
        ("pugnacious.jpg", None),
    ],
)
def test_a_file_can_name_its_breed(file, breed):
    assert getattr(breed_in(file), "name", None) == breed
