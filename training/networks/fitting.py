"""Keras's training loop, for networks that give logits."""

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from models.arrays import Floats
from training.datasets.example import Labelled
from training.progress import progress
from training.report.curves import Curves

_STEPS_AT_ONCE = 50  # a step of a small network takes less time than Python does between two


def balanced_weights(labels: NDArray[np.int64]) -> Floats:
    """A weight for each example that gives every class the same total."""
    weights = 1 / np.bincount(labels)[labels]
    balanced: Floats = (weights / weights.mean()).astype(np.float32)
    return balanced


def batches(arrays: tuple[NDArray[np.generic], ...], size: int) -> tf.data.Dataset:
    """One pass in a new order each time, which `keras.utils.set_random_seed` fixes."""
    return tf.data.Dataset.from_tensor_slices(arrays).shuffle(len(arrays[0])).batch(size)


def fit(
    model: keras.Model, optimizer: keras.Optimizer, train: tf.data.Dataset, validation: Labelled | None, epochs: int
) -> Curves:
    """One output is a choice between two classes; more outputs are a class each."""
    if model.output_shape[-1] == 1:
        loss, metric = keras.losses.BinaryCrossentropy(True), keras.metrics.BinaryAccuracy("accuracy", threshold=0)
    else:
        loss, metric = (
            keras.losses.SparseCategoricalCrossentropy(True),
            keras.metrics.SparseCategoricalAccuracy("accuracy"),
        )
    model.compile(optimizer, loss, metrics=[metric], steps_per_execution=_STEPS_AT_ONCE)
    epochs_done = iter(progress(range(epochs), "Training"))
    bar = keras.callbacks.LambdaCallback(
        on_epoch_begin=lambda *_: next(epochs_done), on_train_end=lambda _: next(epochs_done, None)
    )
    history = model.fit(train, epochs=epochs, validation_data=validation, callbacks=[bar], shuffle=False, verbose=0)
    curves: Curves = history.history
    return curves


def guesses(model: keras.Model, inputs: Floats) -> NDArray[np.int64]:
    logits = model.predict(inputs, batch_size=128, verbose=0)
    chosen: NDArray[np.int64] = (logits[:, 0] > 0).astype(np.int64) if logits.shape[1] == 1 else logits.argmax(axis=1)
    return chosen
