"""Frames while a weight, a node or a line is dragged, with the canvas, plot, table and inspector live."""

import numpy as np
from windows import dragging, row, window_on

from neurodraft.core import load
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.designer.files.commands import examples


def projects():
    yield "XOR", load(examples()["XOR with steps"])
    for hidden, activation in (([8, 8], "tanh"), ([8, 8], "relu"), ([30, 30], "tanh")):
        project = project_for_data(generate("spirals", 500), hidden, activation)
        biases = np.random.default_rng(0).normal(0, 0.5, len(project.network.nodes))
        name = f"2-{hidden[0]}-{hidden[1]}-1 {activation} ({len(project.network.weights):,} edges)"
        yield name, project.with_network(project.network.with_parameters(biases=biases))


def drag_weight(ui):
    ui.session.selection.set([], [0])
    return dragging(ui, ui.canvas.scene.weight_labels[0][1].center().toTuple())


def drag_node(ui):
    return dragging(ui, ui.centre(ui.network.nodes[ui.network.structure.hidden[0]].name))


def drag_line(ui):
    regions = ui.window.workspace.plots.pages["regions"]
    neuron, line = next(iter(regions.lines.on_screen.items()))
    ends, normal = line.ends, line.normal
    ui.session.selection.set([neuron])
    before = ui.session.project
    for along in np.linspace(0.1, 0.4, 30):  # a spot that no data point covers
        grip = ends[0] + (ends[1] - ends[0]) * along
        ui.hold(grip, grip + normal * 20, regions.plot.viewport())
        held = ui.session.project is not before
        ui.session.cancel_gesture()
        ui.release(grip, regions.plot.viewport())
        regions.reset_zoom()
        if held:
            return dragging(ui, grip, regions.plot.viewport(), normal * 30)
    raise AssertionError("The line could not be taken hold of")


def rows():
    with window_on(load(examples()["Four-bit adder"])) as ui:
        title = ui.canvas.scene.rect(ui.canvas.scene.drawing.boxes[1].panels[0]).center()
        yield row("Dragging a part, four-bit adder", dragging(ui, title.toTuple()))
    for name, project in projects():
        with window_on(project) as ui:
            for what, drag in (("weight", drag_weight), ("node", drag_node), ("line", drag_line)):
                yield row(f"Dragging a {what}, {name}", drag(ui))
