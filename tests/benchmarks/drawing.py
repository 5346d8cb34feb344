"""Frames while drawing on the pad with 784-64-10, zooming into its first matrix, and training."""

import math

from convolution import LENET
from PySide6.QtCore import QPointF
from windows import frames, idle, row, training, window_on

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.network.layer_specs import parse_layers


def drawing(ui, count=180):
    """The frames of one long stroke, in each of which the network gets another picture."""
    pad, probes = ui.page("Pictures").pad, set()

    def point(number):
        x, y = math.sin(number / 11), math.cos(number / 17)
        return pad.width() * (0.5 + 0.3 * x), pad.width() * (0.5 + 0.4 * y)

    def move(number):
        probes.add(ui.session.live.probe.tobytes())
        ui.move(point(number), pad)

    pad.clear()
    ui.hold(point(-4), point(-1), pad)
    times = frames(move, count)
    ui.release(point(count), pad)
    assert len(probes) > 0.9 * count
    return times


def rows():
    project = project_for_data(generate("digits", 6000, side=28), [64], test_share=0.2)
    with window_on(project, "Table", "Pictures") as ui:
        ui.session.selection.set(ui.network.structure.hidden[:1])
        assert ui.page("Inspector").page.terms
        idle(1)
        yield row("Drawing on the pad, 784-64-10, with the canvas, inspector and table", drawing(ui))
        hidden = ui.network.structure.hidden
        yield row(
            "Inspecting the next neuron of 784-64-10",
            frames(lambda n: ui.session.selection.set([hidden[n]]), 60),
        )
        yield row(
            "Inspecting the next pixel of 784-64-10",
            frames(lambda n: ui.session.selection.set([400 + n]), 30),
        )
        ui.session.selection.set()
        grid = ui.page("Weights").grid
        zooming = frames(lambda n: grid.zoom_by(1.2 if n % 60 < 30 else 1 / 1.2, QPointF(200, 100)))
        yield row("Zooming the heat map of 784×64", zooming)
        yield row("Training 784-64-10 under its heat map", training(ui))
        yield row("Drawing on the pad while 784-64-10 trains", drawing(ui))
    with window_on(project_for_data(project.data, parse_layers(LENET), "relu", test_share=0.2)) as ui:
        yield row("Training LeNet-5", training(ui))
