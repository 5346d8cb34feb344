"""Sorting and filtering the table, and editing it meanwhile."""

import numpy as np
import pytest
from networks import build
from PySide6.QtWidgets import QApplication

from neurodraft.core import Node, Project, evaluate
from neurodraft.core.building import attach
from neurodraft.core.data.tables import read_text
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.core.text import short
from neurodraft.core.training.row_choice import ConfusionCell, RowChoice
from neurodraft.designer.data.table import ordering


@pytest.fixture(params=["at once", "in a thread"])
def table(ui, request, monkeypatch):
    """The network says yes from x = 2.5 up, so rows 2 and 5 are wrong."""
    if request.param == "in a thread":
        monkeypatch.setattr(ordering, "_QUICK_PRODUCTS", 0)
    nodes = ["x", Node("h", "hidden", bias=0.0), Node("y", "output", "sigmoid", bias=2.5 * -2)]
    network = build(nodes, [("x", "h", -1), ("h", "y", -2)])
    ui.open(attach(Project(network), read_text("x,y\n3,yes\n1,yes\n,no\n2,no\n5,no\n4,\n")))
    return ui.page("Table")


def column_of(table, title):
    return [heading.title for heading in table.grid.sheet.headings].index(title)


def cells(table, title):
    return [table.grid.sheet.text(row, column_of(table, title)) for row in range(len(table.grid.sheet))]


def sort(ui, table, title):
    header = table.grid.horizontalHeader()
    ui.click((header.sectionViewportPosition(column_of(table, title)) + 15, 8), header.viewport())
    ui.settle()


def click(ui, table, row, title):
    grid = table.grid
    ui.click(grid.visualRect(grid.model().index(row, column_of(table, title))).center(), grid.viewport())


def xs(ui):
    return np.nan_to_num(ui.session.project.data.columns[0].values, nan=-1).tolist()


def test_a_heading_sorts_up_then_down_then_not_at_all(ui, table):
    for expected in ("1 2 3 4 5 ", "5 4 3 2 1 ", "3 1  2 5 4"):
        sort(ui, table, "x")
        assert " ".join(cells(table, "x")) == expected
    sort(ui, table, "y output")
    assert " ".join(cells(table, "x")) == "1 2 3 4 5 "
    ui.document.edit_network("Turn", lambda network: edits.set_weights(network, [0], 1))
    ui.settle()
    assert " ".join(cells(table, "x")) == "5 4 3 2 1 "
    sort(ui, table, "")
    assert cells(table, "")[:4] == ["✗", "✗", "✓", "✓"]


def test_edits_of_a_sorted_table_change_the_rows_on_show(ui, table):
    sort(ui, table, "x")
    click(ui, table, 0, "x")
    ui.type("9\n")
    ui.settle()
    assert xs(ui) == [3, 9, -1, 2, 5, 4]
    ui.type("7\n")  # Enter went on to the row that was below
    ui.settle()
    assert xs(ui) == [3, 9, -1, 7, 5, 4]
    click(ui, table, 1, "x")
    QApplication.clipboard().setText("6")
    ui.press("Ctrl+V")
    ui.settle()
    assert xs(ui) == [3, 9, -1, 7, 5, 6]
    click(ui, table, 1, "row")
    ui.press("Del")
    ui.settle()
    assert xs(ui) == [3, 9, -1, 7, 6]
    assert cells(table, "x") == ["3", "6", "7", "9", ""]


def test_wrong_rows_follow_the_weights_but_wait_for_typing(ui, table):
    ui.pick(table.rows, "Only wrong rows")
    ui.settle()
    assert (cells(table, "row"), table.rows.text()) == (["2", "5"], "2 wrong rows")
    click(ui, table, 1, "x")
    ui.type("8")
    ui.document.edit_network("Turn", lambda network: edits.set_weights(network, [0], 1))
    ui.settle()
    ui.type("\n")
    ui.settle()
    assert xs(ui) == [3, 1, -1, 2, 8, 4]
    assert cells(table, "row") == ["1", "2"]


def test_a_cell_of_the_confusion_matrix_shows_its_rows(ui, table):
    ui.page("Training")
    ui.session.row_filter.show(RowChoice(cell=ConfusionCell(0, 0, 1)))
    ui.settle()
    assert (cells(table, "row"), table.rows.text()) == (["5"], "Rows of no taken for yes (1)")
    ui.pick(table.rows, "All rows (6)")
    assert len(table.grid.sheet) == 6


def test_hidden_values_follow_the_outputs(ui, table):
    ui.pick(table.rows, "Hidden values")
    assert [heading.title for heading in table.grid.sheet.headings][-2:] == ["y output", "h"]
    sort(ui, table, "h")
    assert cells(table, "h") == ["−5", "−4", "−3", "−2", "−1", ""]


def test_a_large_truth_table_puts_outputs_first_and_sorts(ui):
    ui.open(layered([5, 6, 1]))
    table = ui.page("Table")
    kinds = [heading.kind for heading in table.grid.sheet.headings]
    assert kinds[5:9] == ["output", "target", "mark", "hidden"]
    name, outputs = table.grid.sheet.headings[5].title, evaluate(ui.network, table.grid.sheet.inputs)[:, 0]
    sort(ui, table, name)
    assert cells(table, name) == [short(value) for value in sorted(outputs)]
    click(ui, table, 0, "target")
    ui.type("1\n")
    assert ui.session.project.samples().rows.tolist() == [outputs.argmin()]


def test_a_wide_table_shows_the_actual_class_beside_the_predicted_one(ui):
    ui.open(
        attach(
            Project(layered([5, 1], "tanh", "sigmoid")),
            read_text("a,b,c,d,e,y\n1,2,3,4,5,no\n2,1,0,1,2,yes\n"),
        )
    )
    table = ui.page("Table")
    sheet, place = table.grid.sheet, column_of(table, "predicted") + 1
    assert [sheet.text(row, place) for row in (0, 1)] == ["no", "yes"]
    assert sheet.copy(range(1), range(3)) == "1\t2\t3\t4\t5\tno\n"
