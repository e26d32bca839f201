"""Broad subjects, and the classes that belong to each."""

from pathlib import Path

from training.datasets import public, sources

# Class numbers, with a range as first-last.
_FOR_TRAINING = {
    "aircraft": "404 405 417 895 908",
    "boats": "403 472 484 510 554 576 625 628 724 780 814 833 871 914",
    "bridges": "821 839 888",
    "buildings": "425 437 442 449 483 497 580 663 668 698 832 915",
    "cats": "281-285",
    "clocks": "409 530 531 826 892",
    "drinks": "440 441 907 966-969",
    "fish": "0-6 389-397",
    "flowers": "984-986",
    "food": "923-965 987",
    "fruit": "948-957",
    "insects": "300-326",
    "lizards": "38-48",
    "musical instruments": "401 402 420 432 486 513 541 546 558 566 579 593 594 642 683 687 776 822 875 881 889",
    "rodents": "333-338",
    "snakes": "52-68",
    "spiders": "72-77",
    "trains": "466 547 565 705 820 829",
    "trucks": "555 569 675 717 864 867",
    "weapons": "413 471 657 763 764 847",
}
_FOR_SCORES = {
    "birds": "7-24 80-100 127-146",
    "cars": "436 468 511 609 627 656 661 751 817",
    "dogs": "151-268",
}


def subject_names(data: Path, *, scoring: bool) -> dict[str, set[str]]:
    names = [row["name"] for row in public.table(sources.OBJECTS.folder(data) / "classes.csv")]
    subjects = {
        subject: {name for span in spans.split() for name in names[_slice(span)]}
        for subject, spans in (_FOR_SCORES if scoring else _FOR_TRAINING).items()
    }
    if scoring:
        pets = public.table(sources.PETS.folder(data) / "labels.csv")
        subjects["dogs"] |= {row["breed"] for row in pets if row["species"] == "dog"}
    return subjects


def _slice(span: str) -> slice:
    first, _, last = span.partition("-")
    return slice(int(first), int(last or first) + 1)
