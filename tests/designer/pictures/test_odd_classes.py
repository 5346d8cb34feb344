"""The classes of pictures stay text in the Pictures tab."""

from dataclasses import replace

import pytest
from test_odd_names import NAMES, mangled

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.training.row_choice import ConfusionCell, RowChoice


@pytest.mark.parametrize("name", NAMES, ids=["markup", "scripts", "long"])
def test_classes_stay_text_and_widen_nothing(ui, name):
    data = generate("digits", 60)
    labelled = replace(data.having("target")[0], labels=tuple(f"{n}{name}"[:200] for n in range(10)))
    ui.open(project_for_data(data.with_columns([labelled]), [3]))
    size, page = ui.window.size(), ui.page("Pictures")
    ui.session.row_filter.choose(RowChoice(cell=ConfusionCell(0, 1, 2)))
    page.add_button.menu().aboutToShow.emit()
    ui.settle()
    assert name[:4] in page.answer.text() and not mangled(ui.window) and ui.window.size() == size
