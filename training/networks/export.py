"""From Keras to the ONNX file that the bot runs."""

from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
import tf2onnx

from models.arrays import Floats
from models.files import write_atomically
from models.runtime.library import onnx_runtime
from training.errors import TrainingError

OPSET = 17
TOLERANCE = 2e-3  # of the largest output; GPUs round their products more coarsely than CPUs


def export(model: keras.Model, path: Path, samples: Floats) -> None:
    """Write the model, unless ONNX Runtime and Keras disagree about `samples`."""
    signature = [tf.TensorSpec((None, *samples.shape[1:]), tf.float32, name="input")]
    function = tf.function(lambda inputs: model(inputs, training=False))
    graph = tf2onnx.convert.from_function(function, signature, opset=OPSET)[0].SerializeToString()
    require_agreement(model, graph, samples[:64])
    write_atomically(path, graph)


def require_agreement(model: keras.Model, graph: bytes, samples: Floats) -> None:
    expected = keras.ops.convert_to_numpy(model(samples, training=False))
    session = onnx_runtime().InferenceSession(graph, providers=["CPUExecutionProvider"])
    (found,) = session.run(None, {"input": samples})
    require_close(found, expected)


def require_close(found: Floats, expected: Floats) -> None:
    difference = np.abs(found - expected).max()
    if not difference <= TOLERANCE * max(1, np.abs(expected).max()):  # written so that NaN fails too
        raise TrainingError(f"The export was refused: its outputs differ from the Keras model's by {difference:.3g}.")
