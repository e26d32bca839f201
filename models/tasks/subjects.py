"""Whether a picture shows a subject that somebody put into words, such as "dogs"."""

from collections.abc import Sequence

import numpy as np

from models.arrays import Floats, unit
from models.tasks.linear import LinearHead, shipped_head
from models.tasks.vocabulary import prompt_for, shipped_vocabulary
from models.vision import Vision


async def read_subjects(vision: Vision, subjects: Sequence[str]) -> Floats:
    """A vector for each. Only words that are no name of the vocabulary need the model."""
    vocabulary = shipped_vocabulary()
    known = {
        subject: index for subject in subjects if (index := vocabulary.index_of(subject, synonyms=False)) is not None
    }
    vectors = {subject: vocabulary.vectors[index] for subject, index in known.items()}
    if unknown := [subject for subject in subjects if subject not in known]:
        vectors |= zip(unknown, await vision.read([prompt_for(subject) for subject in unknown]), strict=True)
    return np.stack([vectors[subject] for subject in subjects])


def subject_chances(subjects: Floats, pictures: Floats, head: LinearHead | None = None) -> Floats:
    """Pictures x subjects."""
    return (head or shipped_head("screening")).chance(subject_features(subjects, pictures))


def subject_features(subjects: Floats, pictures: Floats) -> Floats:
    """How far what is special in each picture is what is special in each subject.

    The plain cosine is low for a broad word such as "birds", and high for a vague one, whatever the picture.
    """
    vocabulary = shipped_vocabulary()
    cosines = unit(pictures - vocabulary.typical_picture) @ unit(subjects - vocabulary.centre).T
    return 100 * cosines[..., None]
