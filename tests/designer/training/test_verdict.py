"""The verdict on the toolbar."""

import numpy as np
from learning import project_for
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
    assert ui.window.verdict.text.text() == "R² −0.592, MAE 5.5"


def test_only_a_perfect_score_reads_as_100_percent(ui):
    rows = "x,y\n" + "".join(f"{n},{int(n > 0 and n % 2000 > 0)}\n" for n in range(-20_000, 20_001))
    project = Project(build(["x", Node("y", "output", "step")], [("x", "y", 1)]))
    project = project.but(training=project.training.but(test_share=0.2))
    ui.open(attach(project, open_text(rows, "", no_progress).data, True))
    assert "99.9%" in ui.window.verdict.text.text()


def test_outputs_without_targets_get_no_tick(ui):
    outputs = Node("y", "output", "step", bias=-0.5), Node("carry", "output", "step")
    project = Project(build(["x", *outputs], [("x", "y", 1), ("x", "carry", 1)]))
    ui.open(project.with_targets([[0, np.nan], [1, np.nan]]))
    text = ui.window.verdict.text
    assert (text.text(), text.property("role")) == ("No targets for “carry”. 2 of 2 rows right", "muted")
    ui.open(project.with_targets([[0, 1], [1, 1]]))
    assert (text.text(), text.property("role")) == ("✓ 2 of 2 rows right", "good")


def test_every_figure_is_for_the_weights_on_show(ui):
    inputs = np.linspace(-1, 3, 100)[:, None]
    network = build(["x", Node("y", "output", "sigmoid", bias=0)], [("x", "y", 1)])
    ui.open(project_for(network, inputs, inputs > 0, test_share=0.2))
    page = ui.page("Training")
    ui.pick(page.view_button, "Scores")
    table = ui.find("Scores")
    for weight, accuracy in ((1, "100%"), (-1, "0%")):
        ui.document.edit_network("Set", lambda now, weight=weight: now.with_parameters([weight]))
        ui.settle()
        assert ui.window.verdict.text.text().endswith(f"Test accuracy {accuracy}, baseline 75%")
        assert [cell.text() for cell in page.scores.cells[2][2:4]] == [accuracy, "75%"]
        test = {table.item(line, 0).text(): table.item(line, 2).text() for line in range(table.rowCount())}
        assert [test[name] for name in ("accuracy", "precision: 1", "recall: 0")] == [accuracy] * 3
