"""What explains or rewrites a network sees a shared weight as one."""

import numpy as np
import pytest
from learning import project_for
from networks import build

from neurodraft.core import BadInput, Node, Project, evaluate
from neurodraft.core.analysis.problems import find_problems
from neurodraft.core.analysis.problems.pruning import removable
from neurodraft.core.analysis.regions.line_edits import flipped
from neurodraft.core.analysis.regions.separability import separate
from neurodraft.core.analysis.regions.separating_line import apply_line
from neurodraft.core.analysis.working.matrices import Layer
from neurodraft.core.analysis.working.sheet import sheet_for_row
from neurodraft.core.analysis.working.writing import written
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.core.network.sharing import share_biases, share_weights, unshare
from neurodraft.core.training.obstacles import obstacles
from neurodraft.core.training.solving import solve

ROWS = np.random.default_rng(0).normal(size=(40, 2))


def symmetric(activation="linear"):
    neuron = Node("y", "output", activation, bias=0.0)
    return share_weights(build(["a", "b", neuron], [("a", "y", 0.5), ("b", "y", 0.5)]), [0, 1])


def test_the_working_adds_up_the_gradients_and_updates_once():
    project = project_for(symmetric(), [[1, 2]], [[0]], optimizer="sgd", loss="half_squared", rate=0.1)
    sheet = sheet_for_row(project, 1)
    text = "\n".join(written(sheet, "text"))
    assert "∂L/∂w[k1] = ∂L/∂w[a→y] + ∂L/∂w[b→y]" in text and "= 1.5 + 3 = 4.5" in text
    assert text.count("Update of the shared weight k1") == 1 and "Update of the weight" not in text
    assert sheet.update.applied().weights == pytest.approx([0.05, 0.05])
    about = sheet.about(np.array([], int), np.array([1]))
    assert [sheet.kind(place) for place in about] == ["gradient", "shared_gradient", "update"]


def test_neurons_that_share_their_weights_are_no_twins():
    network = layered([2, 2, 1])
    for edges in ([0, 2], [1, 3], [4, 5]):
        network = share_weights(network, edges)
    for each, twins in ((network, False), (unshare(network, edges=range(6)), True)):
        project = Project(each).with_targets([0, 1, 1, 0])
        assert ("twins" in [problem.kind for problem in find_problems(project).problems]) == twins
        assert ("equal_weights" in [each.kind for each in obstacles(project, project.samples())]) == twins


def test_a_relu_that_shares_with_a_living_one_is_not_dead():
    network = edits.set_biases(layered([2, 2, 1], "relu"), [2], -50)
    for each, dead in ((network, True), (share_weights(network, [0, 2]), False)):
        problems = find_problems(project_for(each, ROWS, 1.0 * (ROWS[:, :1] > 0))).problems
        assert ("dead" in [problem.kind for problem in problems]) == dead


def test_a_constant_is_not_folded_into_a_shared_bias():
    network = layered([2, 2, 2])
    assert removable(network, np.array([2])).tolist() == [2]
    assert not len(removable(share_biases(network, network.outputs), np.array([2])))


def test_solve_finds_the_least_squares_of_a_shared_weight():
    rows = ROWS + 100
    targets = rows @ [[1.0], [3.0]] + 2
    network = solve(project_for(symmetric(), rows, targets), 0).project.network
    slope, bias = np.polyfit(rows.sum(axis=1), targets[:, 0], 1)
    assert [*network.weights, network.biases[2]] == pytest.approx([slope, slope, bias], rel=1e-5)


def test_edits_of_a_line_or_a_matrix_never_give_a_wrong_network():
    network = symmetric()
    assert evaluate(flipped(network, 2), ROWS) == pytest.approx(-evaluate(network, ROWS))
    with pytest.raises(BadInput, match="k1"):
        apply_line(network, 2, separate(ROWS, ROWS[:, 0] > 0))
    assert Layer(network, 1).with_numbers(network, 0, 0, np.array([[0.5, 2]])).weights.tolist() == [2, 2]
    with pytest.raises(BadInput, match="k1"):
        Layer(network, 1).with_numbers(network, 0, 0, np.array([[1.0, 2]]))
