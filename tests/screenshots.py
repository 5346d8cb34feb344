"""Make the docs' screenshots from a real window."""

import os
import tempfile
import time
from pathlib import Path

from driver import Driver
from PySide6.QtWidgets import QApplication

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.designer import app
from neurodraft.designer.widgets.theme import theme
from neurodraft.designer.window import SIZE

IMAGES = Path(__file__).parent.parent / "docs" / "images"


def run_for(seconds, until=lambda: False):
    end = time.monotonic() + seconds
    while time.monotonic() < end and not until():
        QApplication.processEvents()
        time.sleep(0.005)


def shoot(ui, name):
    ui.session.hint("")
    run_for(0.7)
    ui.window.grab().save(str(IMAGES / f"{name}.png"))


with tempfile.TemporaryDirectory() as home:
    os.environ["NEURODRAFT_HOME"] = home
    app.application(display=False)
    ui = Driver(app.open_window(None))
    ui.window.resize(*SIZE)
    ui.window.banner.dismiss()
    ui.canvas.fit()
    shoot(ui, "window")

    theme.apply("dark")
    ui.document.open(project_for_data(generate("spirals", 400, 0.05), [8, 8], test_share=0.2), name="Spirals")
    ui.command("train")
    run_for(120, lambda: ui.document.history.undo_label)
    ui.session.selection.set(ui.network.structure.hidden[:1])
    shoot(ui, "training")
    ui.document.open(ui.session.project)
    ui.window.close()
