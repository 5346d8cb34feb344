"""From a click on a thumbnail or a feature's tick until the canvas and the plot are painted."""

from functools import partial

from PySide6.QtWidgets import QCheckBox
from timing import seconds
from windows import frames, idle, row, training, window_on

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate


def timed(ui, widgets):
    """Click them in turn, with a rest after each. The plot must have a new map every time."""
    region_map, times = ui.page("Regions").region_map, []
    for find in widgets * (24 // len(widgets)):
        idle(0.1)
        before, widget = region_map.shown, find()
        times += frames(lambda _, widget=widget: ui.click((8, widget.height() / 2), widget), 1)
        assert region_map.shown is not before
    return times


def square_tick(bar):
    return next(box for box in bar.findChildren(QCheckBox) if box.text() == "x1²")


def first_digits():
    with window_on(project_for_data(generate("circle"), [4, 2], test_share=0.2)) as ui:
        click = partial(ui.click, None, ui.window.data_shelf.tiles["digits"])
        yield "The digits' thumbnail", seconds(click), {}, "the first time"
        yield "From Train until the first weights show, digits", seconds(partial(training, ui, 0)), {}, ""


def rows():
    yield from first_digits()
    for tab in ("Table", "Training"):
        with window_on(project_for_data(generate("circle"), [4, 2], test_share=0.2), tab) as ui:
            tiles, bar = ui.window.data_shelf.tiles, ui.window.feature_bar
            sets = [partial(tiles.get, name) for name in ("quadrants", "spirals", "moons", "circle")]
            tick = [partial(square_tick, bar)]
            yield row(f"Another data set, 2-4-2-1, {tab} tab", timed(ui, sets))
            yield row(f"A feature more or less, {tab} tab", timed(ui, tick))
            yield row(
                f"A set with a new network, {tab} tab", timed(ui, [partial(tiles.get, "sine"), sets[-1]])
            )
