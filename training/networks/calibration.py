"""Scales logits so that an answer with a score of 80% is right about 80% of the time."""

import keras
import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats, softmax


def calibrated(model: keras.Model, inputs: Floats, labels: NDArray[np.int64]) -> keras.Model:
    """The model, followed by the scale that best fits pictures that it was not trained on."""
    scale = best_scale(model.predict(inputs, batch_size=128, verbose=0), labels)
    given = keras.Input(inputs.shape[1:])
    return keras.Model(given, keras.layers.Rescaling(scale)(model(given)))


def best_scale(logits: Floats, labels: NDArray[np.int64]) -> float:
    count, classes = logits.shape
    # A few right answers prove little, so the truth is softened as if one more had been wrong (Platt 1999).
    doubt = 1 / (count + 2)
    truth = np.where(np.eye(classes)[labels], 1 - doubt, doubt / (classes - 1))
    scales = np.geomspace(0.1, 10, 81).tolist()
    return float(max(scales, key=lambda scale: (truth * np.log(softmax(scale * logits) + 1e-30)).sum()))
