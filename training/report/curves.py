"""Learning curves, kept beside the model so that any later report can draw them."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

Curves: TypeAlias = Mapping[str, Sequence[float]]  # as in Keras's history: loss, accuracy, val_loss, val_accuracy

CURVES = "curves.json"


def save_curves(curves: Curves, folder: Path) -> None:
    rounded = {name: [round(float(value), 4) for value in values] for name, values in curves.items()}
    (folder / CURVES).write_text(f"{json.dumps(rounded)}\n", encoding="utf-8", newline="\n")


def load_curves(folder: Path) -> Curves:
    path = folder / CURVES
    return json.loads(path.read_bytes()) if path.exists() else {}
