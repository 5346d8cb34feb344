"""The PyTorch export, run and trained. Needs the `peers` group."""

import numpy as np
import pytest
import torch
from networks import SMOOTH, build, random_network

from neurodraft.core import Node, Project, evaluate
from neurodraft.core.formats.matrix_layers import MatrixForm
from neurodraft.core.formats.torch_code import torch_code
from neurodraft.core.formulas.activations import ACTIVATIONS
from neurodraft.core.network import Scaling, edits
from neurodraft.core.network.activation_edits import define_activation

ROWS = np.random.default_rng(0).normal(size=(20, 3))


def exported(network):
    exec(torch_code(Project(network)), scope := {})
    return scope


@pytest.mark.parametrize("seed", range(30))
def test_it_computes_the_same(seed):
    network = random_network(seed, maxima=False, outputs=3, output="softmax" if seed % 3 == 0 else None)
    ends = ("input", "output") if seed % 2 else ()
    network = network.with_nodes(n.but(scaling=Scaling(1, 2)) if n.kind in ends else n for n in network.nodes)
    code, expected = exported(network), evaluate(network, ROWS)
    assert code["predict"](ROWS) == pytest.approx(expected, abs=1e-12)
    single = code["Network"]()(torch.tensor(ROWS).float())
    assert single.dtype == torch.float32
    assert single.detach().numpy() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", [name for name in ACTIVATIONS if name != "softmax"])
def test_every_activation_is_exported(name):
    network, rows = build(["x", Node("y", "output", name, slope=0.3)], [("x", "y", 1)]), np.c_[-6:6:25j]
    assert exported(network)["predict"](rows) == pytest.approx(evaluate(network, rows), abs=1e-14)


@pytest.mark.parametrize("seed", range(10))
def test_training_changes_only_what_is_free(seed):
    network = random_network(seed, maxima=False, activations=SMOOTH)
    module = exported(network)["Network"]()
    optimizer = torch.optim.AdamW(module.parameters(), weight_decay=0.5)
    module(torch.tensor(ROWS)).square().mean().backward()
    optimizer.step()
    for number, layer in enumerate(MatrixForm(network).layers, 1):
        trained = getattr(module, f"layer{number}")
        assert ((trained.weight.detach().numpy() != layer.weights) == layer.free).all()
        if layer.biases is not None:
            assert ((trained.bias.detach().numpy() != layer.biases) == layer.free_biases).all()


def test_ties_fall_as_on_paper():
    gate = build(["p", "q", Node("y", "output", "step", bias=-0.8)], [("p", "y", 0.7), ("q", "y", 0.1)])
    for dtype in (torch.float32, torch.float64):
        module = exported(gate)["Network"]().to(dtype)
        assert module(torch.tensor([[1, 1], [1, 0]], dtype=dtype)).tolist() == [[1], [0]]


@pytest.mark.parametrize(
    "formula",
    [
        "s * tanh(ln(1 + exp(s)))",
        "-1 <= s + 0.5 <= 1 or floor(s) = 3",
        "if(s > 0, sqrt(s), 0.2s) + max(s, 1) - 2^s",
        "atan2(s, 2) * tan(sigmoid(s)) + Φ(s) + sign(s) + (e^s - 1)",
        "if(s > 0, s, 0.3s) + abs(s)^1.5",
        "3",
    ],
)
def test_an_own_activation_is_exported(formula):
    network = define_activation(build(["x", Node("y", "output")], [("x", "y", 1)]), "my own", formula)
    network, rows = edits.change_nodes(network, [1], activation="my own"), np.c_[-6:6:25j]
    code, expected = exported(network), evaluate(network, rows)
    assert code["predict"](rows) == pytest.approx(expected, abs=1e-12)
    assert code["Network"]().float()(torch.tensor(rows).float()).detach().numpy() == pytest.approx(
        expected, abs=1e-4
    )


def test_features_fills_and_sizes_that_overflow():
    texts = "atan2(q, p)", "if(p > 0, ln(p), floor(q))", "-1 <= p <= q", "2"
    nodes = [Node(f"f{i}", "feature", formula=text, scaling=Scaling(1, 2)) for i, text in enumerate(texts)]
    nodes += [Node("p", "input", scaling=Scaling(3, 4), fill=0.7), "q", Node("y", "output")]
    network = build(nodes, [(f"f{i}", "y", i + 1) for i in range(4)])
    rows = np.vstack([ROWS[:, :2], [np.nan, 1]])
    assert exported(network)["predict"](rows) == pytest.approx(evaluate(network, rows), abs=1e-12)
    huge = build(["p", "q", Node("y", "output", "step")], [("p", "y", 1e308), ("q", "y", -1.5e308)])
    assert exported(huge)["predict"]([[1, 1], [1, 0]]).tolist() == [[0], [1]]
