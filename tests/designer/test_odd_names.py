"""A name stays text wherever it is shown, and numbers mean the same in every locale."""

import re
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QMenu, QTabBar, QToolButton, QWidget

from neurodraft.core import load, save
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.exercise import Exercise
from neurodraft.core.files import file_stem
from neurodraft.core.network import Labels, edits
from neurodraft.core.network.layers import layered
from neurodraft.core.network.parts.editing import make_part
from neurodraft.core.network.ranges import with_ranges
from neurodraft.core.network.sharing import label_edges
from neurodraft.core.teaching.grading import Grade
from neurodraft.core.training.row_choice import ConfusionCell, RowChoice
from neurodraft.designer.document.changes import Change
from neurodraft.designer.exchange.outputs_dialog import OutputsDialog
from neurodraft.designer.files.commands import examples
from neurodraft.designer.teaching.marks_dialog import MarksDialog

NAMES = ["<b>Q</b>&Z", "=Q+1 😀 שלום", "Q" * 500]
PAGES = ["Table", "Training", "Working", "Problems", "Regions", "Hidden space", "Weights", "Inspector"]


def renamed(name):
    project = load(examples()["XOR with steps"])
    network = project.network
    for index in range(len(network.nodes)):
        network = edits.rename(network, index, f"{name}{index}"[-500:])
    return project.but(network=network, data=None)


def mangled(top):
    """Texts in which Qt would take the name for markup, or its `&` for a mnemonic."""
    found = []
    for menu in [
        button.menu() for button in top.findChildren(QToolButton) if button.menu() and button.isVisible()
    ]:
        menu.aboutToShow.emit()
    for widget in top.findChildren(QWidget):
        texts = []
        if isinstance(widget, QMenu):
            texts = [action.text() for action in widget.actions()]
        elif isinstance(widget, QTabBar):
            texts = [widget.tabText(index) for index in range(widget.count())]
        elif isinstance(widget, QAbstractButton):
            texts = [widget.text()]
        found += [text for text in texts if re.search("(?<!&)&Z", text) or len(text) > 120]
        if "<b>Q" in widget.toolTip():
            found.append(widget.toolTip())
        if isinstance(widget, QLabel) and "<b>Q" in widget.text():
            found += [widget.text()] * (widget.textFormat() != Qt.TextFormat.PlainText)
        if widget.isVisible() and not widget.isWindow() and widget.minimumSizeHint().width() > 1280:
            found.append(f"a wide {type(widget).__name__}")
    return found


@pytest.mark.parametrize("name", NAMES, ids=["markup", "scripts", "long"])
def test_node_names_stay_text_and_widen_nothing(ui, name):
    ui.open(renamed(name))
    size = ui.window.size()
    for page in PAGES:
        ui.page(page)
        assert not mangled(ui.window), page
    for nodes, edges in (([0], []), ([2], []), ([], [0])):
        ui.session.selection.set(nodes, edges)
        ui.page("Inspector").refresh(Change.SELECTION)
        ui.settle()
        assert not mangled(ui.window)
    assert ui.window.size() == size
    shown = QTextDocument()
    shown.setHtml(ui.page("Regions").plot.axes["bottom"].labelText)
    assert shown.toPlainText().startswith(name[:6])


@pytest.mark.parametrize("name", NAMES, ids=["markup", "scripts", "long"])
def test_the_name_of_a_part_stays_text(ui, name):
    project = renamed(name)
    ui.open(project.with_network(make_part(project.network, project.network.structure.hidden, name)))
    ui.session.selection.set(ui.network.structure.hidden)
    ui.page("Inspector").refresh(Change.SELECTION)
    ui.settle()
    assert ui.window.node_palette.parts.isVisible() and not mangled(ui.window)


@pytest.mark.parametrize("name", NAMES, ids=["markup", "scripts", "long"])
def test_names_in_folded_layers_stay_text(ui, name):
    ui.open(renamed(name))
    ui.command("fold_layers")
    ui.move(ui.centre(ui.network.nodes[0].name))
    assert not mangled(ui.window)
    assert max(box.rect[2] for box in ui.canvas.scene.drawing.boxes) < 700


