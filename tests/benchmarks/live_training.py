"""Training flat out with the window live, beside the command's own loop. Needs a display, or xvfb-run."""

import gc
import os
import tempfile
import time

import numpy as np

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.training.run import train, warm_up
from neurodraft.designer import app

SECONDS = 2.0


def timed(project):
    began = time.perf_counter()
    train(project)
    return time.perf_counter() - began


def watched(window, project, speed, seconds):
    """Seconds taken, frames shown, and the gaps between the turns of an idle timer."""
    from PySide6.QtCore import QEventLoop, QTimer

    from neurodraft.designer.state.changes import Change
    from neurodraft.designer.state.training import Trainer

    session, loop, turns, frames = window.session, QEventLoop(), [], []
    trainer = session.part(Trainer)
    session.document.open(project)
    window.workspace.turn_to("Training")
    trainer.set_speed(speed)
    trainer.step()
    session.jobs.finish()

    def turn():
        turns.append(time.perf_counter())
        if not trainer.going or turns[-1] - turns[0] > seconds:
            loop.quit()

    def count(change):
        frames.append(Change.WEIGHTS in change)

    timer = QTimer(interval=1)
    timer.timeout.connect(turn)
    QTimer.singleShot(300, lambda: (trainer.train(), timer.start(), session.document.changed.connect(count)))
    loop.exec()
    timer.stop()
    trainer.pause()
    session.document.changed.disconnect(count)
    return turns[-1] - turns[0], sum(frames), np.diff(turns)


def main():
    os.environ["NEURODRAFT_HOME"] = tempfile.mkdtemp()
    gc.disable()
    _qt, window = app.application(), app.open_window(None)
    warm_up()
    print("network       speed      share of the command's speed   frames/s   longest pause")
    for hidden in [8, 8], [32, 32], [128, 128]:
        project = project_for_data(generate("moons", 250, 0.2), hidden)
        epochs = int(SECONDS * 300 / timed(project.but(training=project.training.but(epochs=300))))
        project = project.but(training=project.training.but(epochs=epochs))
        alone = timed(project)
        for speed, limit in ("Flat out", 60), ("Automatic", SECONDS):
            taken, frames, gaps = watched(window, project, speed, limit)
            share = f"{alone / taken:.0%}" if speed == "Flat out" else ""
            name = "-".join(map(str, [2, *hidden, 1]))
            print(f"{name:14}{speed:11}{share:31}{frames / taken:<11.0f}{gaps.max() * 1000:.0f} ms")
    window.session.document.open(project)
    window.close()


if __name__ == "__main__":
    main()
