"""Merging a picture's tokens as they pass the layers, so that the later ones have less to do.

Merging whichever tokens are most alike (ToMe) moves the vector a long way, as the pooling head reads mostly a few
of them. So a linear probe foretells how much attention each token will get there, and a token goes only if it is both
unimportant and like a more important one. A plain picture loses more tokens than a busy one.
"""

from collections.abc import Mapping

import numpy as np

from models.arrays import Floats
from models.encoder.arithmetic import norm
from models.encoder.builder import Builder
from models.encoder.int8 import Int8Arithmetic
from models.encoder.layers import Affine

# By layer, the most that a merge may cost: the token's importance (1 on average) times its distance to its new home.
COST_LIMITS = {4: 0.045, 6: 0.042, 7: 0.056, 8: 0.084, 9: 0.094, 10: 0.104}


def standardised(graph: Builder, x: str, width: int) -> str:
    """Tokens at unit length around their own mean: what the probe reads, and what is compared."""
    return norm(graph, x, Affine(np.full(width, width**-0.5, np.float32), np.zeros(width, np.float32)))


class MergingArithmetic(Int8Arithmetic):
    """The graph's input "keep_all" turns merging off, so that one copy of the weights also gives every patch."""

    def __init__(self, graph: Builder, calibration: Mapping[str, Floats]) -> None:
        super().__init__(graph, calibration)
        self._keep_all = graph.input("keep_all", np.bool_, [])

    def merge(self, x: str, sizes: str | None, layer: int) -> tuple[str, str | None]:
        if layer not in COST_LIMITS:
            return x, sizes
        graph, probe = self.graph, self.calibration[f"probe.{layer}"]
        tokens = graph("Squeeze", x, [0])
        directions = standardised(graph, tokens, len(probe))
        likeness = graph("Gemm", directions, directions, transB=1)
        foretold = graph("MatMul", directions, probe)
        sizes = sizes or graph("Expand", 1.0, graph("Shape", foretold))
        shares = graph("Softmax", graph("Add", foretold, graph("Log", sizes)))
        importance = graph("Mul", shares, graph("ReduceSum", sizes))
        cost = self._cost_of_losing(importance, likeness)
        survives = graph("Or", graph("Greater", cost, COST_LIMITS[layer]), self._keep_all)

        # A survivor stays itself even when it has an exact twin.
        appeal = graph("Compress", graph("Add", likeness, graph("EyeLike", likeness)), survives, axis=0)
        joins = graph("Mul", graph("Hardmax", appeal, axis=0), sizes)
        new_sizes = graph("ReduceSum", joins, [1])
        merged = graph("MatMul", graph("Div", joins, new_sizes), tokens)
        return graph("Unsqueeze", merged, [0]), graph("Squeeze", new_sizes, [1])

    def correct(self, vectors: str) -> str:
        """A little of what merging does to a vector is the same for all pictures."""
        graph = self.graph
        drift = graph("Where", self._keep_all, 0.0, self.calibration["drift"])
        return graph("Add", graph("LpNormalization", vectors), drift)

    def _cost_of_losing(self, importance: str, likeness: str) -> str:
        graph = self.graph
        outranks = graph("Greater", importance, graph("Unsqueeze", importance, [1]))
        nearest_better = graph("ReduceMax", graph("Where", outranks, likeness, -1.0), [1], keepdims=0)
        return graph("Mul", importance, graph("Sub", 1.0, nearest_better))
