"""How a tower's dense layers are computed. This is the plain way, in floating point."""

from models.encoder.builder import Builder
from models.encoder.layers import Affine, Layer
from models.encoder.weights import HEAD_WIDTH

EPSILON = 1e-6


def dense(graph: Builder, x: str, layer: Affine) -> str:
    return graph("Add", graph("MatMul", x, layer.weight.T), layer.bias)


def norm(graph: Builder, x: str, layer: Affine) -> str:
    return graph("LayerNormalization", x, layer.weight, layer.bias, epsilon=EPSILON)


class Arithmetic:
    """`site` names a place in the tower, such as a layer's "qkv", for the subclasses that calibrate each."""

    def __init__(self, graph: Builder) -> None:
        self.graph = graph

    def prepare(self, layer: Layer) -> Layer:
        """Weights that compute the same as `layer`, in the form that suits this arithmetic."""
        return layer

    def project(self, x: str, layer: Affine, site: str) -> str:
        return dense(self.graph, x, layer)

    def attend(self, qkv: str, heads: int, sizes: str | None) -> str:
        """Spelled out, since the WebGPU provider's fused attention gives wrong numbers on some drivers."""
        graph = self.graph
        by_head = graph("Transpose", graph("Reshape", qkv, [0, 0, 3 * heads, HEAD_WIDTH]), perm=[0, 2, 1, 3])
        query, key, value = graph.several(3, "Split", by_head, axis=1, num_outputs=3)
        logits = graph("MatMul", graph("Mul", query, HEAD_WIDTH**-0.5), graph("Transpose", key, perm=[0, 1, 3, 2]))
        attended = graph("MatMul", graph("Softmax", logits), value)
        return graph("Reshape", graph("Transpose", attended, perm=[0, 2, 1, 3]), [0, 0, -1])

    def project_activated(self, x: str, layer: Affine, site: str) -> str:
        """As `project`, for an input that comes from GELU."""
        return self.project(x, layer, site)

    def merge(self, x: str, sizes: str | None, layer: int) -> tuple[str, str | None]:
        """The tokens that go on, and how many of the first tokens each stands for (None: one each)."""
        return x, sizes

    def correct(self, vectors: str) -> str:
        """The pictures' vectors, less any error that this arithmetic is known to make."""
        return vectors
