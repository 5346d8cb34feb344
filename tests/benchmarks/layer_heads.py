"""From a click on a layer head, or pointing at a neuron, until the canvas and the plot are painted."""

import time
from functools import partial

from PySide6.QtWidgets import QApplication
from windows import frames, idle, row, window_on

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate


def timed(ui, first, second):
    """Do the two in turn, with a rest after each. The plot must have a new map every time."""
    region_map, times = ui.page("Regions").region_map, []

    def until_shown(act, _frame):
        before, deadline = region_map.shown, time.monotonic() + 1
        act()
        while region_map.shown is before:  # a move of the mouse comes back through the display
            assert time.monotonic() < deadline
            QApplication.processEvents()

    for act in [first, second] * 15:
        times += frames(partial(until_shown, act), 1)
        idle(0.05)
    return times


def rows():
    for hidden, activation in (([4, 2], "tanh"), ([8] * 6, "tanh"), ([8, 8], "relu"), ([30, 30], "tanh")):
        name = f"2-{'-'.join(map(str, hidden))}-1 {activation}"
        with window_on(project_for_data(generate("spirals", 500), hidden, activation)) as ui:
            click, neuron = ui.click_head, ui.network.nodes[ui.network.structure.layers[-2][0]].name
            for work, first, second in (
                ("A neuron more or less", partial(click, "plus", 2), partial(click, "minus", 2)),
                ("A layer more or less", partial(ui.press, "Y"), partial(ui.press, "Shift+Y")),
                ("Pointing at a neuron", lambda n=neuron: ui.move(ui.body(n)), partial(ui.move, (5, 300))),
            ):
                yield row(f"{work}, {name}", timed(ui, first, second))
