"""A yes-or-no head, trained in Keras and kept as plain numbers."""

import numpy as np

from models.arrays import softmax
from models.tasks.linear import LinearHead
from training.datasets.example import Labelled
from training.networks.export import require_close
from training.networks.head import fit_head
from training.report.curves import Curves


def fit_linear(train: Labelled, validation: Labelled, *, freedom: float, seed: int) -> tuple[LinearHead, Curves]:
    """Label 1 is yes. Refused unless the numbers agree with the Keras model."""
    model, curves = fit_head(train, validation, 2, freedom=freedom, seed=seed)
    width = train[0].shape[1]
    # The model is affine, so its answers at each axis and at zero are its weights.
    *at_axes, bias = np.diff(model.predict(np.eye(width + 1, width, dtype=np.float32), verbose=0))[:, 0]
    head = LinearHead(np.array(at_axes) - bias, float(bias))
    require_close(head.chance(validation[0]), softmax(model.predict(validation[0], verbose=0))[:, 1])
    return head, curves
