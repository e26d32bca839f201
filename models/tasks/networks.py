"""Asking one of the small shipped networks."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models.arrays import Floats, softmax
from models.engine import Engine
from models.label import Label
from models.shipped import shipped
from models.vision import Vision

NETWORK = "model.onnx"


async def network_shares(vision: Vision, name: str, folder: Path | None, inputs: Floats) -> Floats:
    """Each input's share for each class, from the shipped network or from the one in `folder`."""
    return softmax(await vision.workers.run(_logits, name, folder, inputs))


def _logits(engine: Engine, name: str, folder: Path | None, inputs: Floats) -> Floats:
    return engine.network((folder or shipped(name)) / NETWORK, inputs)


def best_five(names: Sequence[str], shares: Floats) -> list[Label]:
    return [Label(names[place], float(shares[place])) for place in np.argsort(-shares)[:5]]
