"""The PyTorch export, run and trained. Needs the `peers` group."""

import numpy as np
import pytest
import torch
from convolutions import random_stack
from learning import project_for
from networks import SMOOTH, build, random_network, with_sharing
from onnx_models import assert_replaces

from neurodraft.core import Node, Project, evaluate
from neurodraft.core.formats.convert import open_any
from neurodraft.core.formats.matrix_layers import MatrixForm
from neurodraft.core.formats.torch_code import torch_code
from neurodraft.core.formats.torch_sharing import SharedParameters
from neurodraft.core.formulas.activations import ACTIVATIONS
from neurodraft.core.network import Scaling, edits
from neurodraft.core.network.activation_edits import define_activation
from neurodraft.core.training.run import train

ROWS = np.random.default_rng(0).normal(size=(20, 3))


def exported(network):
    exec(torch_code(Project(network)), scope := {})
    return scope


@pytest.mark.parametrize("seed", range(30))
def test_it_computes_the_same(seed):
    network = random_network(seed, outputs=3, output="softmax" if seed % 3 == 0 else None)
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
    network = random_network(seed, activations=SMOOTH)
    module = exported(network)["Network"]()
    optimizer = torch.optim.AdamW(module.parameters(), weight_decay=0.5)
    module(torch.tensor(ROWS)).square().mean().backward()
    optimizer.step()
    for number, layer in enumerate(MatrixForm(network).layers, 1):
        trained = getattr(module, f"layer{number}")
        assert ((trained.weight.detach().numpy() != layer.weights) == layer.free).all()
        if layer.biases is not None:
            assert ((trained.bias.detach().numpy() != layer.biases) == layer.free_biases).all()


def after_one_step(network, rows):
    """Take the same step of SGD here and in PyTorch. Return our trained network, and PyTorch's module."""
    targets = np.random.default_rng(1).normal(size=(len(rows), len(network.outputs)))
    module = exported(network)["Network"]()
    optimizer = torch.optim.SGD([p for p in module.parameters() if p.requires_grad], lr=0.05)
    (module(torch.tensor(rows)) - torch.tensor(targets)).square().sum(dim=1).mean().backward()
    optimizer.step()
    settings = {"optimizer": "sgd", "loss": "squared", "rate": 0.05, "batch": "all", "epochs": 1}
    return train(project_for(network, rows, targets, **settings)).project.network, module


@pytest.mark.parametrize("seed", range(12))
def test_shared_weights_and_biases_take_the_same_step_as_ours(seed):
    network = with_sharing(random_network(seed, activations=SMOOTH), seed)
    assert exported(network)["predict"](ROWS) == pytest.approx(evaluate(network, ROWS), abs=1e-12)
    trained, module = after_one_step(network, ROWS)
    ours = SharedParameters(MatrixForm(trained))
    assert module.shared_labels == ours.labels
    assert module.shared.tolist() == pytest.approx(ours.values, abs=1e-12)
    for number, layer in enumerate(MatrixForm(trained).layers, 1):
        weights = getattr(module, f"layer{number}").weight.detach().numpy()
        assert weights == pytest.approx(layer.weights, abs=1e-12)


@pytest.mark.parametrize("seed", range(12))
def test_convolutions_are_modules_and_take_the_same_step_as_ours(seed):
    network = random_stack(seed)[0]
    network = edits.lock_edges(network, [0], True)
    rows = np.random.default_rng(seed).normal(size=(5, len(network.inputs)))
    trained, module = after_one_step(network, rows)
    assert isinstance(module.layer1, torch.nn.Conv2d)
    assert isinstance(module.layer2, torch.nn.MaxPool2d | torch.nn.AvgPool2d)
    assert module(torch.tensor(rows)).detach().numpy() == pytest.approx(evaluate(trained, rows), abs=1e-12)
    steps = random_stack(seed, "step")[0]
    assert exported(steps)["predict"](rows) == pytest.approx(evaluate(steps, rows), abs=1e-12)


@pytest.mark.filterwarnings("ignore")
def test_lenet_comes_from_pytorch_and_goes_back(tmp_path):
    nn, path = torch.nn, tmp_path / "lenet.onnx"
    maps = (
        nn.Conv2d(1, 6, 5, padding=2),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(6, 16, 5),
        nn.Tanh(),
        nn.AvgPool2d(2),
    )
    dense = nn.Linear(400, 120), nn.ReLU(), nn.Linear(120, 84), nn.ReLU(), nn.Linear(84, 10)
    lenet, pictures = nn.Sequential(*maps, nn.Flatten(), *dense).eval(), torch.randn(3, 1, 28, 28)
    torch.onnx.export(lenet, (pictures,), path, input_names=["x"], dynamo=False)
    network, rows = open_any(path).network, pictures.flatten(1).numpy()
    expected = pytest.approx(lenet(pictures).detach().numpy(), abs=1e-5)
    assert evaluate(network, rows) == expected
    assert exported(network)["predict"](rows) == expected
    assert_replaces(path, x=pictures.numpy())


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
