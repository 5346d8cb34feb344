"""Opening, pasting and generating data, and what that does to the open file."""

import csv
import sys

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from neurodraft.core import evaluate, load
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import GENERATORS, generate
from neurodraft.core.files import file_stem
from neurodraft.core.formats.project_file import dumps
from neurodraft.core.network import edits


@pytest.fixture
def birds(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "birds.csv"
    rows = [
        f"{['=auk', 'gull', 'tern'][n % 3]},{'NS'[n % 2]},{n % 3 + rng.random():.3f},{rng.random():.3f}"
        for n in range(60)
    ]
    path.write_text("\n".join(["kind,coast,wing,mass", *rows, "gull,NA,NA,NA"]))
    return path


def preview(ui):
    ui.settle()
    return QApplication.activeModalWidget()


def drop(ui, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    left, none = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    ui.window.dropEvent(QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, mime, left, none))
    return preview(ui)


def tick(ui, dialog, row, part):
    dialog.column_list.setFocus()
    dialog.column_list.setCurrentIndex(dialog.columns.index(row, part))
    ui.press("Space")
    ui.settle()


def accept(ui):
    ui.press("Return")
    ui.settle()
    assert QApplication.activeModalWidget() is None


def test_a_drop_needs_only_the_target(ui, birds):
    dialog = drop(ui, birds)
    assert dialog.target.currentText() == "mass"
    assert "1 row skipped" in dialog.skipped.text()
    ui.click((8, dialog.skipped.height() / 2), dialog.skipped)
    assert (dialog.rows.rowCount(), dialog.rows.headerData(0, Qt.Orientation.Vertical)) == (1, "line 62")
    assert not dialog.keep.isEnabled()
    dialog.target.setFocus()
    ui.type("k")
    accept(ui)  # before the plan for that target is ready
    assert ui.network.names(ui.network.outputs) == ["=auk", "gull", "tern"]
    assert ui.session.live.samples.test.sum() == 12
    assert ui.session.live.plane.x == 2  # only the wing tells the kinds apart
    expected = project_for_data(ui.session.project.data, test_share=0.2)
    assert dumps(ui.session.project) == dumps(expected)


def test_new_data_leaves_the_open_file_alone(ui, birds, tmp_path):
    ui.choose_file(tmp_path / "mine")
    ui.press("Ctrl+S")
    mine, before = tmp_path / "mine.ndraft", ui.session.project
    drop(ui, birds)
    accept(ui)
    assert (ui.document.path, ui.window.windowTitle()) == (None, "birds • — Neurodraft")
    ui.choose_file(tmp_path / "birds")
    ui.press("Ctrl+S")
    assert mine.read_bytes() == dumps(before)
    ui.press("Ctrl+Z")
    assert (ui.session.project, ui.document.path) == (before, mine)
    ui.press("Ctrl+Y")
    assert ui.document.path == tmp_path / "birds.ndraft"
    assert len(load(ui.document.path).data) == 61


def test_a_file_with_changes_is_asked_about(ui, birds, tmp_path):
    ui.choose_file(tmp_path / "mine")
    ui.press("Ctrl+S")
    ui.document.edit("Notes", lambda project: project.but(notes="keep me"))
    dialog = drop(ui, birds)
    ui.answer("Save")
    dialog.accept()
    assert (load(tmp_path / "mine.ndraft").notes, ui.document.name) == ("keep me", "birds")


def test_the_drawn_network_takes_pasted_rows(ui):
    weights = ui.network.weights
    QApplication.clipboard().setText("a\tb\tout\n0,1\t0,2\t0\n0,9\t0,1\t1\n1\t1\t0\n")
    ui.command("paste_data")
    preview(ui)
    ui.push("Use the drawn network")
    assert np.array_equal(ui.network.weights, weights)
    assert ui.session.live.samples.inputs.tolist() == [[0.1, 0.2], [0.9, 0.1], [1, 1]]
    assert not ui.session.live.samples.test.any()


def test_a_faulty_column_is_named_and_can_be_ignored(ui, tmp_path):
    (path := tmp_path / "t.txt").write_text("a,b,y\n1,2,0\n3,oops,1\n5,6,0\n7,8,1\n")
    dialog = drop(ui, path)
    assert "oops" in dialog.outcome.text()
    assert not dialog.ok.isEnabled()
    tick(ui, dialog, 1, 1)
    ui.push("New network")
    assert ui.network.names(ui.network.inputs) == ["a"]


@pytest.mark.parametrize("name", ["empty.csv", "broken.png", "broken.xlsx", "absent.csv"])
def test_a_bad_file_changes_nothing(ui, tmp_path, name):
    before = ui.session.project
    if name != "absent.csv":
        (tmp_path / name).write_bytes(b"PK\3\4\0" * name.startswith("broken"))
    assert drop(ui, tmp_path / name) is None
    assert name in ui.notice
    assert ui.session.project is before


def test_another_split_refits_the_scaling_and_keeps_the_outputs(ui):
    ui.open(project := project_for_data(generate("moons"), test_share=0.2))
    ui.command("columns")
    dialog = preview(ui)
    dialog.share.setFocus()
    ui.press("Ctrl+A")
    ui.type("150")
    assert "0 to 99" in dialog.outcome.text()
    ui.press("Backspace")
    accept(ui)
    assert ui.session.live.samples.test.sum() == 30
    samples = ui.session.live.samples
    assert ui.network.structure.offsets[:2] == pytest.approx(samples.inputs[~samples.test].mean(axis=0))
    assert evaluate(ui.network, samples.inputs) == pytest.approx(evaluate(project.network, samples.inputs))


def test_rows_that_were_trained_on_are_tested_on_a_new_network(ui):
    ui.open(project_for_data(generate("moons"), test_share=0.2).with_learnt_rows())
    ui.command("columns")
    dialog = preview(ui)
    assert dialog.keep.isDefault()
    dialog.share.setFocus()
    ui.press("Ctrl+A")
    ui.type("50")
    ui.settle()
    assert dialog.ok.isDefault() and "The test has only 40 rows" in dialog.misfit.text()


def test_untitled_work_is_asked_about_but_an_untouched_start_is_not(ui, birds):
    drop(ui, birds)
    accept(ui)
    drop(ui, birds)
    accept(ui)
    ui.document.edit("Notes", lambda project: project.but(notes="keep me"))
    dialog = drop(ui, birds)
    ui.answer("Cancel")
    dialog.accept()
    assert ui.session.project.notes == "keep me"


def test_new_rows_need_no_target_to_be_predicted(ui, birds, tmp_path):
    drop(ui, birds)
    accept(ui)
    network = ui.network
    (path := tmp_path / "new.csv").write_text("kind,coast,wing\ngull,N,1.5\ntern,S,2.5\n")
    assert "can predict for 2 rows" in drop(ui, path).outcome.text()
    accept(ui)
    ui.choose_file(tmp_path / "out.csv")
    ui.command("export_data")
    ui.settle()
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    expected = evaluate(network, [[0, 1, 0, 1, 0, 1.5], [0, 0, 1, 0, 1, 2.5]])[:, 0]
    assert [float(row["mass output"]) for row in rows] == pytest.approx(expected)


@pytest.mark.parametrize(
    "header, first_role, doubt",
    [
        ("PassengerId,a,b,y", "ignored", ""),
        ("code,a,b,y", "input", "“code” has another whole number"),
        ("id,X1,X2,X3", "ignored", ""),
        ("X1,X2,Y1,Y2", "input", "“Y1” is named like the target"),
        ("humid,a,b,y", "input", "“humid”"),
    ],
)
def test_only_a_sure_id_is_left_out_unasked(ui, tmp_path, header, first_role, doubt):
    rows = [f"{1000 + 7 * n},{n % 5},{n % 7},{n % 2}" for n in range(30)]
    (path := tmp_path / "t.csv").write_text("\n".join([header, *rows]))
    dialog = drop(ui, path)
    assert dialog.columns.roles[0] == first_role
    assert doubt in dialog.doubt.text() and bool(doubt) == bool(dialog.doubt.text())


@pytest.mark.parametrize(
    "odd", ["<b>a</b> <img src=x>", "R&D {} %s", "=1+1", "שלום עולם", "🦉", "long " * 99 + "er"]
)
def test_odd_names_stay_whole_and_widen_nothing(ui, tmp_path, odd):
    stem = file_stem(odd) if sys.platform == "win32" else odd.replace("/", "")
    path, size = tmp_path / f"{stem[:60]}.csv", ui.window.size()
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [[n * 100, n % 7, f"{odd} {'abc'[n % 3]}"] for n in range(60)]
        csv.writer(file).writerows([[f"{odd} in", "b", odd], *rows])
    dialog = drop(ui, path)
    assert dialog.target.currentText() == odd and dialog.width() == 1060
    accept(ui)
    ui.document.edit_network("Unscale", lambda network: edits.change_nodes(network, [0], scaling=None))
    for page in ("Table", "Weights", "Problems", "Working"):
        ui.page(page).grab()
    ui.page("Working").stepping.go(1)
    assert odd[:12] in ui.page("Working").page.toPlainText()
    assert any(odd[:12] in problem.why for problem in ui.page("Problems").problems)
    ui.command("paint")
    ui.settle()
    assert ui.page("Regions").brush.classes.itemText(0) == f"{odd} a"
    assert ui.window.size() == size
    ui.choose_file(tmp_path / "out.csv")
    ui.command("export_data")
    ui.settle()
    cells = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert not any(cell.startswith("=") for row in cells for cell in row)
    assert cells[1][2].removeprefix("'") == f"{odd} a"


def test_every_generator_previews_what_it_gives(ui):
    ui.command("generate_data")
    dialog, seen = preview(ui), set()
    ui.press(*["Up"] * 20, "Down")  # the first is the formula
    for _ in range(len(GENERATORS) + 1):
        ui.settle()
        seen.add(dialog.name)
        if dialog.name == "digits":
            assert dialog.pictures.isVisible() and not dialog.plot.isVisible()
        elif GENERATORS[dialog.name].group == "Sequences":
            assert dialog.sequences.isVisible() and not dialog.plot.isVisible()
        else:
            assert len(dialog.points.points.spots) == len(generate(dialog.name))
        ui.press("Down")
    assert seen == set(GENERATORS)
    for field, text in ((dialog.count, "70"), (dialog.noise, "0,1"), (dialog.seed, "3")):
        field.setFocus()
        ui.type(text)
    expected = generate(dialog.name, 70, 0.1, 3)
    accept(ui)
    assert np.array_equal(ui.session.project.data.columns[-1].values, expected.columns[-1].values)


def test_a_picture_has_its_tab_only_while_it_is_the_data(ui, tmp_path):
    image = QImage(20, 10, QImage.Format.Format_RGB32)
    image.fill(0xFF0000FF)
    image.setPixel(0, 0, 0xFFFF0000)
    image.save(str(tmp_path / "flag.png"))
    drop(ui, tmp_path / "flag.png")
    accept(ui)
    plots = ui.window.workspace.plots
    page = plots.pages[plots.current]
    assert page.captions[0] == "Picture: 200 pixels"
    assert (page.original.pixel(0, 0), page.original.pixel(19, 9)) == (0xFFFF0000, 0xFF0000FF)
    red = evaluate(ui.network, [[-0.95, 0.45]])[0, 0]
    assert page.copy.pixelColor(0, 0).red() == round(255 * np.clip(red, 0, 1))
    ui.press("Ctrl+Z")
    assert "copy" not in plots.offered


def test_export_keeps_text_as_text(ui, birds, tmp_path):
    drop(ui, birds)
    ui.type("k")
    accept(ui)
    ui.choose_file(tmp_path / "out")
    ui.command("export_data")
    ui.settle()
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert (len(rows), rows[0]["kind"], rows[-1]["wing"]) == (61, "'=auk", "")
    assert {row["predicted kind"] for row in rows} <= {"'=auk", "gull", "tern"}  # the gap is filled
    assert sum(row["set"] == "test" for row in rows) == 12
