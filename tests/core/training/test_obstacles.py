"""Each obstacle is found where it is, and its fix leads to a network that learns."""

import numpy as np
import pytest
from networks import build, xor

from neurodraft.core import Node, Project
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.core.settings import Settings
from neurodraft.core.training.obstacles import obstacles
from neurodraft.core.training.run import train

XOR, OR = [[0], [1], [1], [0]], [[0], [1], [1], [1]]
NET = layered([2, 4, 1])
CASES = [
    ("equal_weights", Project(NET.with_parameters(np.ones(12))).with_targets(XOR)),
    ("equal_weights", Project(layered([2, 1, 1]).with_parameters(np.zeros(3))).with_targets(OR)),
    ("missing_biases", Project(layered([2, 4, 1], biases=False)).with_targets(XOR)),
    ("no_gradient", Project(xor()).with_targets(XOR)),
    ("locked", Project(edits.lock_edges(layered([2, 1], biases=False), [0, 1], True)).with_targets(OR)),
    ("locked", Project(build(["a", "b", Node("y", "output", "step")])).with_targets(OR)),
    ("no_targets", Project(layered([2, 4, 2])).with_targets(np.c_[XOR, np.full(4, np.nan)])),
    ("loss", Project(NET, training=Settings(loss="multiclass_hinge")).with_targets(XOR)),
]


@pytest.mark.parametrize(("kind", "project"), CASES)
def test_fixes_lead_to_learning(kind, project):
    assert obstacles(project)[0].kind == kind
    for _ in range(3):
        if found := obstacles(project):
            project = found[0].fix(project)
    assert not obstacles(project)
    assert train(project).score.accuracy == 1


def test_locked_steps_are_features_to_learn_from():
    network = edits.change_nodes(edits.lock_edges(xor(), range(4), True), [2, 3], bias_locked=True)
    project = Project(edits.change_nodes(network, [4], activation="sigmoid")).with_targets(1 - np.array(XOR))
    assert not obstacles(project)
    assert train(project).score.accuracy == 1


def test_no_data_blocks():
    assert [(found.kind, found.blocks) for found in obstacles(Project(NET))] == [("no_data", True)]
