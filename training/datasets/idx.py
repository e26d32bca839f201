"""The IDX files in which MNIST and its relatives come."""

import gzip
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models.arrays import Floats, Pixels
from training.datasets.example import Example, Labelled, Splits, numbered
from training.errors import TrainingError

UNSIGNED_BYTES = b"\0\0\x08"


def holds_idx(folder: Path) -> bool:
    return any(file.is_file() for file in folder.glob("*idx3-ubyte*"))


def read_idx(folder: Path, names: Sequence[str] = (), validation: int = 5000) -> Splits:
    """The authors' own split, with the last training pictures (a tenth at most) kept for validation."""
    train = _examples(folder, "train", names)
    test = _examples(folder, "test" if any(folder.glob("*test-images*")) else "t10k", names)
    if len(train) < 10 or not test:
        raise TrainingError(f"Too few pictures: the IDX files in {folder} need 10 to train on and one to test.")
    kept = min(validation, len(train) // 10)
    return Splits(train[:-kept], train[-kept:], test)


def tiles_of(examples: Sequence[Example]) -> Floats:
    """IDX pictures as a network takes them: n x height x width x 1, from 0 to 1."""
    tiles: Floats = np.stack([np.asarray(example.source) for example in examples])[..., None] / np.float32(255)
    return tiles


def labelled_tiles(examples: Sequence[Example], classes: Sequence[str]) -> Labelled:
    return tiles_of(examples), numbered(examples, classes)


def _examples(folder: Path, part: str, names: Sequence[str]) -> list[Example]:
    pictures, labels = (
        _array(folder, f"*{part}-images?idx3-ubyte*", 3),
        _array(folder, f"*{part}-labels?idx1-ubyte*", 1),
    )
    if len(pictures) != len(labels):
        raise TrainingError(f"The IDX files in {folder} hold {len(pictures)} pictures but {len(labels)} labels.")
    return [
        Example(names[label] if names else str(label), pixels) for pixels, label in zip(pictures, labels, strict=True)
    ]


def _array(folder: Path, pattern: str, axes: int) -> Pixels:
    path = min((file for file in folder.glob(pattern) if file.is_file()), default=None)
    if path is None:
        raise TrainingError(
            f"{folder} needs four IDX files: train- and t10k-, images-idx3-ubyte and labels-idx1-ubyte."
        )
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        if content[:4] != UNSIGNED_BYTES + bytes([axes]):
            raise ValueError("its header is wrong")
        return np.frombuffer(content, np.uint8, offset=4 + 4 * axes).reshape(np.frombuffer(content, ">u4", axes, 4))
    except (ValueError, EOFError, OSError, zlib.error) as error:
        raise TrainingError(f"{path} is not an IDX file of bytes: {error}") from None
