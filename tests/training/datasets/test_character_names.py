from importlib.resources import files

from models.tasks.characters import shipped_characters
from training.datasets.character_names import character_prompts
from training.datasets.example import name_key


def test_a_thousand_characters_are_listed_once_each_and_shipped():
    lines = files("training.names").joinpath("characters.txt").read_text(encoding="utf-8").splitlines()
    assert len(character_prompts()) == sum(line.count("; ") + 1 for line in lines if line and line[0] != "#") >= 1000
    assert list(character_prompts()) == shipped_characters().names


def test_every_measured_character_is_listed(shared):
    measured = {name_key(folder.name) for folder in (shared / "data/characters").iterdir()}
    assert measured - set(map(name_key, character_prompts())) == set()
