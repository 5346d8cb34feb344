"""The Table tab with a truth table."""

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.engine.evaluation import evaluate
from neurodraft.core.network.layers import layered


def cell(ui, row, title):
    grid = ui.page("Table").grid
    index = grid.model().index(row, [heading.title for heading in grid.sheet.headings].index(title))
    return grid.visualRect(index).center(), grid.viewport()


def test_targets_are_typed_and_rows_marked(ui):
    ui.click(*cell(ui, 2, "target"))
    ui.type("0\n1\n")
    assert ui.session.live.samples.targets[:, 0].tolist() == [0, 1, 0, 1]
    assert ui.window.verdict.text.text() == "2 of 4 rows right"
    ui.pick(ui.page("Table").levels, "Inputs of −1 and 1")
    assert ui.session.live.samples.inputs[0].tolist() == [-1, -1]
    assert ui.session.live.samples.targets[:, 0].tolist() == [-1, 1, -1, 1]


def test_a_truth_table_past_the_limit_on_cells_says_so(ui):
    ui.open(layered([16, 900]))
    ui.page("Hidden space")
    assert ui.page("Table").grid.sheet is None


def test_a_hidden_table_catches_up_with_another_network(ui):
    ui.open(project_for_data(generate("line", 30), [2]))
    ui.page("Problems")
    ui.open(project_for_data(generate("moons", 30), [2]))
    ui.window.resize(1300, 800)
    assert len(ui.page("Table").grid.sheet.data.columns) == 3


def test_a_hidden_truth_table_catches_up_with_other_inputs(ui):
    ui.open(layered([7, 1]))
    ui.page("Problems")
    ui.open(layered([3, 1]))
    ui.window.resize(1300, 800)
    assert len(ui.page("Table").grid.sheet) == 8


def test_painting_evaluates_nothing(ui, monkeypatch):
    ui.open(layered([8, 2, 1]))
    grid, while_painting = ui.page("Table").grid, []

    def watched(*args, **options):
        while_painting.append(grid.viewport().paintingActive())
        return evaluate(*args, **options)

    monkeypatch.setattr("neurodraft.designer.data.table.truth_sheet.evaluate", watched)
    ui.click(widget=grid.viewport())
    ui.press(*["PgDown"] * 12, "Ctrl+End")
    ui.command("randomize")
    ui.settle()
    assert len(while_painting) > 2 and not any(while_painting)
