"""A small way to write an ONNX graph as Python expressions."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import onnx
from numpy.typing import DTypeLike, NDArray
from onnx import helper, numpy_helper

# A value's name in the graph, or a constant. The empty name leaves an optional input out.
Value: TypeAlias = str | NDArray[Any] | float | list[int]
Attribute: TypeAlias = int | float | str | list[int]

_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "FastGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}


class Builder:
    def __init__(self, floats: DTypeLike = np.float32) -> None:
        self.floats = np.dtype(floats)
        self._model = helper.make_model(
            helper.make_graph([], "encoder", [], []),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_RUNTIME_DOMAIN, 1)],
            ir_version=10,
        )
        self._graph = self._model.graph

    def input(self, name: str, kind: DTypeLike, shape: Sequence[int | str]) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, _onnx_type(kind), shape))
        return name

    def output(self, name: str, value: str) -> None:
        self._graph.node.append(helper.make_node("Identity", [self.cast(value, np.float32)], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))

    def __call__(self, operator: str, *inputs: Value, **attributes: Attribute) -> str:
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, count: int, operator: str, *inputs: Value, **attributes: Attribute) -> list[str]:
        """Add an operator that has `count` results."""
        name = f"{operator}{len(self._graph.node)}"
        results = [f"{name}.{index}" for index in range(count)]
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else ""
        node = helper.make_node(operator, [self._name(value) for value in inputs], results, name, domain=domain)
        node.attribute.extend(helper.make_attribute(key, value) for key, value in attributes.items())
        self._graph.node.append(node)
        return results

    def cast(self, value: str, kind: DTypeLike) -> str:
        return self("Cast", value, to=_onnx_type(kind))

    def serialize(self) -> bytes:
        content: bytes = self._model.SerializeToString()
        return content

    def _name(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        name = f"constant{len(self._graph.initializer)}"
        typed = array.astype(self.floats) if array.dtype.kind == "f" else array
        self._graph.initializer.append(numpy_helper.from_array(typed, name))
        return name


def _onnx_type(kind: DTypeLike) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(kind))
