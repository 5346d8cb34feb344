import numpy as np
import pytest
from networks import build

from neurodraft.core import Node, Project, evaluate
from neurodraft.core.data.truth import truth_rows
from neurodraft.designer.widgets.theme import theme

XOR = [[0], [1], [1], [0]]


def answers(ui):
    return evaluate(ui.network, truth_rows(len(ui.network.inputs)))[:, 0].tolist()


def line(ui, view, name):
    return view.lines.on_screen[ui.network.index(name)]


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
