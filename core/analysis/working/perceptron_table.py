"""The perceptron rule as a table: a line for each row, until a whole pass changes nothing."""

import numpy as np

from ...arrays import Floats
from ...data.samples import Samples
from ...training.targets import loss_targets
from .forward_steps import ForwardSteps
from .notation import Step
from .update import Update

MAX_LINES = 48
MAX_WEIGHTS = 8
_MAX_WORK = 1_000_000


def _rows_from(
    first: Update, samples: Samples | None, row: int | None
) -> tuple[list[tuple[str, Floats, Floats]], bool]:
    """List the number, inputs and targets of the training rows from this one on, and say if that is all."""
    if samples is None or row is None:
        return [("1", first.inputs, first.targets)], False
    later = np.flatnonzero(samples.training)
    later = np.concatenate([[row], later[later > row], later[later < row]])
    targets = loss_targets(first.network, samples, first.settings.loss)
    rows = [(str(samples.rows[r] + 1), samples.inputs[r], targets[r]) for r in later[:MAX_LINES]]
    return rows, len(rows) == len(later)


def perceptron_table(
    forward: ForwardSteps, first: Update, samples: Samples | None, row: int | None, node: int
) -> Step:
    """Make the table of the output `node`, from the `row` of `samples` that makes the `first` update."""
    network, show = first.network, forward.show
    rows, whole = _rows_from(first, samples, row)
    edges = network.structure.incoming(node)
    sources, own = forward.sources[edges], network.nodes[node].bias is not None
    parameters = np.append(edges, np.array([len(network.weights) + node] * own, np.intp))
    symbols = [forward.weight_of(edge).symbols.text for edge in edges.tolist()] + [f"b[{node}]"] * own
    values = [forward.value_of(source).symbols.text for source in sources.tolist()]
    headings = ["Row", *values, "t", "s", "y", "t − y"]
    table = [
        [*headings, *("Δ" + symbol for symbol in symbols), *symbols],
        ["Start", *[""] * (len(headings) + len(symbols) - 1), *map(show, first.before[parameters])],
    ]
    line_count = min(MAX_LINES if whole else len(rows), max(_MAX_WORK // len(first.before), 1))
    place, right_in_a_row = int(np.searchsorted(network.outputs, node)), 0
    for turn in range(line_count):
        number, inputs, targets = rows[turn % len(rows)]
        update = Update(network, inputs, targets, first.settings)
        if not update.finite:
            break
        error, after = -update.back.deltas[node], update.after[parameters]
        before = map(show, [*update.values[sources], targets[place]])
        total = forward.deciding_sum(node, update.sums[node]).numbers.text
        rest = map(show, [update.values[node], error, *(after - update.before[parameters]), *after])
        table.append([number, *before, total, *rest])
        network, right_in_a_row = update.applied(), 0 if error else right_in_a_row + 1
        if whole and right_in_a_row == len(rows):
            break
    note = "The first line is this update. The others show how the rule goes on, with the rows in order."
    if whole and right_in_a_row == len(rows):
        note += " It ends with a whole pass that has no error."
    elif whole:
        note += " It has not settled by the last line."
    return Step(
        f"The perceptron rule for ⟨{node}⟩", (), [node], edges.tolist(), note * (len(table) > 3), table
    )
