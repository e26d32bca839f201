"""Dense layers in 8-bit integers.

Plain quantisation ruins this model: a few channels, and a few tokens, are hundreds of times larger than the rest.
So each input channel is centred and evened out against its weights (folded into the layer before, at no cost),
what still sticks out is spread over its neighbours by a Hadamard rotation, and GELU's output gets a scale a token.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats
from models.encoder.arithmetic import Arithmetic
from models.encoder.builder import Builder
from models.encoder.layers import Affine, Layer

_ROTATED_CHANNELS = 16
_GELU_LOWEST = -0.17
_GELU_ZERO_POINT = 12


class Int8Arithmetic(Arithmetic):
    """For one picture or text at a time. `calibration` holds the mean and the deviation of each site's input."""

    def __init__(self, graph: Builder, calibration: Mapping[str, Floats]) -> None:
        super().__init__(graph)
        self.calibration = calibration

    def prepare(self, layer: Layer) -> Layer:
        attention_norm, qkv = self._balance(layer.attention_norm, layer.qkv, f"{layer.name}.qkv")
        # Attention only averages the values, so it passes their shift and scale on to the layer after it.
        qkv, out = self._balance(qkv, layer.out, f"{layer.name}.out")
        mlp_norm, expand = self._balance(layer.mlp_norm, layer.expand, f"{layer.name}.expand")
        return replace(layer, attention_norm=attention_norm, qkv=qkv, out=out, mlp_norm=mlp_norm, expand=expand)

    def project(self, x: str, layer: Affine, site: str) -> str:
        graph, rotation = self.graph, _hadamard(_ROTATED_CHANNELS)
        blocks = graph("MatMul", graph("Reshape", x, [-1, _ROTATED_CHANNELS]), rotation)
        rotated = graph("Reshape", blocks, [1, -1, layer.weight.shape[1]])
        steps, scales = quantise((layer.weight.reshape(-1, _ROTATED_CHANNELS) @ rotation).reshape(layer.weight.shape))
        return graph("DynamicQuantizeMatMul", rotated, steps.T, scales, "", layer.bias)

    def attend(self, qkv: str, heads: int, sizes: str | None) -> str:
        graph, bias = self.graph, ""
        if sizes is not None:  # a merged token draws as much attention as all those that it stands for
            count = graph("Shape", sizes)
            bias = graph("Expand", graph("Log", sizes), graph("Concat", [1, 1], count, count, axis=0))
        query, key, value = graph.several(3, "Split", qkv, axis=2, num_outputs=3)
        return graph("MultiHeadAttention", query, key, value, "", "", bias, num_heads=heads)

    def project_activated(self, x: str, layer: Affine, site: str) -> str:
        graph = self.graph
        steps, scales = quantise(layer.weight)
        # This input is not centred, so the weights' rounding errors would add up to a shift.
        bias = layer.bias + (layer.weight - steps * scales[:, None]) @ self.calibration[f"{site}.mean"]
        fitting = graph("Div", graph("ReduceMax", x, [2]), 255.0 - _GELU_ZERO_POINT)
        token_scales = graph("Max", fitting, -_GELU_LOWEST / _GELU_ZERO_POINT)
        zero = np.array(_GELU_ZERO_POINT, np.uint8)
        zeros = graph("Expand", zero, graph("Shape", token_scales))
        quantised = graph("QuantizeLinear", x, token_scales, zeros, axis=2, block_size=layer.weight.shape[1])
        product = graph("MatMulIntegerToFloat", quantised, steps.T, 1.0, scales, zero)
        return graph("Add", graph("Mul", product, token_scales), bias)

    def _balance(self, before: Affine, after: Affine, site: str) -> tuple[Affine, Affine]:
        """Centre and scale the last outputs of `before`, which are the inputs of `after`, and undo it in `after`."""
        mean, deviation = self.calibration[f"{site}.mean"], self.calibration[f"{site}.deviation"]
        scale = np.sqrt((deviation + 1e-3) / np.linalg.norm(after.weight, axis=0))
        untouched = (len(before.bias) - len(mean), 0)
        shift, divisor = np.pad(mean, untouched), np.pad(scale, untouched, constant_values=1)
        return (
            Affine((before.weight.T / divisor).T, (before.bias - shift) / divisor),
            Affine(after.weight * scale, after.bias + after.weight @ mean),
        )


def quantise(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Whole steps, and the size of a step for each output.

    Without VNNI, x86 adds the products of two neighbouring weights in 16 bits and saturates. No input can make that
    happen while each pair's sum is within 128, and that costs less precision than 7-bit weights would.
    """
    pairs = weight[:, 0::2] + weight[:, 1::2]
    scales = np.maximum(np.abs(weight).max(axis=1), np.abs(pairs).max(axis=1)) / 127
    return np.rint(weight / scales[:, None]).astype(np.int8), scales


def _hadamard(size: int) -> Floats:
    pair = np.array([[1, 1], [1, -1]]) / np.sqrt(2)
    return np.asarray(reduce(np.kron, [pair] * (size.bit_length() - 1)), np.float32)
