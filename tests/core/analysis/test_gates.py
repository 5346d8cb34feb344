import pytest
from networks import build, xor

from neurodraft.core import Node
from neurodraft.core.analysis.gates import gates, overall_gates


@pytest.mark.parametrize(
    "weights, bias, name, formula",
    [
        ((0.7, 0.1), -0.8, "AND", "a AND b"),
        ((1, 0.1, 1), -0.5, "OR", "a OR c"),
        ((-1, -1), 1.5, "NAND", "a NAND b"),
        ((-1, -1, -1), 0, "NOR", "NOR of a, b, c"),
        ((-1,), 0, "NOT", "NOT a"),
        ((-1, 1), -1, "AND NOT", "b AND NOT a"),
        ((1, -1), 0, "OR NOT", "a OR NOT b"),
        ((1, 1, 1), -2, "Majority", "Majority of a, b, c"),
        ((1, 1, 1, 1), -2, "At least 2", "At least 2 of a, b, c, d"),
        ((1, 1), 0, "Always on", "1"),
    ],
)
def test_names(weights, bias, name, formula):
    inputs = "abcd"[: len(weights)]
    edges = [(x, "y", weight) for x, weight in zip(inputs, weights, strict=True)] + [("one", "y", bias)]
    network = build([*inputs, Node("one", "bias"), Node("y", "output", "step")], edges)
    assert gates(network) == overall_gates(network) == {network.index("y"): (name, formula)}


def test_xor_is_made_of_gates():
    assert [gate.name for gate in gates(xor()).values()] == ["OR", "AND", "AND NOT"]
    assert overall_gates(xor())[4] == ("XOR", "x1 XOR x2")
    assert gates(xor(), signed=True)[2].name == "AND"


def test_a_neuron_that_reads_a_smooth_one_is_no_gate():
    nodes = ["a", Node("h", "hidden", "tanh"), Node("y", "output", "step")]
    assert gates(build(nodes, [("a", "h", 1), ("h", "y", 1)])) == {}
