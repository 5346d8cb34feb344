"""Which rows a table shows, and in which order."""

from collections.abc import Callable

import numpy as np

from ..answers import AnswerRule
from ..arrays import Floats, Ints
from ..data.dataset import Dataset
from ..data.samples import Samples, node_matrix
from ..engine.evaluation import evaluate
from ..errors import Progress, no_progress
from ..network import Network
from ..training.row_choice import RowChoice, RowResults, row_results
from ..training.scores import tiles


def chosen_rows(
    network: Network, samples: Samples, rule: AnswerRule, choice: RowChoice, progress: Progress = no_progress
) -> Ints:
    """Find the places in the data of the rows that `choice` asks for."""
    if not (choice.wrong or choice.cell):
        return samples.rows[choice.marks(samples, RowResults(None, [], [], []))]
    marks = np.zeros(len(samples), bool)
    for tile in tiles(network, len(samples), progress):
        some = samples.only(tile)
        outputs = evaluate(network, some.inputs, ties=True)
        marks[tile] = choice.marks(some, row_results(network, some, rule, outputs))
    return samples.rows[marks]


def for_each_row(
    network: Network,
    data: Dataset,
    samples: Samples,
    compute: Callable[[Floats, Floats], Floats],
    progress: Progress = no_progress,
) -> Floats:
    """Work out one number for each row of `data`. `compute` gets the inputs and targets of some rows.

    A skipped row has NaN as its targets.
    """
    result, skipped = np.empty(len(data)), np.delete(np.arange(len(data)), samples.rows)
    for tile in tiles(network, len(samples), progress):
        result[samples.rows[tile]] = compute(samples.inputs[tile], samples.targets[tile])
    inputs = node_matrix(network, network.inputs, data.only(skipped))
    for tile in tiles(network, len(skipped), progress):
        no_targets = np.full((len(inputs[tile]), len(network.outputs)), np.nan)
        result[skipped[tile]] = compute(inputs[tile], no_targets)
    return result


def sorted_rows(rows: Ints | None, keys: Floats, descending: bool = False) -> Ints:
    """Sort `rows`, or all rows, by their `keys`. Equal rows keep their order, and gaps come last."""
    rows = np.arange(len(keys)) if rows is None else rows
    return rows[np.argsort(-keys[rows] if descending else keys[rows], kind="stable")]
