"""Recognising a softmax that is spelt out. It mixes cells, so no curve shows it."""

from onnx import helper

from .graph import Graph, leading_to
from .steps import Step


def with_softmax(graph: Graph) -> list[Step]:
    """The graph's steps, with each exp(s) / Σ exp(s) as one. The check still runs the original steps."""
    makers = {name: step for step in graph.steps for name in step.node.output}

    def operands(name: str, op: str) -> list[str]:
        return list(makers[name].node.input) if name in makers and makers[name].op == op else []

    def joined(step: Step) -> Step:
        if step.op != "Div":
            return step
        shares, total = step.node.input
        if operands(total, "ReduceSum")[:1] != [shares] or not operands(shares, "Exp"):
            return step
        sums = operands(shares, "Exp")[0]
        if (shifted := operands(sums, "Sub")) and operands(shifted[1], "ReduceMax")[:1] == shifted[:1]:
            sums = shifted[0]
        # In opset 11, axis 0 means the whole tensor, which is one row here.
        return Step(
            helper.make_node("Softmax", [sums], step.node.output, step.node.name, axis=0), step.number, 11
        )

    return leading_to(graph.outputs, list(map(joined, graph.steps)))
