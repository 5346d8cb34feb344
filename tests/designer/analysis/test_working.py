import numpy as np
import pytest
from driver import pixels
from learning import project_for
from networks import build
from PySide6.QtWidgets import QApplication

from neurodraft.core import Node, Project
from neurodraft.core.building import project_for_data, with_test_share
from neurodraft.core.data.generators import generate
from neurodraft.core.exercise import Exercise
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.core.settings import Settings
from neurodraft.core.training.run import Run
from neurodraft.designer.canvas.gradients import gradient_labels
from neurodraft.designer.document.changes import Change


def textbook():
    neuron = Node("y", "output", "linear", bias=0.5)
    network = build(["a", "b", neuron], [("a", "y", 0.2), ("b", "y", -0.4)])
    return Project(network, training=Settings(optimizer="sgd", loss="half_squared"))


def opened(ui, project):
    ui.open(project)
    ui.press("Ctrl+E")
    return ui.page("Working")


def enter(ui, name, text):
    ui.click(widget=ui.find(name))
    ui.press("Ctrl+A", "Delete")
    ui.type(text + "\n")


def shown(working):
    return " ".join(working.page.toPlainText().split())


def test_a_textbook_exercise_is_typed_stepped_and_applied(ui):
    working = opened(ui, textbook())
    ui.press("End")
    assert "no targets" in shown(working) and not working.apply.isEnabled()
    for name, text in (("Targets", "1"), ("Inputs", "2,3"), ("Rate", "0,5")):
        enter(ui, name, text)
    ui.click(widget=working.page.viewport())
    ui.press("Home")
    assert "0.2 × 2 − 0.4 × 3 + 0.5 = −0.3" in shown(working)
    assert ui.session.live.probe.tolist() == [2, 3]
    ui.press("End", "Left", "Left", "Left")
    ui.push("Next ›")
    assert "0.2 − 0.5 × (−2.6) = 1.5" in shown(working)
    assert ui.session.spotlight == ([], [ui.network.structure.edge_keys[0]])
    ui.push("Apply")
    assert ui.network.weights == pytest.approx([1.5, 1.55])
    assert working.stepping.place == 0
    ui.press("Ctrl+Z")
    assert ui.network.weights.tolist() == [0.2, -0.4]
    ui.page("Table")
    assert ui.session.spotlight == ([], [])


def test_rows_that_apply_has_taught_never_become_test_rows(ui):
    def test_rows():
        return with_test_share(ui.session.project, 0.9).samples().test

    project = project_for_data(generate("moons", 60), [2], test_share=0.2)
    opened(ui, project.but(training=project.training.but(optimizer="sgd", batch="all")))
    assert test_rows().sum() == 54
    ui.push("Apply")
    assert ui.network is not project.network and test_rows().tolist() == project.samples().test.tolist()
    ui.press("Ctrl+Z")
    assert test_rows().sum() == 54


def test_apply_takes_what_is_still_being_typed(ui):
    opened(ui, textbook().with_targets([[1.5], [1], [1], [1]]))
    ui.click(widget=ui.find("Rate"))
    for text, bias in (("fast", 0.5), ("2", 2.5)):
        ui.press("Ctrl+A")
        ui.type(text)
        ui.push("Apply")
        assert ui.network.nodes[2].bias == bias


def test_a_row_of_the_wrong_length_changes_nothing(ui):
    working = opened(ui, textbook())
    enter(ui, "Inputs", "1 2 3")
    assert working.row_inputs.inputs.property("invalid") and ui.session.live.probe.tolist() == [0, 0]
    enter(ui, "Inputs", "0,5; −1/4")
    assert ui.session.live.probe.tolist() == [0.5, -0.25]
    enter(ui, "Inputs", "1 ,2")
    assert ui.session.live.probe.tolist() == [1, 2]


