"""The pinned files of SigLIP 2, and the tensors in them."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import platformdirs
from safetensors import safe_open

from models.arrays import Floats
from models.shipped import shipped

MODEL = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"

# The model's own way from a cosine to the log-odds that a text describes a picture.
LOGIT_SCALE = math.exp(4.7244534)
LOGIT_BIAS = -16.771725

CALIBRATION_FILE = "calibration.npz"
HEAD_WIDTH = 64
PICTURE_SIDE = 224
PATCH_SIDE = 16
GRID_SIDE = PICTURE_SIDE // PATCH_SIDE


@dataclass(frozen=True)
class PinnedFile:
    url: str
    name: str
    sha256: str
    size: int


def _pinned(name: str, sha256: str, size: int) -> PinnedFile:
    return PinnedFile(f"https://huggingface.co/{MODEL}/resolve/{REVISION}/{name}", name, sha256, size)


TOKENIZER = _pinned("tokenizer.model", "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2", 4_241_003)
TENSORS = _pinned(
    "model.safetensors", "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b", 1_500_800_904
)
FILES = (TOKENIZER, TENSORS)


def weights_folder() -> Path:
    """Where the model is kept, for all home folders alike."""
    cache = os.environ.get("CLIPARTBOT_CACHE") or platformdirs.user_cache_path("clipartbot", appauthor=False)
    return Path(cache) / f"{MODEL.partition('/')[2]}-{REVISION[:8]}"


@dataclass(frozen=True)
class Weights:
    """The file is mapped for each read and let go again, so that its 1.5 GB never stay in memory."""

    folder: Path
    calibration: Path = field(default_factory=lambda: shipped("encoder") / CALIBRATION_FILE)

    def __getitem__(self, name: str) -> Floats:
        with safe_open(self.folder / TENSORS.name, "np") as file:
            tensor: Floats = file.get_tensor(name)
        return tensor

    def rows(self, name: str, indexes: Sequence[int]) -> Floats:
        with safe_open(self.folder / TENSORS.name, "np") as file:
            table = file.get_slice(name)
            return np.concatenate([table[index : index + 1] for index in indexes])

    @cached_property
    def depth(self) -> int:
        """The number of layers in each tower."""
        with safe_open(self.folder / TENSORS.name, "np") as file:
            names = file.keys()
        return sum(name.startswith("vision_model") and name.endswith("layer_norm1.bias") for name in names)
