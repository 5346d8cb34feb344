"""What is being typed into a cell counts, whichever grid it is in."""

import pytest

from neurodraft.core import Project, load, save
from neurodraft.core.network.layers import layered


@pytest.mark.parametrize(
    "keys, weight", [(["Ctrl+S"], 42), (["Return", "Ctrl+S"], 42), (["Esc", "Ctrl+S"], 1)]
)
def test_save_takes_what_is_being_typed_into_the_weight_matrix(launch, tmp_path, keys, weight):
    save(Project(layered([2, 1]).with_parameters([1, 1])), path := tmp_path / "mine.ndraft")
    ui = launch(path)
    grid = ui.page("Weights").grid
    grid.setFocus()
    grid.setCurrentIndex(grid.model().index(0, 0))
    ui.type("42")
    ui.press(*keys)
    assert load(path).network.weights[0] == weight
