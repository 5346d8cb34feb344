"""Figures, the File menu's ways in and out, and the desktop entry."""

import runpy
from xml.etree import ElementTree

import numpy as np
import pytest
from mixed import ODD_NAMES
from networks import build, xor
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from neurodraft.core import Node, Project, evaluate, save
from neurodraft.core.network.layers import layered
from neurodraft.designer.figures import output, views

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize("name", ["network", "regions", "hidden"])
def test_a_vector_figure_has_real_text_and_no_bitmap(ui, name):
    drawing = ElementTree.fromstring(views.make(ui.session, name, output.svg))
    assert not [part for part in drawing.iter() if part.tag.endswith("image")]
    assert "AND" in "".join(drawing.itertext())


def test_a_figure_of_a_slice_says_where_the_other_inputs_are(ui):
    ui.open(layered([3, 2, 1]))
    assert b"x1, with x3 = 0" in views.make(ui.session, "regions", output.svg)


def test_odd_names_stay_text_and_whole(ui):
    names = [*ODD_NAMES, "bell\x07"]
    ui.open(build([*names, Node("y", "output")], [(name, "y", 1) for name in names]))
    text = "".join(ElementTree.fromstring(views.make(ui.session, "network", output.svg)).itertext())
    for name in ("<b>x</b><img src=a>", "a & b", "w" * 500, "🙂"):
        assert name in text


@pytest.mark.parametrize("name", ["network", "regions"])
def test_the_print_style_has_no_colour(ui, name):
    image = views.make(ui.session, name, output.image, grey=True)
    red, green, blue, _ = np.array(image.constBits(), int).reshape(-1, 4).T
    assert min(image.width(), image.height()) >= 600
    assert (abs(red - blue) + abs(red - green) > 30).mean() < 0.01  # the edges of letters may be tinted


def test_the_dialog_saves_and_copies(ui, tmp_path):
    ui.press("Ctrl+Shift+E")
    ui.find("Figure").setFocus()
    ui.press("End")
    assert "no experiment" in QApplication.activeModalWidget().preview.text()
    ui.press("Up")
    assert "nothing" in QApplication.activeModalWidget().preview.text()
    ui.press("Home")
    ui.push("Copy")
    assert QApplication.clipboard().image().width() >= 600
    ui.press("Ctrl+Shift+E")
    ui.choose_file(tmp_path / "figure")
    ui.push("Save…")
    assert "XOR" in (tmp_path / "figure.svg").read_text("utf-8")


@pytest.mark.parametrize("suffix, view", [("png", "window"), ("svg", "network"), ("pdf", "regions")])
def test_render_gives_the_same_bytes_and_touches_no_preferences(
    cli_process, tmp_path, monkeypatch, suffix, view
):
    monkeypatch.setenv("NEURODRAFT_HOME", str(tmp_path / "home"))
    save(Project(xor()), tmp_path / "n.ndraft")
    for name, scale in (("a", "1"), ("b", "2")):
        monkeypatch.setenv("QT_SCALE_FACTOR", scale)
        done = cli_process("render", "n.ndraft", "-o", f"{name}.{suffix}", "--view", view)
        assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()
    assert suffix != "png" or QImage(str(tmp_path / "a.png")).size().toTuple() == (1400, 880)
    assert not (tmp_path / "home").exists()


def test_exports_and_an_import_through_the_menu(ui, tmp_path):
    for name, file in (("numpy", "net.py"), ("onnx", "net.onnx")):
        ui.choose_file(tmp_path / file)
        ui.command(f"export {name}")
        ui.settle()
    assert runpy.run_path(tmp_path / "net.py")["predict"](CORNERS)[:, 0].tolist() == [0, 1, 1, 0]
    ui.press("Ctrl+N")
    ui.choose_file(tmp_path / "net.onnx")
    ui.command("import_onnx")
    ui.settle()
    assert evaluate(ui.network, CORNERS)[:, 0].tolist() == [0, 1, 1, 0]
    assert ui.document.path is None


def test_a_pasted_playground_link_opens(ui):
    QApplication.clipboard().setText("https://playground.tensorflow.org/#dataset=xor&networkShape=3")
    ui.press("Ctrl+V")
    assert ui.window.status.summary.text().startswith("2-3-1")
    assert len(ui.session.live.samples) == 500
