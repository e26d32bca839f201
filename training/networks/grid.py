"""A small network that maps where something is, on the encoder's patches."""

from collections.abc import Sequence

import keras
import numpy as np
from PIL import Image

from models.arrays import Floats, Pixels
from models.encoder.weights import GRID_SIDE
from models.engine import Engine
from models.vision import Vision
from training.networks.fitting import batches, fit
from training.progress import progress
from training.report.curves import Curves

_BATCH = 16


async def grids_of(vision: Vision, pictures: Sequence[Pixels]) -> Floats:
    return np.stack([await vision.workers.run(_grid, pixels) for pixels in progress(pictures, "Encoding")])


def _grid(engine: Engine, pixels: Pixels) -> Floats:
    return engine.encode_patches(pixels)[1]


def cell_shares(mask: Floats, side: int) -> Floats:
    """How much of each cell of a `side` x `side` map the mask covers."""
    return np.asarray(Image.fromarray(mask).resize((side, side), Image.Resampling.BOX))[..., None]


def fit_map(grids: Floats, targets: Floats, epochs: int) -> tuple[keras.Model, Curves]:
    """`targets` are pictures x side x side x 1, from 0 to 1, where the side is a multiple of the grid's."""
    side = targets.shape[1]
    finer = side // GRID_SIDE
    first = keras.layers.Conv2D(64, 1, activation="relu")
    model = keras.Sequential(
        [
            keras.Input(grids.shape[1:]),
            keras.layers.Dropout(0.2),
            first,
            keras.layers.Conv2D(64, 3, padding="same", activation="relu"),
            keras.layers.Conv2D(finer**2, 3, padding="same"),
            # Each patch gives the logits of its own finer cells.
            keras.layers.Reshape((GRID_SIDE, GRID_SIDE, finer, finer)),
            keras.layers.Permute((1, 3, 2, 4)),
            keras.layers.Reshape((side, side, 1)),
        ]
    )
    rate = keras.optimizers.schedules.CosineDecay(2e-3, epochs * -(-len(grids) // _BATCH))
    optimizer = keras.optimizers.AdamW(rate, weight_decay=0.05)
    mean, deviation = grids.mean(axis=(0, 1, 2)), grids[::8].std(axis=(0, 1, 2))
    standardised = batches((grids, targets), _BATCH).map(lambda grid, target: ((grid - mean) / deviation, target))
    curves = fit(model, optimizer, standardised, None, epochs)
    # Folded into the first layer, as Keras's own normalising layer does not survive the export.
    kernel, bias = first.get_weights()
    first.set_weights([kernel / deviation[:, None], bias - (mean / deviation) @ kernel[0, 0]])
    return model, curves