@pytest.mark.parametrize("name", NAMES, ids=["markup", "scripts", "long"])
def test_names_stay_text_in_profiles_and_ranges(ui, name):
    network = with_ranges(layered([3, 2], output_activation="tanh"))
    ui.open(network.with_nodes(node.but(name=f"{name}{node.name}"[-500:]) for node in network.nodes))
    for page in ("Profiles", "Table"):
        ui.page(page)
        assert not mangled(ui.window), page


@pytest.mark.parametrize("name", NAMES, ids=["markup", "scripts", "long"])
def test_file_and_exercise_names_stay_text(ui, tmp_path, name):
    stem = file_stem(name) if sys.platform == "win32" else name[:200].replace("/", "")
    path = tmp_path / f"{stem}.ndraft"
    save(ui.session.project.but(exercise=Exercise(name, name)), path)
    ui.choose_file(path)
    ui.command("open")
    ui.settle()
    assert ui.window.windowTitle().startswith(path.stem)
    recent = next(menu for menu in ui.window.findChildren(QMenu) if menu.title() == "Open &recent")
    recent.popup(QPoint(0, 0))
    recent.close()
    ui.session.warn(f"Cannot open {name}.", {name: lambda: None})
    ui.settle()
    assert not mangled(ui.window)
    assert ui.window.width() == 1400
    assert ui.canvas.rect().contains(ui.window.banner.geometry())
    assert ui.window.banner.rect().contains(ui.find("Dismiss").geometry())


@pytest.mark.parametrize("name", NAMES, ids=["markup", "scripts", "long"])
def test_labels_of_shared_weights_stay_text(ui, name):
    project = load(examples()["XOR with steps"])
    ui.open(project.with_network(label_edges(project.network, [0, 1], Labels([name], [0, 0]))))
    ui.session.selection.set([], [0])
    for page in ("Working", "Inspector"):
        ui.page(page)
        assert not mangled(ui.window), page
    assert ui.find("Share Weight").isChecked()


def test_marks_keep_their_size_and_count_nine_before_ten(ui):
    files = ["s10.ndraft", "s9.ndraft", *NAMES]
    grades = [Grade(file, False, 0, 4, f"No input is named {file}.") for file in files]
    marks = MarksDialog(ui.window, NAMES[2], grades, print, print, print)
    marks.show()
    model, width = marks.table.model(), marks.width()
    for row in range(len(files)):
        marks.table.selectRow(row)
        QApplication.processEvents()
        assert model.index(row, 0).data() in marks.note.text()
        assert marks.width() == width <= 1280
    assert [model.index(row, 0).data() for row in (3, 4)] == ["s9.ndraft", "s10.ndraft"]
    marks.close()


@pytest.fixture
def german():
    before = QLocale()
    QLocale.setDefault(QLocale("de_DE"))
    yield
    QLocale.setDefault(before)


def test_a_german_locale_changes_no_number(german, ui):
    ui.session.selection.set([], [ui.edge("x1", "OR")])
    for typed, value, shown in (("0,25", 0.25, "0.25"), ("1.5", 1.5, "1.5"), ("1e-3", 0.001, "0.001")):
        ui.type(typed + "\n")
        assert ui.weight("x1", "OR") == value
        assert ui.canvas.scene.weight_labels[ui.edge("x1", "OR")][0] == shown
    assert ui.page("Regions").plot.axes["left"].tickStrings([-0.5, 1], 1, 0.5) == ["−0.5", "1"]


@pytest.mark.parametrize("name", NAMES, ids=["markup", "scripts", "long"])
def test_a_models_output_names_stay_text(ui, name):
    dialog = OutputsDialog(ui.window, name, {name: None, f"{name}2": f"Node {name} is odd."}, print)
    dialog.open()
    assert not mangled(dialog)
    assert dialog.width() < 1000
    dialog.reject()


@pytest.mark.parametrize("name", NAMES, ids=["markup", "scripts", "long"])
def test_the_classes_of_pictures_stay_text_and_widen_nothing(ui, name):
    data = generate("digits", 60)
    labelled = replace(data.having("target")[0], labels=tuple(f"{n}{name}"[:200] for n in range(10)))
    ui.open(project_for_data(data.with_columns([labelled]), [3]))
    size, page = ui.window.size(), ui.page("Pictures")
    ui.session.row_filter.choose(RowChoice(cell=ConfusionCell(0, 1, 2)))
    page.add_button.menu().aboutToShow.emit()
    ui.settle()
    assert name[:4] in page.answer.text() and not mangled(ui.window) and ui.window.size() == size
