"""The weights of one transformer layer, which both towers are made of."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from models.arrays import Floats
from models.encoder.weights import Weights


@dataclass(frozen=True)
class Affine:
    """A dense layer, whose weight is outputs x inputs, or the gain and offset of a layer norm."""

    weight: Floats
    bias: Floats

    @classmethod
    def read(cls, weights: Weights, *names: str) -> Self:
        """Several names give one dense layer that computes them side by side."""
        weight, bias = (np.concatenate([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))
        return cls(weight, bias)


@dataclass(frozen=True)
class Layer:
    name: str
    attention_norm: Affine
    qkv: Affine
    out: Affine
    mlp_norm: Affine
    expand: Affine
    contract: Affine

    @classmethod
    def read(cls, weights: Weights, tower: str, index: int) -> Self:
        name = f"{tower}.encoder.layers.{index}"
        return cls(
            name,
            attention_norm=Affine.read(weights, f"{name}.layer_norm1"),
            qkv=Affine.read(weights, *(f"{name}.self_attn.{part}_proj" for part in "qkv")),
            out=Affine.read(weights, f"{name}.self_attn.out_proj"),
            mlp_norm=Affine.read(weights, f"{name}.layer_norm2"),
            expand=Affine.read(weights, f"{name}.mlp.fc1"),
            contract=Affine.read(weights, f"{name}.mlp.fc2"),
        )
