"""Whether memory stays flat through ten minutes of training and 10,000 edits."""

import gc
import time
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from windows import idle, window_on

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.network import edits


def megabytes():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    return round(int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20)


def rows():
    project = project_for_data(generate("spirals", 250, 0.1), [8, 8])
    with window_on(project, "Training") as ui:
        ui.window.training.set_endless(True)
        began, held = time.perf_counter(), []
        ui.command("train")
        for _ in range(10):
            for _ in range(60):
                idle(1)
                gc.collect(1)
            held.append(megabytes())
        assert ui.document.streaming
        yield (
            "Training",
            time.perf_counter() - began,
            {},
            f"MB after each minute: {', '.join(map(str, held))}",
        )

        began, held = time.perf_counter(), []
        for number in range(10_000):
            if number % 10:
                ui.document.edit_network(
                    "Set", lambda n, w=number / 5_000: edits.set_weights(n, [int(w * 40)], w)
                )
            else:
                ui.session.selection.set([2 + number % 16])
                ui.document.edit_network("Rename", lambda n, name=f"n{number}": edits.rename(n, 2, name))
            QApplication.processEvents()
            if number % 100 == 99:
                megabytes()
            if number % 2_000 == 1_999:
                held.append(megabytes())
        yield (
            "10,000 edits",
            time.perf_counter() - began,
            {},
            f"MB after each 2,000: {', '.join(map(str, held))}",
        )
