"""The networks that `fit` trains on pixels."""

import keras
from keras import layers

from training.datasets.example import Labelled
from training.networks.calibration import calibrated
from training.networks.fitting import balanced_weights, batches, fit
from training.report.curves import Curves

BATCH = 32


def _hidden_layers(architecture: str) -> list[keras.Layer]:
    if architecture == "softmax":
        return [layers.Flatten()]
    if architecture == "dense":
        return [layers.Flatten(), layers.Dense(256, "relu"), layers.Dropout(0.2), layers.Dense(128, "relu")]
    blocks = [
        (layers.Conv2D(filters, 3, padding="same", activation="relu"), layers.MaxPool2D(padding="same"))
        for filters in (16, 32, 64)
    ]
    shift = layers.RandomTranslation(0.06, 0.06, "nearest", "nearest")
    convolutions = [layer for block in blocks for layer in block]
    return [shift, *convolutions, layers.Flatten(), layers.Dropout(0.3), layers.Dense(128, "relu")]


def fit_pixels(
    architecture: str, train: Labelled, validation: Labelled, classes: int, epochs: int, seed: int
) -> tuple[keras.Model, Curves]:
    keras.utils.set_random_seed(seed)
    pixels, labels = train
    entry = [keras.Input(pixels.shape[1:]), layers.Rescaling(1, -float(pixels.mean()))]
    model = keras.Sequential([*entry, *_hidden_layers(architecture), layers.Dense(classes)])
    passes = batches((pixels, labels, balanced_weights(labels)), BATCH)
    optimizer = keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(0.002, epochs * len(passes)))
    curves = fit(model, optimizer, passes, validation, epochs)
    return calibrated(model, *validation), curves
