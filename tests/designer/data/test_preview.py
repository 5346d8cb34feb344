"""The preview of a table: columns that are left out, types, and overriding the reader."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from neurodraft.designer.opening import open_path


@pytest.fixture
def preview(ui, tmp_path):
    def opened(text, encoding="utf-8"):
        (path := tmp_path / "t.csv").write_bytes(text.encode(encoding))
        open_path(ui.context, path)
        ui.settle()
        return QApplication.activeModalWidget()

    return opened


def click_cell(ui, dialog, row, part):
    box = dialog.column_list.visualRect(dialog.columns.index(row, part))
    ui.click((box.left() + 10, box.center().y()), dialog.column_list.viewport())
    ui.settle()


def pick(ui, name, letters):
    ui.find(name).setFocus()
    ui.type(letters)
    ui.settle()


def inputs(ui):
    ui.push("New network")
    ui.settle()
    return ui.network.names(ui.network.inputs)


PEOPLE = "n,survived,age,alive,fare\n" + "".join(
    f"{n},{n % 2},{n * 7 % 5},{['no', 'yes'][n % 2]},{n * 3 % 7}.5\n" for n in range(30)
)


def test_a_copy_of_the_chosen_target_is_left_out_and_a_counter_can_come_back(ui, preview):
    dialog = preview(PEOPLE)
    assert dialog.columns.roles == ["ignored", "input", "input", "input", "target"]
    pick(ui, "Target", "s")
    assert dialog.columns.index(3, 4).data() == "ignored: a copy of the target “survived”"
    assert dialog.left_out.text().startswith("Leaving out “n”: a row counter. Leaving out “alive”")
    click_cell(ui, dialog, 0, 1)
    assert inputs(ui) == ["n", "age", "fare"]
    assert ui.session.project.data.by_name["alive"].reason == "a copy of the target “survived”"
    ui.command("columns")
    ui.settle()
    assert QApplication.activeModalWidget().columns.roles == ["input", "target", "input", "ignored", "input"]
    ui.press("Escape")


def test_a_type_is_chosen_with_the_mouse_and_later_with_keys(ui, preview):
    dialog = preview("rooms,price\n1,100\n2,150\n3,210\n5+,400\n")
    assert "“5+” is not a number" in dialog.outcome.text()
    click_cell(ui, dialog, 0, 3)
    menu = QApplication.activePopupWidget()
    ui.click(menu.actionGeometry(menu.actions()[1]).center().toTuple(), menu)
    ui.settle()
    assert inputs(ui) == ["rooms=1", "rooms=2", "rooms=3", "rooms=5+"]

    ui.command("columns")
    ui.settle()
    dialog = QApplication.activeModalWidget()
    dialog.column_list.setFocus()
    dialog.column_list.setCurrentIndex(dialog.columns.index(1, 3))
    ui.press("Space", "C")
    ui.settle()
    assert "4 classes" in dialog.counts.text()
    ui.press("Escape")


def test_each_guess_can_be_overridden(ui, preview):
    dialog = preview("день;км;y\n01/02/2024;1.200;1\n03/04/2024;950;0\n", "cp1251")
    pick(ui, "Encoding", "Cy")
    assert "“день”, line 2: “01/02/2024” is ambiguous" in dialog.outcome.text()
    pick(ui, "Dates", "M")
    assert "“1.200” is ambiguous" in dialog.outcome.text()
    pick(ui, "Decimal mark", "C")
    assert [dialog.rows.index(0, place).data() for place in range(3)] == ["2024-01-02", "1200", "1"]
    assert inputs(ui) == ["день", "км"]


def test_a_table_that_cannot_be_guessed_still_gets_its_preview(ui, preview):
    dialog = preview("7,2024\n1,2,3\n4,5,6\n7,8,9.5\n")
    assert "Line 1 has 2 cells" in dialog.outcome.text() and not dialog.ok.isEnabled()
    dialog.reading.header.setFocus()
    ui.press("Down", "Down", "Down")
    ui.settle()
    assert dialog.rows.headerData(0, Qt.Orientation.Horizontal) == "1"
    assert inputs(ui) == ["1", "2"]
