import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from neurodraft.core.network.layers import layered
from neurodraft.designer.plots.hidden_space import HiddenSpace
from neurodraft.designer.plots.regions import Regions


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
    assert kind is HiddenSpace or view.plotted.as_classes == as_classes
