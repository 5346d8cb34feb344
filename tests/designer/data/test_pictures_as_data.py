"""Folders of images, pixel tables and encoders, in the window and by command."""

import csv

import numpy as np
import pytest
from data.test_data_dialogs import accept, drop
from pixel_rows import pictures
from PySide6.QtGui import QImage

from neurodraft.core import BadInput, load
from neurodraft.core.data.generators import generate
from neurodraft.core.data.pixels.columns import shape_of
from neurodraft.core.data.tables import ReadOptions
from neurodraft.core.errors import no_progress
from neurodraft.core.network.layers import describe
from neurodraft.core.network.pictures import PictureShape, picture_shape
from neurodraft.designer.cli.main import main
from neurodraft.designer.data.image_files import open_file_or_folder


def write_image(path, levels):
    path.parent.mkdir(parents=True, exist_ok=True)
    levels = np.asarray(levels, np.uint8)
    rgb = np.ascontiguousarray(np.broadcast_to(np.atleast_3d(levels), (*levels.shape[:2], 3)))
    assert QImage(rgb.data, rgb.shape[1], rgb.shape[0], rgb.strides[0], QImage.Format.Format_RGB888).save(
        str(path)
    )


def read(folder, shape=None):
    return open_file_or_folder(folder, ReadOptions(picture=shape), no_progress)


@pytest.fixture
def folder(tmp_path):
    for row, levels in enumerate(pictures(generate("digits", 30))):
        write_image(tmp_path / "shapes" / str(row % 10) / f"{row:02}.png", levels.reshape(8, 8))
    return tmp_path / "shapes"


def test_a_folder_gives_each_image_s_levels_and_class(folder):
    (folder / "3" / "notes.txt").write_text("x")
    (folder / "3" / "._03.png").write_text("what macOS leaves behind")
    table = read(folder)
    order = np.argsort(np.arange(30) % 10, kind="stable")
    assert np.array_equal(pictures(table.data), pictures(generate("digits", 30))[order])
    assert [table.data.by_name["class"].cell(row) for row in range(30)] == [str(n % 10) for n in order]
    assert table.notes == ("30 images, read as 8×8", "1 other file or folder left out")


def test_large_images_shrink_to_the_mean_and_keep_their_colour(tmp_path):
    write_image(tmp_path / "a" / "1.PNG", np.tile([[(250, 0, 10), (50, 0, 10)]], (64, 64, 1)))
    data = read(tmp_path).data
    assert shape_of(data) == (3, 16, 32) and pictures(data).reshape(3, -1).T.tolist() == [[150, 0, 10]] * 512
    assert pictures(read(tmp_path, PictureShape(1, 1, 2)).data).tolist() == [[46, 46]]


def test_a_folder_that_cannot_be_read_says_why(folder):
    with pytest.raises(BadInput, match="Open one of the folders inside it: “shapes”"):
        read(folder.parent)
    (folder / "7" / "cut.png").write_bytes(b"\x89PNG")
    with pytest.raises(BadInput, match=r"cut\.png.*damaged"):
        read(folder)


def test_commands_take_a_folder(folder, tmp_path, capsys):
    net = str(tmp_path / "n.ndraft")
    assert not main(["new", "--data", str(folder), "--picture", "4x6", "-o", net])
    assert not main(["train", net, str(folder), "-o", net, "--epochs", "300"])
    assert picture_shape(load(net).network) == (1, 4, 6)
    capsys.readouterr()
    assert not main(["eval", net, str(folder), "--keep", "--classes"])
    rows = list(csv.reader(capsys.readouterr().out.splitlines()))[1:]
    assert rows[0][0] == "0/00.png" and [row[1] for row in rows] == [row[-1] for row in rows]


def test_a_class_is_marked_on_a_private_folder_as_on_the_same_rows_in_a_table(folder, tmp_path, capsys):
    seen, private, task, net = (str(tmp_path / name) for name in ("s.csv", "p.csv", "t.ndraft", "n.ndraft"))
    assert not main(["generate", "digits", "--rows", "40", "--seed", "1", "-o", seen])
    assert not main(["generate", "digits", "--rows", "30", "-o", private])
    assert not main(["new", "--data", seen, "-o", task])
    assert not main(["train", task, seen, "-o", net, "--epochs", "60"])
    marks = []
    for rows in (private, str(folder)):
        capsys.readouterr()
        assert not main(["grade", task, net, "--data", rows])
        marks += csv.DictReader(capsys.readouterr().out.splitlines())
    assert marks[0]["correct"] == marks[1]["correct"] and int(marks[1]["correct"]) > 9
    assert float(marks[0]["loss"]) == pytest.approx(float(marks[1]["loss"])) and marks[1]["total"] == "30"


def test_a_dropped_folder_is_previewed_and_can_be_resized(ui, folder):
    dialog = drop(ui, folder)
    assert dialog.pictures.isVisible() and dialog.picture.placeholderText() == "8×8"
    dialog.picture.setFocus()
    ui.type("5x5")
    ui.settle()
    accept(ui)
    assert picture_shape(ui.network) == (1, 5, 5) and len(ui.network.outputs) == 10


def test_a_picture_is_declared_in_the_preview(ui, tmp_path):
    np.savetxt(tmp_path / "t.csv", np.random.default_rng(0).integers(0, 3, (30, 13)), "%d", ",")
    dialog = drop(ui, tmp_path / "t.csv")
    assert not dialog.pictures.isVisible()
    dialog.picture.setFocus()
    ui.type("3x4")
    ui.settle()
    assert dialog.pictures.isVisible()
    accept(ui)
    assert picture_shape(ui.network) == (1, 3, 4)


def test_an_encoder_is_one_choice_in_the_preview(ui, tmp_path):
    np.savetxt(tmp_path / "t.csv", np.eye(8), "%d", ",")
    dialog = drop(ui, tmp_path / "t.csv")
    ui.press("End")
    ui.settle()
    assert dialog.columns.roles == ["both"] * 8
    accept(ui)
    assert describe(ui.network).startswith("8-3-8")


def test_an_encoder_of_digits_is_one_command_and_shows_its_code_by_class(ui, folder):
    drop(ui, folder)
    accept(ui)
    ui.command("encoder_for_data")
    ui.settle()
    plot = ui.page("Hidden space")
    assert describe(ui.network).startswith("8×8-32-2-32-8×8") and plot.layer == 1
    assert plot.legend.classes == list("0123456789")
    assert plot.unfolding.scene.points.classes.tolist() == np.repeat(range(10), 3).tolist()
