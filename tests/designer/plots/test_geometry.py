"""Lines, exact regions, hidden space, proofs and building, through the real window."""

import numpy as np
import pytest
from driver import pixels
from networks import build, random_network, xor
from PySide6.QtCore import QBuffer, QPointF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from neurodraft.core import Node, Project, evaluate
from neurodraft.core.data.truth import truth_rows
from neurodraft.core.exercise import Exercise
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.designer.document.document import on_network
from neurodraft.designer.plots.hidden_space import HiddenSpace
from neurodraft.designer.plots.regions import Regions
from neurodraft.designer.widgets.theme import theme

XOR = [[0], [1], [1], [0]]


def answers(ui):
    return evaluate(ui.network, truth_rows(len(ui.network.inputs)))[:, 0].tolist()


def line(ui, view, name):
    return view.lines.lines(view.plot.frame)[ui.network.index(name)]


def drag(ui, view, start, values):
    frame = view.plot.frame
    ui.drag(start * frame.scale, frame.to_pixels(values) * frame.scale, view.plot.viewport())


def perceptron(bias=None, activation="step"):
    return build(["x1", "x2", Node("y", "output", activation, bias=bias)], [("x1", "y", 1), ("x2", "y", 1)])


def test_xor_is_solved_from_fresh_weights_by_dragging_lines_alone(ui):
    nodes = ["x1", "x2", Node("b", "bias"), Node("h1", "hidden", "step"), Node("h2", "hidden", "step")]
    edges = [(x, h, 1) for h in ("h1", "h2") for x in ("x1", "x2", "b")]
    edges += [(source, "y", 1) for source in ("h1", "h2", "b")]
    ui.open(Project(build([*nodes, Node("y", "output", "step")], edges)).with_targets(XOR))
    regions = ui.page("Regions")
    assert line(ui, regions, "h1").outside
    drag(ui, regions, line(ui, regions, "h1").at(0.5), (0.26, 0.25))
    drag(ui, regions, line(ui, regions, "h2").at(0.5), (0.75, 0.74))
    ui.click(line(ui, regions, "h2").arrow[1], regions.plot.viewport())
    hidden = ui.page("Hidden space")
    drag(ui, hidden, line(ui, hidden, "y").at(0.5), (0.75, 0.75))
    assert ui.network.weights.tolist() == [1, 1, -0.5, -1, -1, 1.5, 1, 1, -1.5]
    assert answers(ui) == [0, 1, 1, 0]
    ui.press(*["Ctrl+Z"] * 4)
    assert (ui.network.weights == 1).all() and not ui.document.modified


@pytest.mark.parametrize("scale", [1.0, 1.6])
def test_a_handle_turns_a_command_flips_and_escape_cancels(ui, scale):
    ui.open(perceptron(-1))
    regions = ui.page("Regions")
    theme.set_scale(scale)
    try:
        ui.settle()
        ui.click(line(ui, regions, "y").at(0.5) * scale, regions.plot.viewport())
        assert ui.session.selection.nodes.tolist() == [2] and not ui.document.modified
        upper = min(line(ui, regions, "y").handles, key=lambda at: at[1])
        drag(ui, regions, upper, (0.5, 1.3))
    finally:
        theme.set_scale(1.0)
    assert answers(ui) == [0, 0, 1, 1] and ui.network.weights.tolist() == [1, 0]
    ui.command("flip_line")
    ui.settle()
    assert answers(ui) == [1, 1, 0, 0]
    start = line(ui, regions, "y").at(0.4)
    end = start + np.array([150, 0])
    ui.hold(start, end, regions.plot.viewport())
    assert answers(ui) == [1, 1, 1, 1]
    ui.press("Esc")
    ui.release(end, regions.plot.viewport())
    assert answers(ui) == [1, 1, 0, 0]


