"""From Run until every dot is painted, and the window's turns meanwhile."""

import time

from windows import idle, row, window_on

from neurodraft.core.network.layers import layered
from neurodraft.core.project import Project


def timed(ui):
    panel, began = ui.page("Experiment"), time.perf_counter()
    ui.push("Run")
    turns = idle(60, lambda: not ui.window.experiments.running)
    panel.view.repaint()
    assert len(panel.view.targets) == ui.session.project.experiment.sweep.run_count == 400
    return time.perf_counter() - began, turns


def rows():
    xor = Project(layered([2, 2, 1])).with_targets([[0], [1], [1], [0]]).with_settings(epochs=2000)
    with window_on(xor, "Experiment") as ui:
        idle(2)  # the user reads the form
        (first, early), *later = (timed(ui) for _ in range(8))
        times = sorted(seconds for seconds, _ in later)
        yield "400 runs of XOR, 2,000 epochs each, in the window", times[3], {}, f"the first {first:.2f} s"
        yield row("A turn of the window during the first", early)
        yield row("A turn of the window during the others", [turn for _, turns in later for turn in turns])
