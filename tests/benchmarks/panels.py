"""The longest that the window goes without a turn of its loop, for each tab and command, small and large."""

import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication
from windows import idle, window_on

from neurodraft.core.building import project_for_data
from neurodraft.core.data.column import Column
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.data.generators import generate
from neurodraft.core.network import edits
from neurodraft.designer.document.large_edits import read_ahead
from neurodraft.designer.files.commands import open_project, save_project


def table(rows, inputs, classes):
    rng = np.random.default_rng(0)
    columns = [Column(f"c{n}", rng.normal(size=rows)) for n in range(inputs)]
    return Dataset((*columns, Column("class", rng.integers(classes, size=rows) * 1.0, role="target")))


def projects():
    yield "2-8-8-1, 500 rows", project_for_data(generate("spirals", 500), [8, 8])
    yield "784-64-10, 2,000 rows", project_for_data(table(2_000, 784, 10), [64], "relu")
    yield "10-16-3, 1,000,000 rows", project_for_data(table(1_000_000, 10, 3), [16])
    yield "2-700-700-1, 500 rows", project_for_data(generate("spirals", 500), [700, 700])


def pause(ui, act):
    """The longest gap between two runs of a timer, from `act` until its jobs are over."""
    beats = [time.perf_counter()]
    timer = ui.window.startTimer(1)
    ui.window.timerEvent = lambda _: beats.append(time.perf_counter())
    act()
    idle(0.3)
    idle(30, lambda: not ui.session.jobs.busy or ui.document.streaming)
    ui.window.killTimer(timer)
    return max(np.diff([*beats, time.perf_counter()]))


def acts(ui, project, path):
    def command(name):
        return lambda: ui.session.commands[name].trigger()

    hidden = project.network.structure.hidden
    yield "show", lambda: (read_ahead(ui.session, project), ui.document.open(project))
    for tabs in ui.window.workspace.groups[:2]:
        for name in tabs.offered[::-1]:
            yield name, lambda name=name: ui.window.workspace.turn_to(name)
    yield "select", lambda: ui.session.selection.set(hidden[:1])
    yield "set a weight", lambda: ui.document.edit_network("Set", lambda n: edits.set_weights(n, [0], 0.5))
    for name in ("delete", "undo", "add_hidden", "tidy", "select_all", "copy"):
        yield name, command(name)
    yield "select", lambda: ui.session.selection.set(hidden[:3])
    for name in ("copy", "paste", "undo", "undo", "undo", "train"):
        yield name, command(name)
    yield "training", lambda: idle(1)
    yield "pause", command("train")
    yield "save", lambda: save_project(ui.context, path)
    yield "open", lambda: open_project(ui.context, path)


def rows():
    for title, project in projects():
        with window_on(project.but(data=None)) as ui, tempfile.TemporaryDirectory() as folder:
            pauses = {}
            for name, act in acts(ui, project, Path(folder, "n.ndraft")):
                pauses[name] = max(pause(ui, act), pauses.get(name, 0))
                assert not QApplication.activeModalWidget()
        worst = sorted(pauses, key=pauses.get, reverse=True)
        over = [name for name in worst if pauses[name] > 0.1]
        note = ", ".join(f"{name} {pauses[name] * 1000:.0f} ms" for name in over or worst[:1])
        yield f"Longest pause in {len(pauses)} tabs and commands, {title}", pauses[worst[0]], {}, note