def test_without_a_bias_the_plot_says_why_and_a_point_on_the_line_is_still_clicked(ui):
    ui.open(perceptron())
    regions = ui.page("Regions")
    ui.session.live.set_probe([1, 1])
    ui.click(regions.plot.frame.to_pixels((0, 0)), regions.plot.viewport())
    assert ui.session.live.probe.tolist() == [0, 0] and not ui.session.selection
    drag(ui, regions, regions.plot.frame.to_pixels((0.2, -0.2)), (1, -0.5))
    assert ui.network.weights.tolist() == [0.5, 1] and ui.network.nodes[2].bias is None
    assert "no bias, so its line stays on the origin" in regions.caption.text(regions.plot.frame)


def test_regions_are_counted_and_give_their_formulas(ui):
    assert ui.window.status.summary.text().endswith("3 regions")
    ui.open(perceptron(-1, "relu"))
    regions = ui.page("Regions")
    ui.move(regions.plot.frame.to_pixels((1.2, 0.6)), regions.plot.viewport())
    assert ui.window.status.hint.text().endswith("In this region, y = x1 + x2 − 1")
    ui.page("Hidden space")
    assert "region" not in ui.window.status.summary.text()
    ui.page("Regions")
    assert ui.window.status.summary.text().endswith("2 regions")


def test_past_the_limit_it_samples_and_says_so(ui, qtbot):
    network = layered([2, 150, 1], "relu", "sigmoid", seed=0)
    centred = -network.weights[:300].reshape(150, 2).sum(axis=1) / 2
    biases = network.biases.copy()
    biases[network.structure.hidden] = centred + np.random.default_rng(0).normal(0, 0.1, 150)
    ui.open(network.with_parameters(biases=biases))
    regions = ui.page("Regions")
    qtbot.waitUntil(lambda: "more than 5,000 regions" in regions.caption.text(regions.plot.frame))
    assert regions.field.field.exact is None


def svg(view):
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    with QPainter(generator) as painter:
        view.plot.render(painter)
    return bytes(buffer.data().data()).decode()


@pytest.mark.parametrize("kind", [Regions, HiddenSpace])
@pytest.mark.parametrize("as_classes", [True, False])
@pytest.mark.parametrize(("hidden", "outputs"), [("relu", 1), ("tanh", 1), ("relu", 3), ("tanh", 3)])
def test_a_figure_is_all_vectors(ui, kind, as_classes, hidden, outputs):
    ui.open(layered([2, 4, outputs], hidden, "softmax" if outputs > 1 else "sigmoid", seed=3))
    ui.page("Regions").show_as_classes(as_classes)
    shown, summary = ui.page("Regions" if kind is Regions else "Hidden space"), []
    ui.session.summarised.connect(summary.append)
    view = kind(ui.session)
    view.plot.figure = True
    view.copy_choices(shown)
    view.finish()
    drawn = svg(view)
    view.deleteLater()
    assert "<image" not in drawn and "<path" in drawn and not summary
    assert kind is HiddenSpace or view.subject.as_classes == as_classes


def test_the_slider_carries_xor_from_the_inputs_to_where_a_line_parts_it(ui):
    hidden = ui.page("Hidden space")

    def spots():
        return np.array(
            [hidden.plot.frame.to_values(QPointF(*p)) for p in hidden.morph.pixels(hidden.plot.frame)[:4]]
        )

    assert spots() == pytest.approx(np.array([[0, 0], [1, 0], [1, 0], [1, 1]]))
    x, y = hidden.plot.frame.to_pixels((1, 0)).astype(int)
    marks = pixels(hidden.plot)[y, [x - 8, x + 8]]
    assert (marks[:, 2] > marks[:, 0] + 100).all()  # the two rows that coincide stand side by side
    hidden.slider.setFocus()
    ui.press("Home")
    assert spots() == pytest.approx(truth_rows(2))


@pytest.mark.parametrize("seed", range(7))
def test_any_graph_can_be_shown_from_every_angle(ui, seed):
    hidden = ui.page("Hidden space")
    ui.open(random_network(seed, 1 + seed % 3, 1 + seed % 7, 1 + seed % 2))
    for layer in range(len(ui.network.structure.layers) - 2):
        for angle in ("neurons", "components", "output"):
            hidden.choose(layer, angle)
            hidden.plot.grab()
            assert np.isfinite(hidden.morph.pixels(hidden.plot.frame)).all()


