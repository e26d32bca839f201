"""A linear head on the frozen encoder's vectors."""

import keras
import tensorflow as tf

from models.arrays import Floats
from training.datasets.example import Labelled
from training.networks.calibration import calibrated
from training.networks.fitting import balanced_weights, fit
from training.report.curves import Curves

GAIN = 20.0  # unit vectors differ by little, and the optimizer wants inputs that differ by about one
EPOCHS = 30
STEPS = 10  # in an epoch, each on the whole set


def fit_head(
    train: Labelled,
    validation: Labelled,
    classes: int,
    *,
    prior: Floats | None = None,
    freedom: float = 100,
    seed: int = 0,
) -> tuple[keras.Model, Curves]:
    """Calibrated logits from vectors. Classes count alike, however many examples each has.

    `prior` (classes x width) is a fixed set of weights to which the head learns a correction, such as the scaled
    vectors of the class names. `freedom` is the inverse of the pull towards it, or towards zero: scikit-learn's C.
    """
    keras.utils.set_random_seed(seed)
    vectors, labels = train
    vector = keras.Input(vectors.shape[1:])
    centred = keras.layers.Rescaling(GAIN, (-GAIN * vectors.mean(axis=0)).tolist())(vector)
    pull = keras.regularizers.L2(GAIN**2 / (2 * freedom * len(vectors)))
    logits = keras.layers.Dense(classes, kernel_initializer="zeros", kernel_regularizer=pull)(centred)
    if prior is not None:
        fixed = keras.layers.Dense(classes, use_bias=False, trainable=False)
        logits = logits + fixed(vector)
        fixed.set_weights([prior.T])
    model = keras.Model(vector, logits)
    optimizer = keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(0.01, EPOCHS * STEPS))
    whole = (vectors, labels, balanced_weights(labels))
    curves = fit(model, optimizer, tf.data.Dataset.from_tensors(whole).repeat(STEPS), validation, EPOCHS)
    return calibrated(model, *validation), curves
