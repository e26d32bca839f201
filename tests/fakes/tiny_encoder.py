"""Random weights with the encoder's layout, small enough for software Vulkan."""

import itertools

import numpy as np
from safetensors.numpy import save_file

from models.encoder.weights import TENSORS, Weights


def write_tiny_weights(folder, width=128, depth=2):
    random = np.random.default_rng(0)
    tensors, calibration = {}, {"drift": np.zeros(width, np.float32)}

    def draw(name, *shape, scale=0.1):
        tensors[name] = (random.standard_normal(shape) * scale).astype(np.float32)

    def linear(name, inputs, outputs):
        draw(f"{name}.weight", outputs, inputs, scale=inputs**-0.5)
        draw(f"{name}.bias", outputs)

    def norm(name):
        draw(f"{name}.weight", width)
        tensors[f"{name}.weight"] += 1
        draw(f"{name}.bias", width)

    def mlp(name):
        linear(f"{name}.fc1", width, 4 * width)
        linear(f"{name}.fc2", 4 * width, width)

    draw("vision_model.embeddings.patch_embedding.weight", width, 3, 16, 16, scale=0.04)
    draw("vision_model.embeddings.patch_embedding.bias", width)
    draw("vision_model.embeddings.position_embedding.weight", 196, width)
    for tower, index in itertools.product(("vision_model", "text_model"), range(depth)):
        layer = f"{tower}.encoder.layers.{index}"
        norm(f"{layer}.layer_norm1")
        norm(f"{layer}.layer_norm2")
        mlp(f"{layer}.mlp")
        for site, size in {"qkv": width, "out": width, "expand": width, "contract": 4 * width}.items():
            calibration[f"{layer}.{site}.mean"] = np.zeros(size, np.float32)
            calibration[f"{layer}.{site}.deviation"] = np.ones(size, np.float32)
        for part in ("q", "k", "v", "out"):
            linear(f"{layer}.self_attn.{part}_proj", width, width)
    norm("vision_model.post_layernorm")
    draw("vision_model.head.probe", 1, 1, width)
    draw("vision_model.head.attention.in_proj_weight", 3 * width, width)
    draw("vision_model.head.attention.in_proj_bias", 3 * width)
    linear("vision_model.head.attention.out_proj", width, width)
    norm("vision_model.head.layernorm")
    mlp("vision_model.head.mlp")
    draw("text_model.embeddings.position_embedding.weight", 64, width)
    norm("text_model.final_layer_norm")
    linear("text_model.head", width, width)
    folder.mkdir(parents=True, exist_ok=True)
    save_file(tensors, folder / TENSORS.name)
    np.savez(folder / "calibration.npz", **calibration)
    return Weights(folder, folder / "calibration.npz")
