"""The Table tab with a data set."""

from threading import current_thread, main_thread

import numpy as np
import pytest
from driver import SHIFT
from PySide6.QtWidgets import QApplication

from neurodraft.core import Project, evaluate, load
from neurodraft.core.building import attach, project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.data.roles import choose
from neurodraft.core.data.tables import read_text
from neurodraft.core.network.edits import rename
from neurodraft.core.network.layers import layered
from neurodraft.core.text import parse_number, short
from neurodraft.designer.data.table.fitting import fitted_text
from neurodraft.designer.widgets.painting import text_width
from neurodraft.designer.widgets.theme import TEXT_SIZE

ROWS = "x1,x2,y\n0.123456789,0,no\n1,0,yes\n1,1,yes\n0,1,\n,1,no\n"


@pytest.fixture
def table(ui):
    ui.open(attach(ui.session.project, read_text(ROWS)))
    return ui.page("Table")


def cells(table, title):
    sheet = table.grid.sheet
    column = [heading.title for heading in sheet.headings].index(title)
    return [sheet.text(row, column) for row in range(len(sheet))]


def click(ui, table, row, column, **how):
    grid = table.grid
    ui.click(grid.visualRect(grid.model().index(row, column)).center(), grid.viewport(), **how)


def test_rows_show_their_answers_and_set_the_probe(ui, table):
    assert cells(table, "row") == ["1", "2", "3", "4 skipped", "5 skipped"]
    assert cells(table, "predicted") == ["no", "yes", "no", "yes", ""]
    assert cells(table, "") == ["✓", "✓", "✗", "", ""]
    click(ui, table, 2, 1)
    assert (ui.session.live.probe.tolist(), table.grid.probed) == ([1, 1], 2)


def test_typing_is_one_step_and_an_untouched_cell_keeps_its_digits(ui, table):
    before = ui.session.project
    click(ui, table, 0, 1)
    ui.press("Return", "Return")
    assert ui.session.project is before
    ui.type("oops\n")
    assert "holds numbers" in ui.notice
    ui.type("0,25\n")
    assert cells(table, "x1")[:3] == ["0.123457", "1", "0.25"]
    ui.press("Ctrl+Z")
    assert ui.session.project is before


def test_saving_takes_what_is_being_typed_and_esc_drops_it(ui, table, tmp_path):
    click(ui, table, 1, 1)
    ui.type("8")
    ui.press("Esc")
    assert cells(table, "x1")[1] == "1"
    ui.type("7")
    ui.choose_file(tmp_path / "typed")
    ui.press("Ctrl+S")
    assert load(tmp_path / "typed.ndraft").data.columns[0].values[1] == 7


def test_an_unknown_class_has_a_way_out(ui, table):
    click(ui, table, 0, 3)
    ui.type("maybe\n")
    click(ui, table, 3, 3)
    ui.type("no\n")
    assert "maybe" in table.problem.text()
    assert cells(table, "y")[0] == "maybe"
    ui.push("New network", table)
    ui.settle()
    assert ui.network.names(ui.network.outputs) == ["maybe", "no", "yes"]
    assert not table.problem.isVisible()


def test_copying_deleting_and_pasting_rows(ui, table):
    click(ui, table, 0, 0)
    click(ui, table, 1, 0, modifiers=SHIFT)
    ui.press("Ctrl+C", "Del")
    assert QApplication.clipboard().text() == "0.123456789\t0\tno\n1\t0\tyes\n"
    assert cells(table, "x2") == ["1", "1", "1"]
    ui.pick(table.rows, "Paste below the data")
    assert ui.session.project.data.columns[0].values[3:].tolist() == [0.123456789, 1]
    QApplication.clipboard().setText("7\n8\n")
    click(ui, table, 1, 2)
    ui.press("Ctrl+V")
    assert cells(table, "x2") == ["1", "7", "8", "0", "0"]
    ui.press("Ctrl+A", "Del")
    assert len(ui.session.project.data) == 0
    ui.pick(table.rows, "Add a row")
    ui.type("5\n")
    assert cells(table, "x1") == ["5"]


def test_a_dragged_block_is_emptied(ui, table):
    grid = table.grid
    ui.drag(*(grid.visualRect(grid.model().index(*at)).center() for at in ((0, 1), (1, 2))), grid.viewport())
    ui.press("Del")
    assert cells(table, "x2") == ["", "", "1", "1", "1"]


