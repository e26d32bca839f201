"""The earlier projects' networks, layer for layer, with their optimizers. Each gives logits."""

from collections.abc import Callable
from typing import TypeAlias

import keras
import numpy as np
from keras import layers, optimizers

from training.datasets.example import Labelled
from training.networks.fitting import batches, fit, guesses

Design: TypeAlias = tuple[list[keras.Layer], keras.Optimizer]


def clip_art_dense() -> Design:
    hidden = [
        layer
        for _ in range(2)
        for layer in (layers.Dense(128, "relu", kernel_initializer="glorot_normal"), layers.Dropout(0.125))
    ]
    return [layers.Flatten(), *hidden, layers.Dense(2)], optimizers.SGD(0.005, momentum=0.9, nesterov=True)


def coke_or_pepsi() -> Design:
    convolutions = [layers.Conv2D(32, 3, activation="relu"), layers.MaxPool2D()]
    convolutions += [layers.Conv2D(64, 3, activation="relu"), layers.MaxPool2D()]
    rate = optimizers.schedules.InverseTimeDecay(1e-3, decay_steps=1, decay_rate=1e-6)
    return [*convolutions, layers.Flatten(), layers.Dense(128, "relu"), layers.Dense(1)], optimizers.RMSprop(rate)


def fashion_convolution() -> Design:
    convolution = [layers.Conv2D(32, 3, activation="relu"), layers.MaxPool2D(), layers.Flatten()]
    return [*convolution, layers.Dense(128, "relu"), layers.Dropout(0.5), layers.Dense(10)], optimizers.Adam()


def softmax_regression() -> Design:
    # The original takes steps of 0.01 on the sum of 100 losses, and Keras takes their mean.
    return [layers.Flatten(), layers.Dense(10, kernel_initializer="zeros")], optimizers.SGD(0.01 * 100)


def two_convolutions() -> Design:
    convolutions = [layers.Conv2D(32, 5, padding="same", activation="relu"), layers.MaxPool2D()]
    convolutions += [layers.Conv2D(64, 5, padding="same", activation="relu"), layers.MaxPool2D()]
    dense = [layers.Flatten(), layers.Dense(1024, "relu"), layers.Dropout(0.5), layers.Dense(10)]
    return [*convolutions, *dense], optimizers.Adam(1e-4)


def accuracy_of(
    design: Callable[[], Design], train: Labelled, test: Labelled, batch: int, steps: int, seed: int
) -> float:
    """Train for `steps` batches, and score the network as it then is."""
    keras.utils.set_random_seed(seed)
    stack, optimizer = design()
    model = keras.Sequential([keras.Input(train[0].shape[1:]), *stack])
    stretches = min(steps, 10)  # for the progress bar
    fit(model, optimizer, batches(train, batch).repeat().take(steps // stretches), None, stretches)
    return float(np.mean(guesses(model, test[0]) == test[1]))
