"""Building the encoder's graphs on the user's machine, once."""

import hashlib
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from models.encoder.weights import Weights
from models.files import write_atomically

Tower: TypeAlias = Literal["image", "text"]
Precision: TypeAlias = Literal["int8", "float32", "float16"]


def graph_file(weights: Weights, tower: Tower, precision: Precision) -> Path:
    """The graph's file, built first if need be. Its name changes with the code and the calibration that make it."""
    code = _fingerprint(*sorted(Path(__file__).parent.glob("*.py")))
    calibration = f"-{_fingerprint(weights.calibration)}" if precision == "int8" else ""
    path = weights.folder / "graphs" / f"{code}-{tower}-{precision}{calibration}.onnx"
    if not path.exists():
        discard_graphs(weights, unless_made_by=code)
        write_atomically(path, _build(weights, tower, precision))
    return path


def discard_graphs(weights: Weights, unless_made_by: str | None = None) -> None:
    for path in weights.folder.glob("graphs/*.onnx"):
        if path.name.partition("-")[0] != unless_made_by:
            path.unlink(missing_ok=True)


def _fingerprint(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:10]


def _build(weights: Weights, tower: Tower, precision: Precision) -> bytes:
    # Imported here, since a worker that finds its graph ready should not pay for onnx.
    from models.encoder.arithmetic import Arithmetic
    from models.encoder.builder import Builder
    from models.encoder.int8 import Int8Arithmetic
    from models.encoder.merging import MergingArithmetic
    from models.encoder.towers import image_tower, text_tower

    graph = Builder(np.float16 if precision == "float16" else np.float32)
    arithmetic = Arithmetic(graph)
    if precision == "int8":
        with np.load(weights.calibration) as calibration:
            arithmetic = (MergingArithmetic if tower == "image" else Int8Arithmetic)(graph, dict(calibration))
    (image_tower if tower == "image" else text_tower)(weights, arithmetic)
    return graph.serialize()
