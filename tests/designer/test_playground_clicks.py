"""Each of TensorFlow Playground's actions takes no more clicks here than it does there."""

import pytest
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication, QCheckBox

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


def regions(ui):
    return ui.window.workspace.plots.pages["regions"]


def pick_relu(ui):
    ui.click_head("activation", 1)
    ui.choose("Every hidden layer", "ReLU")


def type_a_weight(ui):
    x0, y0, x1, y1 = ui.canvas.scene.centre_lines([ui.edge("h5", "y")])[0]
    ui.click(((x0 + x1) / 2, (y0 + y1) / 2))
    ui.type("3\n")


def point_at_a_neuron(ui):
    ui.move((5, 300))
    ui.move(ui.body("h2"))


def ticking(text):
    def tick(ui):
        box = next(b for b in ui.window.findChildren(QCheckBox) if b.isVisible() and b.text() == text)
        ui.click((8, box.height() / 2), box)

    return tick


def type_a_bias(ui):
    point_at_a_neuron(ui)
    ui.click(ui.canvas.scene.bias_tag(ui.network.index("h2"))[1].center())
    ui.type("3\n")


def pick_a_surface(ui):
    QTimer.singleShot(0, lambda: ui.choose("Hill data"))  # the button waits for its menu
    ui.click(widget=ui.window.data_shelf.more)
    ui.settle()


def choosing(title, setting, value):
    def choose(ui):
        field = ui.find(title, within=ui.window.workspace.side)
        ui.click(widget=field.childAt(field.width() - 14, field.height() // 2))
        ui.choose(str(value))

    return 2, choose, lambda ui: getattr(ui.session.project.training, setting) == value


def on_the_shelf(control, **recipe):
    def worked(ui):
        return all(getattr(ui.session.project.data.recipe, key) == value for key, value in recipe.items())

    return 1, lambda ui: (ui.click(widget=control(ui.window.data_shelf)), ui.settle()), worked


ACTIONS = {  # name: the clicks in Playground, the action, and how to see that it worked
    "add a neuron": (1, lambda ui: ui.click_head("plus", 1), lambda ui: shape(ui) == [2, 5, 2, 1]),
    "remove a neuron": (1, lambda ui: ui.click_head("minus", 1), lambda ui: shape(ui) == [2, 3, 2, 1]),
    "add a layer": (1, lambda ui: ui.click_head("insert", 2), lambda ui: shape(ui) == [2, 4, 2, 2, 1]),
    "remove a layer": (1, lambda ui: ui.click_head("remove", 2), lambda ui: shape(ui) == [2, 4, 1]),
    "change the activation": (2, pick_relu, lambda ui: hidden_activations(ui) == {"relu"}),
    "see a neuron": (0, point_at_a_neuron, lambda ui: regions(ui).plotted.title == "h2"),
    "set a weight": (1, type_a_weight, lambda ui: ui.weight("h5", "y") == 3),
    "set a bias": (1, type_a_bias, lambda ui: ui.network.nodes[ui.network.index("h2")].bias == 3),
    "add a feature": (1, ticking("x1²"), lambda ui: shape(ui) == [3, 4, 2, 1]),
    "leave out an input": (1, ticking("x2"), lambda ui: ui.network.index("x2") not in ui.network.sources),
    "discretize or not": (1, ticking("Shades"), lambda ui: not regions(ui).plotted.as_classes),
    # Playground takes two clicks for the problem type, and shows its first data set.
    "change to regression": (2, pick_a_surface, lambda ui: ui.session.project.data.source == "Hill"),
    "change the rate": choosing("Rate", "rate", 0.3),
    "change the batch": choosing("Batch", "batch", 10),
    "choose a data set": on_the_shelf(lambda shelf: shelf.tiles["moons"], name="moons"),
    "add noise": on_the_shelf(lambda shelf: shelf.noise, noise=0.25),
    "draw new points": on_the_shelf(lambda shelf: shelf.new_points, seed=1),
    "hold out rows": (
        1,
        lambda ui: ui.click(widget=ui.window.data_shelf.share),
        lambda ui: regions(ui).legend.held_out == "test",  # Playground takes another click to show them
    ),
    "regularize with L2": choosing("L2", "l2", 0.003),
    "regularize with L1": choosing("L1", "l1", 0.003),
}
OF_THE_RUN = {
    "play": (1, lambda ui: ui.push("▶  Train"), lambda ui: ui.window.training.going),
    "step": (1, lambda ui: ui.push("Step"), lambda ui: ui.document.modified),
    "start again": (1, lambda ui: ui.push("New weights"), lambda ui: ui.document.modified),
}


@pytest.fixture
def circle(ui):
    ui.window.resize(1366, 740)
    project = project_for_data(generate("circle", 200), [4, 2], "tanh")
    ui.open(project.but(training=project.training.but(epochs=10**9)))
    return ui


@pytest.mark.parametrize("name", ACTIONS | OF_THE_RUN)
def test_no_more_clicks_than_in_playground(circle, qtbot, name):
    ui, (limit, act, worked) = circle, (ACTIONS | OF_THE_RUN)[name]
    assert not worked(ui)
    clicks = Clicks()
    QApplication.instance().installEventFilter(clicks)
    try:
        act(ui)
    finally:
        QApplication.instance().removeEventFilter(clicks)
    qtbot.waitUntil(lambda: worked(ui))
    assert min(limit, 1) <= clicks.count <= limit


@pytest.mark.parametrize("name", [name for name in ACTIONS if name not in ("set a weight", "set a bias")])
def test_the_run_goes_on(circle, qtbot, name):
    ui, (_, act, worked) = circle, ACTIONS[name]
    ui.push("▶  Train")
    qtbot.waitUntil(lambda: ui.document.streaming, timeout=30_000)
    act(ui)
    assert worked(ui)
    weights = ui.network.weights.tolist()
    qtbot.waitUntil(lambda: ui.network.weights.tolist() != weights, timeout=30_000)
    assert ui.window.training.going and worked(ui)


def test_pause_is_one_click(circle, qtbot):
    circle.push("▶  Train")
    qtbot.waitUntil(lambda: circle.document.streaming, timeout=30_000)
    circle.push(circle.session.commands["train"].iconText())
    assert not circle.window.training.going
