"""Building, training, solving, scoring, predicting and sweeping, with the commands' defaults.

`data` is a DataFrame, a dictionary of columns, an array of rows or of pictures, or a file's name. `y` holds
the targets, or names their column. Without `data`, a project's own is used.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import msgspec
import numpy as np

from ..building import project_for_data, with_other_data
from ..data.binding import describe_pairing, expected_types
from ..data.column import Column, ColumnTask
from ..data.gaps import describe_gaps
from ..data.roles import choose
from ..data.split import chosen_test_share
from ..data.summary import describe_ignored
from ..errors import BadInput, unknown
from ..experiment import Sweep
from ..experiments.results import runs_table
from ..experiments.running import run_sweep
from ..experiments.variables import vary
from ..network.layer_specs import parse_hidden
from ..predicting import Predictions
from ..project import Project
from ..settings import Settings
from ..training import run, solving
from ..training.defaults import resolve
from ..training.evaluating import measure_all
from ..training.measures import measure_split
from ..training.obstacles import refuse_blocked
from ..training.stalls import stall_notes
from .frames import Names, as_rows, column_names, dataset_of, note


def build(
    data: Any,
    y: Any = None,
    *,
    hidden: int | str | Sequence[int | str] | None = None,
    activation: str | None = None,
    seed: int = 0,
    test_share: float | None = None,
    target: Names = (),
    ignore: Names = (),
    use: Names = (),
    task: ColumnTask | None = None,
) -> Project:
    """Make a project whose network fits the data, as `neurodraft new --data` does."""
    table = dataset_of(data, y)
    targets, ignored, used = (column_names(table, names) for names in (target, ignore, use))
    given = [column.name for column in table.having("target")] if y is not None else []
    table = choose(table, [*given, *targets], ignored, task, use=used)
    note(*describe_ignored(table))
    layers = None if hidden is None else parse_hidden(hidden)
    share = chosen_test_share(table, test_share)
    return _noting_gaps(project_for_data(table, layers, activation, seed, share))


def train(project: Project, data: Any = None, y: Any = None, **settings: Any) -> Project:
    """Return the trained project. The settings are the options of `neurodraft train`, such as `epochs=50`."""
    project = _prepared(project, data, y, settings)
    note(*(obstacle.message for obstacle in refuse_blocked(project, project.samples())))
    trained = run.train(project)
    note(*stall_notes(trained.project, project.samples(), trained.settings))
    return trained.project


def solve(project: Project, data: Any = None, y: Any = None, **settings: Any) -> Project:
    """Return the project with the best weights that Solve finds. A note says if they are no solution."""
    solution = solving.solve(_prepared(project, data, y, settings))
    note(solution.message * (not solution.solved))
    return solution.project


def score(project: Project, data: Any = None, y: Any = None) -> dict[str, Any]:
    """Measure every row of `data`, with the keys of `neurodraft score --json`.

    Without `data`, those keys are for the project's training rows. Its test and validation rows have the same
    keys after `test_` and `validation_`.
    """
    project = _prepared(project, data, y, {})
    samples = project.samples()
    if data is not None:
        measures, warning = measure_all(project, samples)
        note(warning)
        return measures.as_json()
    parts = measure_split(project.network, samples, resolve(project, samples).loss)
    return {
        f"{part}_{name}".removeprefix("training_"): value
        for part, measures in parts.items()
        for name, value in measures.as_json().items()
    }


def predict(project: Project, data: Any) -> np.ndarray:
    """Return each row's class or number, or a row of them for several targets. No answer is None or NaN."""
    table = dataset_of(as_rows(data, project.network), None, expected_types(project.network))
    predictions = Predictions(project, table, classes=True)
    note(*predictions.notes)
    columns = [_cells(column) for column in predictions.answers()]
    return columns[0] if len(columns) == 1 else np.column_stack(columns)


def sweep(
    project: Project, *, seeds: int | None = None, folds: int = 0, **settings: Any
) -> list[dict[str, Any]]:
    """Train from fresh weights with every combination of the settings that are given as lists or ranges.

    Returns a dictionary for each run, with the columns of `neurodraft sweep`.
    """
    listed = {name: value for name, value in settings.items() if isinstance(value, list | range | np.ndarray)}
    fixed = {name: value for name, value in settings.items() if name in Settings.__struct_fields__}
    varied = {name: [value] for name, value in settings.items() if name not in fixed} | listed
    plan = Sweep.of(tuple(vary(name, *map(_plain, values)) for name, values in varied.items()), seeds, folds)
    project = _prepared(project, None, None, {name: fixed[name] for name in fixed.keys() - listed.keys()})
    experiment = run_sweep(project, plan)
    note(*experiment.notes)
    names, rows = runs_table(experiment)
    return [dict(zip(names, map(_number_or_text, row), strict=True)) for row in rows]


def _prepared(project: Project, data: Any, y: Any, settings: dict[str, Any]) -> Project:
    for name in settings.keys() - Settings.__struct_fields__:
        raise BadInput(unknown("setting", name, Settings.__struct_fields__))
    plain = {name: _plain(value) for name, value in settings.items()}
    try:
        msgspec.convert(plain, Settings)
    except msgspec.ValidationError as error:
        raise BadInput(f"A setting has the wrong type: {str(error).replace('$.', '')}.") from None
    project = project.with_settings(**plain)
    project.training.check()
    if data is None:
        if y is not None:
            raise BadInput("With other targets, give the inputs too.")
        return project
    bound = with_other_data(project, dataset_of(data, y, expected_types(project.network)))
    note(*describe_pairing(project.network, bound.network))
    return _noting_gaps(bound)


def _plain(value: object) -> object:
    """Turn NumPy's numbers into Python's, and a list of layer sizes into a tuple."""
    return (
        value.item() if isinstance(value, np.generic) else tuple(value) if isinstance(value, list) else value
    )


def _noting_gaps(project: Project) -> Project:
    if project.data:
        note(*describe_gaps(project.network, project.data, project.samples()))
    return project


def _cells(column: Column) -> np.ndarray:
    """Give classes that are numbers, or True and False, back as such, so that they equal the targets."""
    if column.labels is None:
        return column.values
    labels, gaps = list(map(_number_or_text, column.labels)), np.isnan(column.values)
    if column.labels == ("False", "True"):
        labels = [False, True]
    elif str in set(map(type, labels)):
        labels = list(column.labels)
    choices = np.array([*labels, None], object) if gaps.any() else np.array(labels)
    return choices[np.where(gaps, -1, column.values).astype(int)]


def _number_or_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    for kind in (int, float):
        with suppress(ValueError):
            if str(number := kind(cell)) == cell:  # a code such as 01 stays text
                return number
    return cell
