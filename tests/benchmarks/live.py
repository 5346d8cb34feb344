"""Training with the window live: its frames, and its speed flat out beside the command's own loop."""

import statistics
import time

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication
from timing import seconds
from windows import idle, row, window_on

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.training.run import train
from neurodraft.designer.document.changes import Change
from neurodraft.designer.training.training_thread import SPEEDS

SECONDS = 3.0


def with_epochs(project, epochs):
    return project.but(training=project.training.but(epochs=epochs))


def flat_out(ui, project):
    trainer, loop, watch = ui.window.training, QEventLoop(), QTimer(interval=10)
    ui.open(project)
    trainer.set_speed(SPEEDS["flat_out"])
    watch.timeout.connect(lambda: trainer.going or loop.quit())
    began = time.perf_counter()
    ui.command("train")
    watch.start()
    loop.exec()
    taken = time.perf_counter() - began
    watch.stop()
    assert trainer.epochs == project.training.epochs
    return taken, ui.network.weights.tolist()


def frames_of_a_run(ui, duration):
    """All the time that the window's thread is busy, from one showing of new weights to the next."""
    marks, busy, end = [], 0.0, time.perf_counter() + duration

    def mark(change):
        if Change.WEIGHTS in change:
            marks.append(busy + time.perf_counter() - began)

    ui.document.changed.connect(mark)
    while (began := time.perf_counter()) < end:
        QApplication.processEvents()
        busy += time.perf_counter() - began
        time.sleep(0.001)
    ui.document.changed.disconnect(mark)
    return np.diff(marks)


def rows():
    for hidden in [8, 8], [30, 30]:
        name, project = (
            f"2-{hidden[0]}-{hidden[1]}-1",
            project_for_data(generate("spirals", 250, 0.1), hidden),
        )
        with window_on(with_epochs(project, 10**6), "Training") as ui:
            ui.session.selection.set(project.network.structure.hidden[:1])
            ui.command("train")
            idle(20, lambda: ui.document.streaming)
            frames = frames_of_a_run(ui, 4)
            yield row(f"A frame of training, {name}", frames, note=f"{len(frames) / 4:.0f} a second")

            project = with_epochs(
                project, int(SECONDS * 500 / seconds(lambda p=project: train(with_epochs(p, 500))))
            )
            ours, alone = [], []
            for _ in range(3):
                taken, weights = flat_out(ui, project)
                ours.append(taken)
                began = time.perf_counter()
                trained = train(project)
                alone.append(time.perf_counter() - began)
                assert trained.project.network.weights.tolist() == weights
            peers = {"the command's loop": statistics.median(alone)}
            yield (
                f"Training flat out with the window live, {name}",
                statistics.median(ours),
                peers,
                "same weights",
            )
