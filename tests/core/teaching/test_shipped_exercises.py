import pytest
from loops import parity_by_hand
from networks import build

from neurodraft.core import Node, load
from neurodraft.core.building import project_for_data
from neurodraft.core.network import edits
from neurodraft.core.network.layer_edits import change_layer
from neurodraft.core.network.layer_specs import Convolution
from neurodraft.core.network.map_layers import map_layers, set_kernel
from neurodraft.core.network.parts.ports import flattened
from neurodraft.core.network.sharing import unshare
from neurodraft.core.teaching.grading import read_task
from neurodraft.core.teaching.marking import mark
from neurodraft.core.training.solving import solve
from neurodraft.resources import FOLDER

FILES = {path.stem[3:].replace("_", " "): path for path in (FOLDER / "exercises").iterdir()}

# Neuron → its bias, and its weights from the inputs and then from the neurons before it.
SOLUTIONS = {
    "AND": {"y": (-2, 1, 1)},
    "OR": {"y": (-1, 1, 1)},
    "NOT": {"y": (0, -1)},
    "NAND": {"y": (1, -1, -1)},
    "Majority": {"y": (-2, 1, 1, 1)},
    "XOR": {"h1": (-1, 1, 1), "h2": (-2, 1, 1), "y": (-1, 0, 0, 1, -1)},
    "XOR with one hidden neuron": {"h": (-2, 1, 1), "y": (-1, 1, 1, -2)},
    "Half adder": {"carry": (-2, 1, 1), "sum": (-1, 1, 1, -2)},
    "Parity": {"h1": (-2, 1, 1, 1, 1), "h2": (-4, 1, 1, 1, 1), "y": (-1, 1, 1, 1, 1, -2, -2)},
    "Triangle": {"h1": (0, 1), "h2": (0, 0, 1), "h3": (4, -1, -1), "y": (-3, 0, 0, 1, 1, 1)},
    "Bump": {"h1": (1, 1), "h2": (0, 1), "h3": (-1, 1), "y": (0, 0, 1, -2, 1)},
}


def solution(title):
    start = load(FILES[title]).network
    nodes, edges = [Node(name, "input") for name in start.names(start.inputs)], []
    for name, (bias, *weights) in SOLUTIONS[title].items():
        edges += [(node.name, name, weight) for node, weight in zip(nodes, weights, strict=False) if weight]
        kind = "hidden" if name.startswith("h") else "output"
        activation = "step" if title != "Bump" else "relu" if kind == "hidden" else "linear"
        nodes.append(Node(name, kind, activation, bias=bias))
    return build(nodes, edges)


def test_every_exercise_has_a_solution_here_and_starts_unsolved():
    assert set(FILES) == {*SOLUTIONS, "Two spirals", "Edge detector", "Running parity"}
    for title, path in FILES.items():
        assert load(path).exercise.title == title
        assert not mark(read_task(path), load(path).network).passed


@pytest.mark.parametrize("title", SOLUTIONS)
def test_a_solution_passes_and_near_misses_fail(title):
    task, network = read_task(FILES[title]), solution(title)
    assert mark(task, network).problem == ""
    last = len(network.nodes) - 1
    nudged = mark(
        task, edits.set_biases(network, [last], network.biases[last] + (0.02 if title == "Bump" else 1))
    )
    assert nudged.checks[0].problem
    bigger = mark(task, edits.add_node(network, "hidden", (0, 0), network.nodes[last].activation))
    assert not bigger.checks[0].problem and "hidden neuron" in bigger.problem


def test_the_edge_detector_needs_a_filter_for_each_way_round():
    task, start = read_task(FILES["Edge detector"]), load(FILES["Edge detector"]).network

    def with_kernels(*kernels, bias=-1):
        network = change_layer(start, 1, Convolution(len(kernels), 2), 0)
        for number, kernel in enumerate(kernels):
            network = set_kernel(network, 1, number, kernel)
        network = edits.set_biases(network, map_layers(network)[1].maps, bias)
        network = edits.set_weights(network, network.structure.incoming(network.outputs[0]), 1)
        return edits.set_biases(network, network.outputs, -1)

    left, right = [[-1, 1], [-1, 1]], [[1, -1], [1, -1]]
    assert mark(task, with_kernels(left, right)).problem == ""
    for network in (with_kernels(left), with_kernels(left, right, bias=0)):
        assert mark(task, network).checks[0].problem
    assert "the limit is 10" in mark(task, with_kernels(left, right, left)).problem


def test_two_spirals_fit_the_budget():
    task = read_task(FILES["Two spirals"])
    network = solve(project_for_data(load(FILES["Two spirals"]).data, [12, 12], seed=1), 1).project.network
    assert mark(task, network).problem == ""
    assert "25 hidden neurons" in mark(task, edits.add_node(network, "hidden", (0, 0))).problem


def test_running_parity_needs_its_weights_shared():
    task, network = read_task(FILES["Running parity"]), parity_by_hand(4)
    assert mark(task, network).problem == ""
    assert "limit is 6" in mark(task, unshare(flattened(network), edges=range(18))).problem