def test_an_edit_refreshes_the_step_and_keeps_the_place(ui):
    working = opened(ui, textbook().with_targets([[0], [1], [1], [1]]))
    ui.press("End", "Left")
    ui.document.edit_network("Edit", lambda n: edits.set_weights(edits.remove(n, edges=[0]), [0], 7))
    assert "weight from b to y" in shown(working) and "7 − " in shown(working)


def test_applying_row_after_row_carries_the_optimizer_on_even_through_undo(ui):
    rng = np.random.default_rng(0)
    project = project_for(
        layered([2, 3, 1]), rng.normal(size=(4, 2)), [[0], [1], [1], [0]], batch=1, in_order=True, rate=0.1
    ).with_settings(optimizer="adam")
    working, run = opened(ui, project), Run(project)
    assert "row 1" in shown(working)
    for _ in range(6):
        ui.push("Apply")
        ui.press("Ctrl+Z")
        ui.push("Apply")
        ui.press("PgDown")
    run.step("row", 6)
    assert ui.network.weights == pytest.approx(run.network().weights)


def test_another_project_opens_under_the_tabs(ui):
    ui.page("Working")
    weights = ui.page("Weights")
    for sizes in ([3, 5, 1], [1, 1]):
        ui.open(layered(sizes))
        ui.push("Next ›")
        assert "step 2 of" in shown(ui.page("Working")) and weights.grid.shape == (sizes[1], sizes[0] + 1)


def test_step_neurons_stop_with_a_reason_and_an_offer(ui):
    working = opened(ui, ui.session.project)
    ui.press("End")
    assert "no gradient" in shown(working)
    ui.push("Use smooth activations", working)
    assert working.apply.isEnabled()


def test_an_exercise_without_training_offers_no_apply(ui):
    working = opened(ui, textbook().with_targets([[0], [1], [1], [1]]).but(exercise=Exercise(training=False)))
    assert not working.apply.isVisible() and not working.stepping.apply()


def test_the_working_is_copied_at_the_chosen_places(ui):
    network = build(["<b>x", Node("y", "output", "sigmoid", bias=1.0)], [("<b>x", "y", 1)])
    working = opened(ui, Project(network))
    assert "<b>x" in shown(working)
    working.stepping.set_digits(7)
    for style, start in (("Markdown", "# "), ("LaTeX", "\\section")):
        ui.pick(working.more, f"Copy as {style}")
        ui.settle()
        text = QApplication.clipboard().text()
        assert text.startswith(start) and "0.7310586" in text


def test_a_large_network_is_worked_in_a_job(ui):
    working = opened(ui, Project(layered([150, 150, 1])))
    enter(ui, "Targets", "1")
    ui.settle()
    assert len(working.stepping.sheet) > 45_000 and working.apply.isEnabled()


def cell(grid, row, column):
    return grid.cell_rect(row, column).center()


def test_the_matrix_shares_the_selection_and_is_edited_in_place(ui):
    ui.open(edits.remove(layered([2, 3, 1]), edges=[0]))
    page = ui.page("Weights")
    ui.click(cell(page.grid, 1, 0), page.grid.viewport())
    assert ui.session.selection.edges.tolist() == [ui.edge("x1", "h2")]
    ui.type("-1/4\n")
    ui.press("Up")
    ui.type("3\n")
    ui.press("Right", "Right")
    ui.type("2\n")
    assert (ui.weight("x1", "h2"), ui.weight("x1", "h1"), ui.network.nodes[2].bias) == (-0.25, 3, 2)
    ui.type("two\n")
    assert "not a number" in ui.notice
    ui.session.live.set_probe([1, 0])
    assert "(3, −0.25, " in page.lines[1].text() and "(5, −0.25, " in page.lines[2].text()
    ui.click(ui.body("y"))
    assert page.grid.headings == (["y"], ["h1", "h2", "h3", "bias"])


def test_the_matrix_shows_bias_nodes(ui):
    page = ui.page("Weights")
    assert page.grid.describe(0, 2).endswith(": −0.5") and not page.zoom_in.isVisible()


