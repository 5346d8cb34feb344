"""Ranking the inputs, dragging a profile, and sorting and filtering large tables."""

import numpy as np
from panels import pause, table
from sklearn.inspection import permutation_importance
from sklearn.neural_network import MLPClassifier
from timing import medians, seconds
from windows import dragging, idle, row, window_on

from neurodraft.core.analysis.inputs.importance import rank_inputs
from neurodraft.core.building import project_for_data
from neurodraft.core.training.row_choice import RowChoice
from neurodraft.designer.document.large_edits import read_ahead


def ranking(inputs):
    """The peer shuffles the same 4,000 test rows once for each column, through a network of the same size."""
    project = project_for_data(table(20_000, inputs, 3), [16], "tanh", test_share=0.2)
    samples = project.samples()
    x, y = samples.inputs[samples.test], samples.targets[samples.test].argmax(axis=1)
    peer = MLPClassifier([16], "tanh").partial_fit(x, y, classes=np.arange(3))
    ours, theirs = medians(
        lambda: rank_inputs(project.network, samples),
        lambda: permutation_importance(peer, x, y, n_repeats=1),
        rounds=5,
    )
    return f"Ranking {inputs} inputs on 4,000 test rows", ours, {"scikit-learn": theirs}, ""


def ordering(ui, title):
    panel = ui.page("Table")
    kinds = [heading.kind for heading in panel.grid.sheet.headings]
    click = panel.grid.horizontalHeader().sectionClicked.emit
    for name, act in (
        ("Sorting by a column", lambda: click(kinds.index("cell"))),
        ("Sorting by an output", lambda: click(kinds.index("output"))),
        ("Finding the wrong rows, sorted", lambda: ui.session.row_filter.choose(RowChoice(wrong=True))),
    ):
        spent = seconds(lambda act=act: (act(), idle(60, lambda: not panel.order.busy)))
        yield f"{name}, {title}", spent, {}, f"longest pause {pause(ui, panel.invalidate) * 1000:.0f} ms"


def rows():
    yield from map(ranking, (10, 100))
    with window_on(project_for_data(table(1_000, 10, 3), [16]), "Profiles") as ui:
        strip = ui.page("Profiles").strip
        start = strip.cards[3].rect.topLeft().toTuple() + np.array([5, 50])
        yield row("A frame of dragging a profile, 10-16-3", dragging(ui, start, strip, (40, 0)))
    for count, inputs in ((60_000, 784), (1_000_000, 10)):
        project = project_for_data(table(count, inputs, 10), [32], "relu")
        with window_on(project.but(data=None)) as ui:
            read_ahead(ui.session, project)
            ui.open(project)
            yield from ordering(ui, f"{count:,} × {inputs + 1}")