def test_no_line_does_xor_and_the_proof_stays_until_the_data_changes(ui):
    ui.command("separable")
    ui.settle()
    answer = ui.session.line_answer
    assert ui.notice.startswith("No. The point (0.5, 0.5)")
    ui.document.edit_network("Edit", lambda n: n.with_parameters(n.weights * 2))
    assert ui.page("Regions").proof.separation.point.tolist() == [0.5, 0.5]
    ui.document.edit("Edit", lambda project: project.with_targets([[0], [0], [0], [1]]))
    assert answer.separation is None


@pytest.mark.parametrize("activation", ["step", "linear"])
def test_a_line_that_is_found_can_be_applied_and_undone(ui, activation):
    ui.open(Project(perceptron(None, activation)).with_targets([[1], [1], [1], [0]]))
    ui.command("separable")
    ui.settle()
    ui.push("Apply weights")
    assert [value >= 0.5 for value in answers(ui)] == [True, True, True, False]
    ui.press("Ctrl+Z")
    assert ui.network.weights.tolist() == [1, 1]


def test_building_points_to_a_mistake_and_is_one_undo_step(ui):
    before = ui.session.project
    ui.command("synth")
    dialog = QApplication.activeModalWidget()
    ui.type("a xor and")
    assert dialog.pointer.text() == "a xor and\n      ^^^" and not dialog.ok.isEnabled()
    ui.press(*["Backspace"] * 3)
    ui.type("b xor c xor d\n")
    ui.settle()
    assert answers(ui) == (truth_rows(4).sum(axis=1) % 2).tolist()
    assert "proved smallest" in ui.notice
    ui.press("Ctrl+Z")
    assert ui.session.project is before


def test_building_from_the_table(ui):
    ui.open(Project(perceptron()).with_targets(XOR))
    ui.command("synth")
    dialog = QApplication.activeModalWidget()
    ui.click((8, dialog.from_table.height() / 2), dialog.from_table)
    ui.push("Build")
    ui.settle()
    assert answers(ui) == [0, 1, 1, 0] and "1 hidden neuron" in ui.notice


def test_an_edit_ends_the_search_and_is_kept(ui, qtbot):
    ui.command("synth")
    ui.type("(a xor b xor c) and (d xor e) or (f and not a)\n")
    qtbot.waitUntil(lambda: "Searching" in ui.notice)
    ui.document.edit_network("Edit", lambda n: n.with_parameters(n.weights * 7))
    edited = ui.session.project
    qtbot.waitUntil(lambda: not ui.session.jobs.shown)
    ui.settle()
    assert ui.session.project is edited


def test_an_exercise_without_training_gives_no_weights_away(ui):
    ui.open(Project(xor(), exercise=Exercise(training=False)).with_targets([[0], [0], [0], [1]]))
    assert not ui.session.commands["synth"].isEnabled()
    ui.command("separable")
    ui.settle()
    assert ui.notice.startswith("Yes") and not ui.window.banner.notice.offers


@pytest.mark.parametrize("width", [3, 200])
def test_hidden_space_follows_a_run_and_outlives_a_change_of_wiring(ui, qtbot, width):
    ui.open(layered([2, width, 1], "tanh", "sigmoid", seed=0))
    hidden = ui.page("Hidden space")
    hidden.choose(angle="neurons")
    for factor in (2, 3, 4):
        ui.document.stream("Train", on_network(lambda n, k=factor: n.with_parameters(n.weights * k)), None)
    wanted = evaluate(ui.network, truth_rows(2), ui.network.structure.hidden[:2])
    qtbot.waitUntil(
        lambda: bool(hidden.morph.scene) and np.allclose(hidden.morph.scene.sight.spots[:4], wanted)
    )
    ui.document.edit_network("Delete", lambda n: edits.remove(n, n.inputs[1:]))
    ui.session.selection.set([0])
    ui.settle()
    assert len(hidden.morph.scene.points.spots) == 2
