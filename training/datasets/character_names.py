"""The words by which the encoder knows each character, and tells a photographed person from a drawn one."""

import re
from importlib.resources import files

PHOTOGRAPHED = (
    "a photo of a person",
    "a photo of people",
    "a selfie",
    "a photo of a child",
    "a photo of a cosplayer",
    "a photo of a person in anime cosplay with a wig",
    "a photo of a cosplayer at a convention",
    "a photo of a person wearing a costume",
    "a photo of a person in a mascot suit",
    "a photo of a person holding a toy",
    "a photo of a person wearing a cartoon t shirt",
    "an actor in a live action film",
    "a streamer on a webcam",
)
DRAWN = (
    "an anime character",
    "an anime screenshot",
    "a manga drawing",
    "fan art of a character",
    "a cartoon character",
    "a cartoon monster",
    "a comic book drawing of a character",
    "a 3d render of a video game character",
    "a character in a 3d animated film",
    "a pixel art sprite",
    "an illustration on a trading card",
)
_SIGNS = str.maketrans({"♀": " female", "♂": " male"})


def character_prompts() -> dict[str, tuple[str, str]]:
    """By name: a bare caption and a sentence."""
    text = files("training.names").joinpath("characters.txt").read_text(encoding="utf-8")
    lines = (line.split(" | ") for line in text.splitlines() if line and line[0] != "#")
    return {
        re.sub(r" \(.*\)", "", entry): _prompts(entry.translate(_SIGNS), series)
        for series, entries in lines
        for entry in entries.split("; ")
    }


def _prompts(name: str, series: str) -> tuple[str, str]:
    return f"{name} from {series}", f"a picture of {name}, a character from {series}."
