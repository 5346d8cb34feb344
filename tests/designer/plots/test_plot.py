import numpy as np
import pytest
from mixed import start
from PySide6.QtGui import QRegion

from neurodraft.core.geometry.plane import Box


def test_the_inside_of_a_plot_is_painted_alone_as_it_is_with_its_axes(ui):
    regions = ui.page("Regions")
    regions.finish()
    viewport, inside = regions.plot.viewport(), regions.plot._inside()
    whole = viewport.grab().toImage()
    alone = whole.copy()
    alone.fill(0)
    # In its own place, as on the screen: a shifted painter rounds the edges of lines differently.
    viewport.render(alone, inside.topLeft(), QRegion(inside))
    assert alone.copy(inside) == whole.copy(inside)


def test_ticks_are_never_rescaled(ui):
    plot = ui.page("Regions").plot
    plot.show_box(Box(-0.5, 0.5, 2e6, 3e6))
    plot.restyle()
    assert [axis.autoSIPrefixScale for axis in plot.axes.values()] == [1, 1]


def test_a_short_axis_title_stands_upright(ui):
    plot = ui.page("Regions").plot
    assert plot.axes["left"].label.rotation() == 0
    plot.set_titles("length", "petal width")
    assert plot.axes["left"].label.rotation() == -90


@pytest.mark.parametrize(
    ("low", "span", "title"),
    [(1.7e9, 300, "x1 − 1,700,000,000"), (-5000, 0.002, "x1 + 5,000"), (2020, 4, "x1"), (1e9, 1e9, "x1")],
)
def test_ticks_far_from_zero_are_short_and_differ(ui, low, span, title):
    plot = ui.page("Regions").plot
    plot.show_box(Box(low, low + span, 0, 1))
    axis, values = plot.axes["bottom"], np.linspace(low, low + span, 5)
    texts = axis.tickStrings(values, 1, span / 4)
    assert axis.label.toPlainText().strip() == title and max(map(len, texts)) <= 7
    read = [float(text.replace("−", "-")) + axis.offset for text in texts]
    assert read == pytest.approx(values, rel=0, abs=span / 100)


def test_a_click_ends_when_its_plot_gives_way_to_another(ui):
    viewport = ui.page("Regions").plot.viewport()
    spot = viewport.width() * 0.85, viewport.height() * 0.1
    ui.hold(spot, spot, viewport)
    ui.open(start("pictures"))
    ui.release(spot, viewport)
    assert not ui.session.live.probe_is_chosen
