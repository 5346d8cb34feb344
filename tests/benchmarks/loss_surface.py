"""Frames while the point on the loss surface is dragged, and the time until a surface is drawn in full."""

import time

from windows import dragging, idle, row, window_on

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate


def rows():
    for hidden in ([], [8, 8], [30, 30]):
        name = "-".join(map(str, [2, *hidden, 1]))
        with window_on(project_for_data(generate("spirals", 500), hidden, "tanh"), "Loss surface") as ui:
            view = ui.page("Loss surface")
            for what, edges in (("a curve", [0]), ("contours with a race", [0, 1])):
                began = time.perf_counter()
                ui.session.selection.set([], edges)
                idle(10, lambda ui=ui: not ui.session.jobs.busy)
                note = f"drawn in full after {time.perf_counter() - began:.2f} s"
                if len(edges) == 2:
                    view.race()
                    idle(2)
                start = view.point.pixel(view.plot.frame).toTuple()
                times = dragging(ui, start, view.plot.viewport(), (30, 15))
                yield row(f"Dragging the point on {what}, {name}", times, note=note)
