"""Each of TensorFlow Playground's actions takes no more clicks here than it does there."""

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate


class Clicks(QObject):
    """Counts presses of the mouse. One that is passed on to a parent widget counts once."""

    def __init__(self):
        super().__init__()
        self.count, self._down = 0, False

    def eventFilter(self, _watched, event):
        if event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonRelease):
            down = event.type() == QEvent.Type.MouseButtonPress
            self.count += down and not self._down
            self._down = down
        return False


def shape(ui):
    return [len(layer) for layer in ui.network.structure.layers]


def hidden_activations(ui):
    return {ui.network.nodes[index].activation for index in ui.network.structure.hidden}


def plotted(ui):
    return ui.window.workspace.plots.pages["Regions"].plotted.title


def pick_relu(ui):
    ui.click_head("activation", 1)
    ui.choose("Every hidden layer", "ReLU")


def type_a_weight(ui):
    x0, y0, x1, y1 = ui.canvas.scene.centre_lines([ui.edge("h5", "y")])[0]
    ui.click(((x0 + x1) / 2, (y0 + y1) / 2))
    ui.type("3\n")


ACTIONS = {  # name: the clicks in Playground, the action, and how to see that it worked
    "add a neuron": (1, lambda ui: ui.click_head("plus", 1), lambda ui: shape(ui) == [2, 5, 2, 1]),
    "remove a neuron": (1, lambda ui: ui.click_head("minus", 1), lambda ui: shape(ui) == [2, 3, 2, 1]),
    "add a layer": (1, lambda ui: ui.click_head("insert", 2), lambda ui: shape(ui) == [2, 4, 2, 2, 1]),
    "remove a layer": (1, lambda ui: ui.click_head("remove", 2), lambda ui: shape(ui) == [2, 4, 1]),
    "change the activation": (2, pick_relu, lambda ui: hidden_activations(ui) == {"relu"}),
    "see a neuron": (0, lambda ui: ui.move(ui.body("h2")), lambda ui: plotted(ui) == "h2"),
    "set a weight": (1, type_a_weight, lambda ui: ui.weight("h5", "y") == 3),
}


@pytest.mark.parametrize("name", ACTIONS)
def test_no_more_clicks_than_in_playground(ui, name):
    limit, act, worked = ACTIONS[name]
    ui.window.resize(1366, 740)
    ui.open(project_for_data(generate("circle", 200), [4, 2], "tanh"))
    assert not worked(ui)
    clicks = Clicks()
    QApplication.instance().installEventFilter(clicks)
    try:
        act(ui)
    finally:
        QApplication.instance().removeEventFilter(clicks)
    assert worked(ui)
    assert min(limit, 1) <= clicks.count <= limit
