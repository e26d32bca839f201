"""The same model on stock runtimes. They are no dependencies of the bot; docs/performance.md says how to add them."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from models.arrays import Floats, Pixels
from models.encoder.weights import weights_folder
from models.runtime.library import onnx_runtime

Encoder = Callable[[Pixels], Floats]
REFERENCE = "PyTorch with transformers"


def stock_encoders(calibration: Sequence[Pixels], scratch: Path) -> dict[str, Encoder]:
    # Without its telemetry package, OpenVINO falls back on one that sends nothing.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    os.environ.update(NNCF_CI="1", HF_HUB_OFFLINE="1")
    import nncf
    import openvino
    import torch
    from transformers import SiglipVisionConfig, SiglipVisionModel

    torch.set_grad_enabled(False)
    model = SiglipVisionModel.from_pretrained(weights_folder(), config=SiglipVisionConfig())
    exported = scratch / "exported.onnx"
    example = (torch.from_numpy(_normalised(calibration[0])),)
    torch.onnx.export(model, example, exported, input_names=["x"], output_names=["grid", "vector"], dynamo=False)
    session = onnx_runtime().InferenceSession(exported, providers=["CPUExecutionProvider"])
    graph = openvino.convert_model(exported)
    default = openvino.compile_model(graph, "CPU")
    samples = nncf.Dataset([*map(_normalised, calibration)])
    quantised = nncf.quantize(graph, samples, subset_size=len(calibration), model_type=nncf.ModelType.TRANSFORMER)
    int8 = openvino.compile_model(quantised, "CPU")
    return {
        REFERENCE: lambda pixels: model(torch.from_numpy(_normalised(pixels))).pooler_output[0].numpy(),
        "ONNX Runtime float32, stock export": lambda pixels: session.run(["vector"], {"x": _normalised(pixels)})[0][0],
        "OpenVINO at its defaults": lambda pixels: default(_normalised(pixels))["vector"][0],
        "OpenVINO int8 (NNCF)": lambda pixels: int8(_normalised(pixels))["vector"][0],
    }


def _normalised(pixels: Pixels) -> Floats:
    return np.ascontiguousarray(pixels.transpose(2, 0, 1)[None] / 127.5 - 1, np.float32)
