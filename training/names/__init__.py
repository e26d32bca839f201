"""The lists of names: a folder a source, a file a kind, a line a name.

A line is `a name; synonym; synonym | what to tell the encoder`, and only the name is needed. A leading `!` keeps the
name away from every picture that shows a person.
"""

from dataclasses import dataclass
from pathlib import Path

from models.tasks.vocabulary import Entry, Kind


@dataclass(frozen=True)
class Listed:
    entry: Entry
    subject: str  # the name, or clearer words where the name would mislead the encoder


def listed_names(folder: Path = Path(__file__).parent) -> list[Listed]:
    return [
        _parse(line, path)
        for path in sorted(folder.glob("*/*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]


def _parse(line: str, path: Path) -> Listed:
    words, _, subject = line.removeprefix("!").partition(" | ")
    phrase, *synonyms = words.split("; ")
    entry = Entry(phrase, Kind(path.stem), tuple(synonyms), line[0] == "!", path.parent.name == "imagenet")
    return Listed(entry, subject or phrase)
