"""The last step of a training: the network, its curves and its manifest, in one folder."""

from pathlib import Path

import keras

from models.arrays import Floats
from models.shipped import Manifest
from models.tasks.networks import NETWORK
from training.networks.export import export
from training.report.curves import Curves, save_curves


def publish(model: keras.Model, samples: Floats, curves: Curves, manifest: Manifest, folder: Path) -> None:
    export(model, folder / NETWORK, samples)
    save_curves(curves, folder)
    manifest.write(folder)