def test_a_problem_points_at_its_nodes_and_its_fix_is_undone(ui):
    page = ui.page("Problems")
    assert "No problems" in page.note.text()
    ui.open(edits.set_biases(layered([2, 3, 1], "relu"), [3], -40))
    ui.push("Show", page)
    assert ui.session.selection.nodes.tolist() == [3]
    ui.push("Remove", page)
    ui.settle()
    assert len(ui.network.nodes) == 5 and page.problems == []
    ui.press("Ctrl+Z")
    ui.settle()
    assert [problem.kind for problem in page.problems] == ["dead"]


def test_the_tab_counts_the_problems_while_it_is_out_of_sight(ui, qtbot):
    tabs = ui.window.workspace.below

    def title():
        return tabs.bar.tabText(tabs.names.index("problems"))

    ui.open(edits.set_biases(layered([2, 3, 1], "relu"), [3], -40))
    qtbot.waitUntil(lambda: title() == "Problems (1)", timeout=30_000)
    assert "problems" not in tabs.pages
    ui.push("Remove", ui.page("Problems"))
    ui.settle()
    assert title() == "Problems"
    ui.page("Table")
    ui.press("Ctrl+Z")
    qtbot.waitUntil(lambda: title() == "Problems (1)", timeout=30_000)
    ui.open(Project())
    assert title() == "Problems"


def test_a_fix_waits_for_the_check_of_an_edited_network(ui):
    ui.open(edits.set_biases(layered([2, 3, 1], "relu"), [3], -40))
    page = ui.page("Problems")
    ui.document.edit_network("Wake", lambda n: edits.set_biases(n, [3], 1))
    ui.push("Remove", page)
    ui.page("Table")
    assert len(ui.network.nodes) == 6 and ui.page("Problems").problems == []


def test_textbook_settings_and_decimals_are_at_hand_and_the_rate_stays_put(ui):
    working = opened(ui, Project(layered([2, 2, 2], "sigmoid"), training=Settings(l2=0.1)))
    place = working.row_inputs.rate.geometry()
    ui.pick(working.more, "Use textbook settings: SGD, half squared error")
    ui.settle()
    assert ui.session.project.training == Settings(optimizer="sgd", loss="half_squared")
    assert working.row_inputs.momentum.isVisible() and working.row_inputs.rate.geometry() == place
    ui.type("+" * 6 + "-")
    assert "9 decimals" in shown(working)


def test_deltas_and_gradients_are_drawn_as_they_are_found(ui):
    def drawn():
        ui.settle()
        return [text for text, _ in gradient_labels(ui.canvas.scene, ui.session.gradients)]

    working = opened(ui, textbook().with_settings(optimizer=None))
    for name, text in (("Targets", "1"), ("Inputs", "2,3")):
        enter(ui, name, text)
    ui.click(widget=working.page.viewport())
    ui.press("Home")
    seen, bare = [drawn()], pixels(ui.canvas)
    for _ in range(len(working.stepping.sheet) - 1):
        ui.press("Right")
        seen += [drawn()] * (drawn() != seen[-1])
    labels = ["δ −1.3", "∂L/∂w −2.6", "∂L/∂w −3.9", "∂L/∂b −1.3"]
    assert seen == [labels[:count] for count in range(5)]
    assert "0.5 − 0.06 × (−1.3)" in shown(working)  # plain descent, since no optimizer is named
    x, y = gradient_labels(ui.canvas.scene, ui.session.gradients)[1][1].center().toPoint().toTuple()
    assert (pixels(ui.canvas)[y, x - 20 : x + 20] != bare[y, x - 20 : x + 20]).any()
    ui.page("Table")
    assert drawn() == []


def test_a_problem_goes_at_once_with_the_neuron_that_it_names(ui):
    ui.open(edits.set_biases(layered([2, 3, 1], "relu"), [3], -40))
    page = ui.page("Problems")
    ui.push("Show", page)
    ui.command("delete")
    page.refresh(Change.STRUCTURE)
    assert page.problems == []