def test_only_the_test_rows(ui):
    ui.open(project_for_data(generate("sine"), test_share=0.2))
    table, samples = ui.page("Table"), ui.session.live.samples
    ui.pick(table.rows, "Test rows (20)")
    assert cells(table, "row") == [f"{row + 1} test" for row in samples.rows[samples.test]]
    click(ui, table, 1, 0)
    ui.press("Del")
    kept = np.delete(samples.inputs[:, 0], samples.rows[samples.test][1])
    assert np.array_equal(ui.session.project.data.columns[0].values, kept)


def test_the_truth_table_gets_its_widths_back(ui, table):
    ui.command("remove_data")
    assert len({table.grid.columnWidth(column) for column in range(table.grid.model().columnCount())}) == 1


def test_large_data_is_read_in_a_thread_and_only_when_it_has_changed(ui, monkeypatch):
    ui.open(project_for_data(generate("moons", count=200_000)))
    table, threads, read = ui.page("Table"), [], Project.samples
    monkeypatch.setattr(Project, "samples", lambda self: threads.append(current_thread()) or read(self))
    click(ui, table, 1, 1)
    ui.type("7\n")
    ui.settle()
    assert ui.session.live.samples.inputs[1, 0] == 7
    ui.press("Ctrl+Z")
    ui.document.edit("Rate", lambda project: project.but(training=project.training.but(rate=0.1)))
    assert ui.session.live.samples.inputs[1, 0] != 7
    assert len(threads) == 1 and threads[0] is not main_thread()


def test_a_wide_table_starts_at_the_top_with_errors_beside_the_outputs(ui):
    rows = np.random.default_rng(0).normal(size=(300, 6))
    ui.open(project_for_data(read_text("a,b,c,d,e,y\n" + "\n".join(",".join(map(str, row)) for row in rows))))
    table = ui.page("Table")
    assert table.grid.rowAt(0) == 0
    errors = [float(text.replace("−", "-")) for text in cells(table, "error")]
    assert errors == pytest.approx(evaluate(ui.network, rows[:, :5])[:, 0] - rows[:, 5], rel=0.01)


def test_one_long_name_does_not_push_the_marks_out_of_view(ui):
    ui.open(rename(layered([2, 2, 2]), 5, "the carry bit"))
    assert ui.page("Table").grid.horizontalScrollBar().maximum() == 0


def test_several_targets_are_predicted_in_their_order(ui):
    data = read_text("a,b,c,p,q\n0,0,1,no,up\n0,1,0,yes,up\n1,1,1,no,down\n")
    ui.open(project_for_data(choose(data, ["p", "q"])))
    titles = [heading.title for heading in ui.page("Table").grid.sheet.headings]
    assert titles[:4] == ["row", "", "predicted p", "predicted q"]


def test_gaps_are_counted_and_their_fill_can_be_edited(ui):
    ui.open(project_for_data(read_text("a,b,y\n1,0,0.5\n,1,1.5\n5,2,2.5\n")))
    table = ui.page("Table")
    assert (table.gaps.text(), table.grid.sheet.gap_text(1)) == ("Filled 1 gap: 1 in “a”.", "(3)")
    ui.click(ui.body("a"))
    ui.settle()
    ui.click(widget=ui.find("Fill"))
    ui.press("Ctrl+A")
    ui.type("7\n")
    ui.settle()
    assert ui.session.live.samples.inputs[:, 0].tolist() == [1, 7, 5]
    ui.push("No fill")
    ui.settle()
    assert cells(table, "row") == ["1", "2 skipped", "3"] and "no fill" in table.gaps.text()


@pytest.mark.parametrize("value", [0.00494, -0.000123456, 146.5208, -123456.0, -3.67e-16])
def test_a_number_in_a_narrow_cell_is_rounded_and_never_cut(qapp, value):
    for width in range(20, 100, 4):
        text = fitted_text(short(value, 6), width, True, True)
        if text != "…":
            assert text_width(text, TEXT_SIZE, True) <= width
            assert parse_number(text) == pytest.approx(value, rel=0.35, abs=0)
        assert text != "…" or width < 68


def test_painting_evaluates_nothing(ui, monkeypatch):
    ui.open(project_for_data(generate("moons", 2_000), [3]))
    grid, while_painting = ui.page("Table").grid, []

    def watched(*args, **options):
        while_painting.append(grid.viewport().paintingActive())
        return evaluate(*args, **options)

    monkeypatch.setattr("neurodraft.designer.data.table.data_sheet.evaluate", watched)
    ui.click(widget=grid.viewport())
    ui.press(*["PgDown"] * 12, "Ctrl+End")
    ui.command("randomize")
    ui.settle()
    assert len(while_painting) > 2 and not any(while_painting)
