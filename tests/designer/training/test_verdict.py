"""The verdict on the toolbar."""

import numpy as np
from networks import build

from neurodraft.core import Node, Project, evaluate
from neurodraft.core.building import attach
from neurodraft.core.data.tables import open_text
from neurodraft.core.errors import no_progress
from neurodraft.core.network import edits


def test_an_amount_is_scored_by_its_mean_error(ui):
    network = edits.change_nodes(ui.network, ui.network.outputs, activation="linear")
    answers = evaluate(network, [[0, 0], [0, 1], [1, 0], [1, 1]])
    ui.open(Project(network).with_targets(answers + np.array([[2], [-4], [6], [10]])))
    assert ui.window.verdict.text.text() == "Mean error: 5.5"


def test_only_a_perfect_score_reads_as_100_percent(ui):
    rows = "x,y\n" + "1,1\n-1,0\n" * 5000 + "1,0\n"
    project = Project(build(["x", Node("y", "output", "step")], [("x", "y", 1)]))
    project = project.but(training=project.training.but(test_share=0.2))
    ui.open(attach(project, open_text(rows, "", no_progress).data, True))
    assert "99.9%" in ui.window.verdict.text.text()
