"""The image tower and the text tower, written as graphs."""

import numpy as np

from models.encoder.arithmetic import Arithmetic, dense, norm
from models.encoder.builder import Builder
from models.encoder.layers import Affine, Layer
from models.encoder.weights import HEAD_WIDTH, Weights


def image_tower(weights: Weights, arithmetic: Arithmetic) -> str:
    """From "patches" of raw pixels to "vectors" and their "grid". Returns the pooling head's attention."""
    graph = arithmetic.graph
    positions = weights["vision_model.embeddings.position_embedding.weight"]
    convolution = Affine.read(weights, "vision_model.embeddings.patch_embedding")
    kernel = convolution.weight.transpose(0, 2, 3, 1).reshape(len(convolution.bias), -1)
    patches = graph.cast(graph.input("patches", np.uint8, ["pictures", len(positions), kernel.shape[1]]), graph.floats)
    x = dense(graph, graph("Sub", graph("Div", patches, 127.5), 1.0), Affine(kernel, convolution.bias + positions))
    x, sizes = _layers(weights, "vision_model", arithmetic, x)
    grid = norm(graph, x, Affine.read(weights, "vision_model.post_layernorm"))
    vectors, attention = _pooling_head(graph, weights, grid, sizes)
    graph.output("vectors", arithmetic.correct(vectors))
    graph.output("grid", grid)
    return attention


def text_tower(weights: Weights, arithmetic: Arithmetic) -> None:
    """From "tokens", already looked up in the table that is too big to load, to "vectors"."""
    graph = arithmetic.graph
    positions = weights["text_model.embeddings.position_embedding.weight"]
    tokens = graph.cast(graph.input("tokens", np.float32, ["texts", *positions.shape]), graph.floats)
    x, _ = _layers(weights, "text_model", arithmetic, graph("Add", tokens, positions))
    last = norm(graph, graph("Gather", x, np.array(-1), axis=1), Affine.read(weights, "text_model.final_layer_norm"))
    graph.output("vectors", dense(graph, last, Affine.read(weights, "text_model.head")))


def _layers(weights: Weights, tower: str, arithmetic: Arithmetic, x: str) -> tuple[str, str | None]:
    graph, sizes = arithmetic.graph, None
    for index in range(weights.depth):
        layer = arithmetic.prepare(Layer.read(weights, tower, index))
        qkv = arithmetic.project(norm(graph, x, layer.attention_norm), layer.qkv, f"{layer.name}.qkv")
        attended = arithmetic.attend(qkv, len(layer.out.bias) // HEAD_WIDTH, sizes)
        x = graph("Add", x, arithmetic.project(attended, layer.out, f"{layer.name}.out"))
        x, sizes = arithmetic.merge(x, sizes, index)
        expanded = arithmetic.project(norm(graph, x, layer.mlp_norm), layer.expand, f"{layer.name}.expand")
        activated = graph("FastGelu", expanded)
        x = graph("Add", x, arithmetic.project_activated(activated, layer.contract, f"{layer.name}.contract"))
    return x, sizes


def _pooling_head(graph: Builder, weights: Weights, grid: str, sizes: str | None) -> tuple[str, str]:
    """The head's one query is a constant, so it folds into the keys, and the values are projected after averaging."""
    head = "vision_model.head"
    probe = weights[f"{head}.probe"].ravel()
    query, keys, values = weights[f"{head}.attention.in_proj_weight"].reshape(3, -1, HEAD_WIDTH, len(probe))
    query_bias, _, value_bias = weights[f"{head}.attention.in_proj_bias"].reshape(3, -1, HEAD_WIDTH)
    folded = np.einsum("hd,hdc->ch", query @ probe + query_bias, keys) / np.sqrt(HEAD_WIDTH)

    logits = graph("Transpose", graph("MatMul", grid, folded), perm=[0, 2, 1])
    attention = graph("Softmax", graph("Add", logits, graph("Log", sizes)) if sizes else logits)
    by_head = graph("MatMul", graph("Unsqueeze", graph("MatMul", attention, grid), [2]), values.transpose(0, 2, 1))
    joined = graph("Add", graph("Reshape", by_head, [0, -1]), value_bias.ravel())
    x = dense(graph, joined, Affine.read(weights, f"{head}.attention.out_proj"))
    normed = norm(graph, x, Affine.read(weights, f"{head}.layernorm"))
    hidden = graph("FastGelu", dense(graph, normed, Affine.read(weights, f"{head}.mlp.fc1")))
    return graph("Add", x, dense(graph, hidden, Affine.read(weights, f"{head}.mlp.fc2"))), attention
