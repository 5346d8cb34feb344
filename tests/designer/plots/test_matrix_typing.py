"""What is being typed into a cell counts, whichever grid it is in."""

import pytest
from PySide6.QtWidgets import QApplication

from neurodraft.core import Project, load, save
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered


@pytest.mark.parametrize(
    "keys, weight", [(["Ctrl+S"], 42), (["Return", "Ctrl+S"], 42), (["Esc", "Ctrl+S"], 1)]
)
def test_save_takes_what_is_being_typed_into_the_weight_matrix(launch, tmp_path, keys, weight):
    save(Project(layered([2, 1]).with_parameters([1, 1])), path := tmp_path / "mine.ndraft")
    ui = launch(path)
    grid = ui.page("Weights").grid
    grid.setFocus()
    ui.type("42")
    ui.press(*keys)
    assert load(path).network.weights[0] == weight


def paste(ui, text, row=0, column=0):
    grid = ui.page("Weights").grid
    QApplication.clipboard().setText(text)
    ui.click(grid.cell_rect(row, column).center(), grid.viewport())
    ui.press("Ctrl+V")
    ui.settle()


@pytest.mark.parametrize(
    "text",
    ["1\t2,5\t3\r\n4\t−5\t6\r\n", "[[ 1.   2.5  3. ]\n [ 4.  -5.   6. ]]", "[[1, 2.5, 3], [4, -5, 6]]"],
    ids=["spreadsheet", "NumPy", "Python"],
)
def test_a_pasted_block_sets_weights_and_biases_in_one_step(ui, text):
    ui.open(edits.remove(layered([2, 2, 1]), edges=[0]))
    before = ui.session.project
    paste(ui, text)
    assert [ui.weight(x, h) for h in ("h1", "h2") for x in ("x1", "x2")] == [1, 2.5, 4, -5]
    assert ui.network.biases[ui.network.structure.hidden].tolist() == [3, 6]
    ui.press("Ctrl+Z")
    assert ui.session.project is before


@pytest.mark.parametrize("text, cause", [("1\t2\n3\t4", "room for 1 by 3"), ("1\ttwo", "“two”")])
def test_a_block_that_does_not_fit_changes_nothing(ui, text, cause):
    ui.open(layered([2, 2, 1]))
    before = ui.session.project
    paste(ui, text, row=1)
    assert cause in ui.notice and ui.session.project is before
