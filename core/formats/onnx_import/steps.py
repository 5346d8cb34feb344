"""One operator of a graph, and running it on numbers with ONNX's reference evaluator."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, helper
from onnx.reference import ReferenceEvaluator

from ...errors import BadInput, quoted
from ..onnx_windows import WINDOW_OPERATORS

FLOAT_TYPES = (TensorProto.FLOAT, TensorProto.DOUBLE, TensorProto.FLOAT16, TensorProto.BFLOAT16)
PASS_THROUGH = ("Identity", "Dropout", "ZipMap")

_ML = "ai.onnx.ml"
# The reference evaluator lacks old opsets of some operators, and runs an old BatchNormalization as if
# in training. These mean the same in the later opset given, with only the attributes given.
_LATER = {
    "BatchNormalization": (15, ("epsilon",)),
    "Gemm": (13, ("alpha", "beta", "transA", "transB")),
    "Softmax": (13, ("axis",)),
    "Reshape": (14, ("allowzero",)),
}
_OBSOLETE = ("consumed_inputs", "broadcast")


def as_float64(array: Any) -> Any:
    """Convert floats of any width to float64, so that rounding is never mistaken for a difference."""
    array = np.asarray(array)
    return array.astype(float) if "float" in array.dtype.name else array


@dataclass(eq=False)
class OnnxStep:
    node: NodeProto
    number: int
    opset: int
    written_as: str = ""
    """The operator that the file has here, when this step stands for several of the file's."""

    @property
    def op(self) -> str:
        """The operator, with its domain unless that is one of ONNX's own."""
        standard = self.node.domain in ("", "ai.onnx", _ML)
        return str(self.node.op_type) if standard else f"{self.node.domain}.{self.node.op_type}"

    @cached_property
    def attributes(self) -> dict[str, Any]:
        return {entry.name: helper.get_attribute_value(entry) for entry in self.node.attribute}

    def refusal(self, reason: str = "which a network of plain neurons cannot represent") -> BadInput:
        place = quoted(str(self.node.name)) if self.node.name else f"{self.number:,}"
        return BadInput(f"Node {place} uses the operator {self.written_as or self.op[:80]}, {reason}.")

    def operands(self, values: dict[str, Any]) -> list[Any]:
        """Look the operands up in `values`, as a current opset would give them. One left out is None."""
        operands: list[Any] = [values[name] if name else None for name in self.node.input]
        if self.op == "Reshape" and "shape" in self.attributes:
            return [operands[0], np.array(self.attributes["shape"])]
        if self.attributes.get("broadcast") and "axis" in self.attributes:
            first, second = operands
            spare = len(first.shape) - self.attributes["axis"] - len(second.shape)
            return [first, second.reshape(second.shape + (1,) * min(spare, len(first.shape)))]
        return operands

    def run(self, operands: list[Any]) -> list[Any]:
        """Compute the results for operands that are all numbers."""
        if self.op in PASS_THROUGH:
            return operands[:1]
        if self.op in ("GlobalMaxPool", "GlobalAveragePool"):
            pool = np.max if self.op == "GlobalMaxPool" else np.mean
            return [pool(operands[0], axis=tuple(range(2, operands[0].ndim)), keepdims=True)]
        if self.op == "CastLike":
            return [operands[0].astype(operands[1].dtype)]
        if self.op == "Cast" and self.attributes["to"] in FLOAT_TYPES:
            return [operands[0].astype(float)]
        if self.op == "Softmax" and self.opset < 13:
            shape = operands[0].shape
            flat = operands[0].reshape(math.prod(shape[: self.attributes.get("axis", 1)]), -1)
            return [self._evaluate([flat])[0].reshape(shape)]
        return self._evaluate(operands)

    def _evaluate(self, operands: list[Any]) -> list[Any]:
        feeds = {f"in{place}": operand for place, operand in enumerate(operands) if operand is not None}
        return [as_float64(result) for result in self._evaluator.run(None, feeds)]

    @cached_property
    def _evaluator(self) -> Any:
        given = ["data", "shape"] if self.op == "Reshape" else self.node.input
        inputs = [f"in{place}" if name else "" for place, name in enumerate(given)]
        count = 1 if self.op in _LATER else len(self.node.output)
        outputs = [f"out{place}" for place in range(count)]
        domain = _ML if self.node.domain == _ML else ""
        node = helper.make_node(self.op, inputs, outputs, domain=domain)
        opset, kept = _LATER.get(self.op, (max(self.opset, 7), self.attributes.keys() - _OBSOLETE))
        if (self.op == "Softmax" and self.opset < 13) or "broadcast" in self.attributes:
            kept = set(kept) - {"axis"}
        node.attribute.extend(entry for entry in self.node.attribute if entry.name in kept)
        first, last = ([ValueInfoProto(name=name) for name in names if name] for names in (inputs, outputs))
        graph = helper.make_graph([node], "step", first, last)
        return ReferenceEvaluator(graph, opsets={"": opset, _ML: 1}, new_ops=WINDOW_OPERATORS)
