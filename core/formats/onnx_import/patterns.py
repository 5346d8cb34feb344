"""Joining patterns that no curve shows: exp(s) / Σ exp(s), x / Σ x, and a fill for NaN."""

import math
from typing import Any

from onnx import helper

from .graph import Graph, leading_to
from .steps import OnnxStep


def with_patterns_joined(graph: Graph) -> list[OnnxStep]:
    """Return the graph's steps, with each pattern as one. The check runs the originals."""
    makers = {name: step for step in graph.steps for name in step.node.output}

    def operands(name: str, op: str) -> list[str]:
        return list(makers[name].node.input) if name in makers and makers[name].op == op else []

    def is_zero_test(names: list[str]) -> bool:
        for op in ("Cast", "Not", "Cast", "ReduceSum"):
            names = names and operands(names[0], op)
        return bool(names)

    def instead(step: OnnxStep, op: str, *inputs: str, **attributes: Any) -> OnnxStep:
        node = helper.make_node(op, inputs, step.node.output, step.node.name, **attributes)
        # In opset 11, a softmax's axis 0 means the whole tensor, which is one row here.
        return OnnxStep(node, step.number, 11, step.op)

    def joined(step: OnnxStep) -> OnnxStep:
        if step.op == "Where" and operands(step.node.input[0], "IsNaN") == step.node.input[2:]:
            return instead(step, "Imputer", *step.node.input[:0:-1], replaced_value_float=math.nan)
        if step.op != "Div":
            return step
        parts, total = step.node.input
        if is_zero_test(operands(parts, "Add")[1:]) and operands(total, "Add"):
            # skl2onnx adds something to both sides in case the total is 0, which that of sigmoids never is.
            parts, total = operands(parts, "Add")[0], operands(total, "Add")[0]
        summed = operands(total, "ReduceSum")[:1]
        if summed and operands(summed[0], "Abs") == [parts]:
            return instead(step, "Normalizer", parts, norm="L1")
        if summed != [parts]:
            return step
        if not operands(parts, "Exp"):
            return instead(step, "Normalizer", parts, norm="L1")
        sums = operands(parts, "Exp")[0]
        if (shifted := operands(sums, "Sub")) and operands(shifted[1], "ReduceMax")[:1] == shifted[:1]:
            sums = shifted[0]
        return instead(step, "Softmax", sums, axis=0)

    return leading_to(graph.outputs, list(map(joined, graph.steps)))
