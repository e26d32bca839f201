"""Whether a picture shows a subject that somebody put into words, such as "dogs"."""

from collections.abc import Sequence

import numpy as np

from models.arrays import Floats, softmax, unit
from models.tasks.linear import LinearHead, shipped_head
from models.tasks.vocabulary import match_logits, prompt_for, shipped_vocabulary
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
    """A broad word fits a picture worse than its exact name does, so the fit alone would miss "birds" in a dunlin."""
    vocabulary = shipped_vocabulary()
    logits = vocabulary.logits(pictures)
    fit = match_logits(subjects, pictures)
    best_fit = logits.max(axis=1, keepdims=True) * np.float32(vocabulary.temperature)
    kinship = unit(softmax(logits) @ vocabulary.vectors - vocabulary.centre) @ unit(subjects - vocabulary.centre).T
    return np.stack([fit, fit - best_fit, kinship], axis=-1)
