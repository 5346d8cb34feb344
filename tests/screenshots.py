"""Make the docs' pictures by following the guide in a real window. Name scenes to make only theirs."""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from driver import LEFT, NONE, Driver
from mouse_digits import mouse_digits
from PySide6.QtCore import QPoint, QPointF, QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.designer import app
from neurodraft.designer.widgets.theme import theme

IMAGES = Path(__file__).parent.parent / "docs" / "images"
LAPTOP = 1280, 740
"""At this size, each half of the window is about as wide as a page of the manual."""


def rest(ui):
    """Wait until runs have ended, and the views have caught up."""
    quiet_since = time.monotonic()
    while time.monotonic() < quiet_since + 1.5:
        ui.settle()
        time.sleep(0.01)
        if ui.window.training.going:
            quiet_since = time.monotonic()


def shoot(ui, name, *parts):
    """Save the part of the window that holds these widgets, or else all of it."""
    ui.session.hint("")
    rest(ui)
    window, area = parts[0].window() if parts else ui.window, QRect()
    for part in parts or [window]:
        area |= QRect(part.mapTo(window, QPoint()), part.size())
    window.grab(area).save(str(IMAGES / f"{name}.png"), quality=0)


def train(ui):
    ui.command("train")
    rest(ui)


def connect(ui, target, **weights):
    for source, weight in weights.items():
        ui.drag(ui.port(source), ui.body(target))
        ui.type(f"{weight}\n")
    ui.session.selection.set([])


def draw_digit(ui, wanted):
    pad = ui.page("Pictures").pad
    for stroke in next(strokes for digit, strokes in mouse_digits() if digit == wanted):
        points = [QPoint(*point) for point in (stroke * pad.width()).round().astype(int).tolist()]
        QTest.mousePress(pad, LEFT, NONE, points[0])
        for point in points[1:]:
            ui.move(point, pad)
        ui.release(points[-1], pad)


def made_up_flats(count=300):
    random = np.random.default_rng(1)
    area = random.integers(25, 120, count)
    distance = random.uniform(0.5, 15, count).round(1)
    floor = random.integers(0, 9, count)
    heating = random.choice(["gas", "electric", "district"], count)
    rent = 150 + area * (7 + 12 * np.exp(-distance / 4)) - 90 * (heating == "electric")
    rent = (rent + random.normal(0, 50, count)).round(-1).astype(int)
    rows = zip(range(1, count + 1), area, distance, floor, heating, rent, strict=True)
    return "\n".join(["id,area,distance,floor,heating,rent", *(",".join(map(str, row)) for row in rows)])


def window(ui, areas):
    ui.window.resize(1366, 740)  # room for the whole toolbar
    ui.settle()
    ui.canvas.fit()
    shoot(ui, "window")


def xor(ui, areas):
    ui.command("new")
    places = [(90, 70), (90, 215), (330, 70), (330, 215), (180, 350), (560, 145)]
    for kind, place in zip(["input", "input", "hidden", "hidden", "bias", "output"], places, strict=True):
        tile = ui.window.node_palette.tiles[kind]
        ui.drag(tile.rect().center(), tile.mapFromGlobal(ui.canvas.mapToGlobal(QPoint(*place))), tile)
    connect(ui, "h1", x1=1, x2=1, b1=-0.5)
    shoot(ui, "xor-first-neuron", areas.sidebar, areas.splitters["left"])
    connect(ui, "h2", x1=1, x2=1, b1=-1.5)
    connect(ui, "y1", h1=1, h2=-1, b1=-0.5)
    ui.document.edit("Set targets", lambda project: project.with_targets([0, 1, 1, 0]))
    shoot(ui, "xor-done", areas.main, areas.plots)
    train(ui)
    ui.push("Fix and train")
    rest(ui)
    ui.command("randomize")
    ui.command("working")
    rest(ui)
    ui.press("PgDown", "PgDown")
    rest(ui)
    ui.press(*["Right"] * 12)
    shoot(ui, "working", areas.splitters["left"])


def table(ui, areas):
    path = Path(os.environ["NEURODRAFT_HOME"], "flats.csv")
    path.write_text(made_up_flats(), encoding="utf-8")
    ui.context.open_path(path)
    rest(ui)
    preview = QApplication.activeModalWidget()
    preview.resize(900, 580)
    shoot(ui, "table-preview", preview)
    ui.push("New network")
    rest(ui)
    train(ui)
    shoot(ui, "table-training", areas.below)
    ui.page("Profiles")
    shoot(ui, "table-profiles", areas.below)


def digits(ui, areas):
    ui.command("data_set digits")
    rest(ui)
    train(ui)
    draw_digit(ui, 3)
    shoot(ui, "digits", areas.main, areas.plots)
    shoot(ui, "digits-pad", areas.plots)
    ui.session.selection.set(ui.network.structure.hidden[10:11])
    areas.turn_to("inspector")
    shoot(ui, "digits-neuron", areas.side)
    ui.click_head("activation", 1)
    ui.choose("Convolution…")
    ui.push("Apply")
    train(ui)
    shoot(ui, "convolution", areas.main)


def experiment(ui, areas):
    ui.command("experiment")
    rest(ui)
    ui.push("Run")
    rest(ui)
    ui.push("Fix and run")
    shoot(ui, "experiment", areas.main)
    chart = ui.page("Experiment").view
    stuck = next(target for target in chart.targets if not target.run.solved)
    ui.click(QPointF(*stuck.pixels[0]), chart)
    shoot(ui, "experiment-run", areas.plots)


def parts(ui, areas):
    ui.command("example Four-bit adder")
    for name in ("a0", "a2", "b0", "b1", "b2"):  # 5 + 7
        ui.click(ui.centre(name))
    ui.session.selection.set([])
    shoot(ui, "parts", areas.main)


def dark(ui, areas):
    theme.apply("dark")
    ui.document.open(project_for_data(generate("spirals", 400, 0.05), [8, 8], test_share=0.2), name="Spirals")
    train(ui)
    shoot(ui, "training", areas.main, areas.plots)


SCENES = {scene.__name__: scene for scene in (window, xor, table, digits, experiment, parts, dark)}

app.application(display=False)
for name in sys.argv[1:] or SCENES:
    with tempfile.TemporaryDirectory() as home:
        os.environ["NEURODRAFT_HOME"] = home
        ui = Driver(app.open_window(None))
        ui.window.resize(*LAPTOP)
        ui.window.banner.dismiss()
        ui.settle()
        ui.canvas.fit()
        SCENES[name](ui, ui.window.workspace)
        ui.document.open(ui.session.project)  # so that closing asks nothing
        ui.window.close()
