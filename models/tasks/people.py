"""Whether a picture shows a person: photographed or drawn, near or far, dressed up or not."""

import numpy as np

from models.arrays import Floats, softmax
from models.tasks.linear import LinearHead, shipped_head
from models.tasks.vocabulary import PEOPLE, Vocabulary, shipped_vocabulary

LIKELY = 0.4  # from here on the bot says that it sees a person
POSSIBLE = 0.2  # from here on it acts as if there were one
_EVIDENCE_SCALE = 0.1  # brings log-odds to the size at which the head learns


def shows_person(vector: Floats) -> bool:
    """Errs towards yes, since calling a person something else is the worse mistake."""
    return bool(person_chance(vector) >= POSSIBLE)


def person_chance(vectors: Floats, head: LinearHead | None = None) -> Floats:
    """For one picture's vector, or for each of many."""
    vocabulary = shipped_vocabulary()
    learned = (head or shipped_head("people")).chance(person_features(vectors, vocabulary))
    # The head has seen few costumes and close-ups, so it may add to the vocabulary's opinion but never overrule it.
    return np.maximum(learned, _share_of_people(vectors, vocabulary))


def person_features(vectors: Floats, vocabulary: Vocabulary) -> Floats:
    """The vector, and the log-odds that its name is one of the scenes with people."""
    share = np.clip(_share_of_people(vectors, vocabulary), 1e-6, 1 - 1e-6)
    return np.concatenate([vectors, _EVIDENCE_SCALE * np.log(share / (1 - share))[..., None]], axis=-1)


def _share_of_people(vectors: Floats, vocabulary: Vocabulary) -> Floats:
    share: Floats = softmax(vocabulary.logits(vectors))[..., vocabulary.of_kind(*PEOPLE)].sum(axis=-1)
    return share
