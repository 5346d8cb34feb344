"""Collecting the nodes and constants of an ONNX graph."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from onnx import GraphProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from ...formulas.operations import TIE, TIE_FLOAT32

ML_DOMAIN = "ai.onnx.ml"
_FLOAT32_ONLY = ("Tan", "Atan", "Erf", "LeakyRelu", "Elu", "Gelu", "Softplus", "Conv", "AveragePool")
"""The operators that ONNX Runtime lacks in float64."""
_WORTH_A_CAST = 16


class GraphWriter:
    """Calling it adds a node, and returns the name of its result. Operands are names or numbers.

    Names are short and nothing is written twice, since they would be most of a small model's size.
    """

    def __init__(self, dtype: type[np.floating], reserved: Iterable[str]) -> None:
        self.dtype = dtype
        self._nodes: dict[str, NodeProto] = {}
        self._constants: dict[str, TensorProto] = {}
        self._known: dict[object, str] = {}
        self._parts: dict[tuple[str, tuple[int, ...]], str] = {}
        """For a joined result and some of its columns, the part that they came from."""
        self._reserved = set(reserved)

    @property
    def tie(self) -> float:
        return TIE if self.dtype is np.float64 else TIE_FLOAT32

    @property
    def element_type(self) -> int:
        return helper.np_dtype_to_tensor_dtype(np.dtype(self.dtype))

    def __call__(self, operator: str, *operands: Any, **attributes: Any) -> str:
        inputs = [each if isinstance(each, str) else self.constant(each) for each in operands]
        if self.dtype is np.float32 or operator not in _FLOAT32_ONLY:
            return self._add(operator, inputs, **attributes)
        inputs = [self._add("Cast", [name], to=TensorProto.FLOAT) for name in inputs]
        return self._add("Cast", [self._add(operator, inputs, **attributes)], to=TensorProto.DOUBLE)

    def _add(self, operator: str, inputs: list[str], **attributes: Any) -> str:
        node = helper.make_node(operator, inputs, [], **attributes)
        if (content := node.SerializeToString()) not in self._known:
            self._known[content] = self._free(f"t{len(self._nodes)}")
            node.output.append(self._known[content])
            self._nodes[node.output[0]] = node
        return self._known[content]

    def _free(self, name: str) -> str:
        while name in self._reserved:
            name += "_"
        return name

    def constant(self, values: Any, name: str = "") -> str:
        array = np.asarray(values)
        if array.dtype == float:
            with np.errstate(over="ignore"):  # the check finds a number that float32 cannot hold
                narrow = array.astype(np.float32)
            if self.dtype is np.float64 and array.size > _WORTH_A_CAST and (narrow == array).all():
                return self._add("Cast", [self.constant(narrow, name)], to=TensorProto.DOUBLE)
            array = narrow if self.dtype is np.float32 else array
        tensor = numpy_helper.from_array(array)
        if (content := (name, tensor.SerializeToString())) not in self._known:
            tensor.name = self._known[content] = self._free(name or f"c{len(self._constants)}")
            self._constants[tensor.name] = tensor
        return self._known[content]

    def maker(self, values: str) -> NodeProto:
        """Find the node that gives `values`. For an input or a constant, it is an empty one."""
        return self._nodes.get(values, NodeProto())

    def columns(self, values: str, places: list[int] | None) -> str:
        if places is None:
            return values
        if part := self._parts.get((values, tuple(places))):
            return part
        if len(places) > _WORTH_A_CAST and places == list(range(places[0], places[-1] + 1)):
            return self("Slice", values, [places[0]], [places[-1] + 1], [1])
        return self("Gather", values, np.array(places, np.int32), axis=1)

    def joined(self, parts: list[str], widths: Sequence[int] = ()) -> str:
        """Put `parts` side by side. With their `widths`, `columns` can take each out again at no cost."""
        if len(parts) == 1:
            return parts[0]
        whole = self("Concat", *parts, axis=1)
        for part, ends in zip(parts, pairwise(accumulate(widths, initial=0)), strict=False):
            self._parts[whole, tuple(range(*ends))] = part
        return whole

    def graph(self, inputs: list[ValueInfoProto], outputs: list[tuple[ValueInfoProto, str]]) -> GraphProto:
        """Make the graph of what the outputs need. Each comes with the name of the result that it is."""
        names: dict[str, str] = {}
        for output, result in outputs:
            while result in names or result not in self._nodes:
                result = self("Identity", result)
            names[result] = output.name
        needed, nodes = set(names), []
        for result, node in reversed(self._nodes.items()):
            if result in needed:
                needed.update(node.input)
                node.input[:] = [names.get(name, name) for name in node.input]
                node.output[0] = names.get(result, result)
                nodes.append(node)
        constants = [tensor for name, tensor in self._constants.items() if name in needed]
        return helper.make_graph(nodes[::-1], "network", inputs, [end for end, _ in outputs], constants)
