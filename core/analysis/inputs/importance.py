"""Ranking the inputs by shuffling one column at a time, and seeing how much worse the answers get."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...data.samples import Samples
from ...engine.evaluation import evaluate
from ...errors import Progress, no_progress
from ...network import Network
from ...network.input_columns import InputColumn, input_columns
from ...network.ranges import input_ranges
from ...text import short

_ROWS, _MIN_ROWS = 4_000, 200
"""Shuffled rows for each column. A small test is shuffled many times, so that luck evens out."""
_LIKENESS, _LIKENESS_ROWS, _MIN_LIKENESS_ROWS = 0.9, 1_000, 20
"""The correlation from which two inputs repeat one another, and the rows that it is measured on."""
_MAX_WORK = 5e9
"""Products of a weight and a value, past which fewer rows are used."""


@dataclass(frozen=True, eq=False)
class InputRanking:
    columns: list[InputColumn]
    """The most important first."""
    drops: Floats
    """For each column, how far the score falls when its values are shuffled among the rows."""
    measure: str
    """`accuracy` or `R²`. Without targets it is `effect`: the column's share in the outputs' changes."""
    part: str = ""
    """Which rows were scored: `test`, `validation` or `training`."""

    @property
    def meaning(self) -> str:
        if self.measure == "effect":
            return "share of the change in the outputs"
        return f"fall in {self.part} {self.measure} when shuffled"

    def text(self, place: int) -> str:
        """Write a column's drop for reading."""
        drop = float(self.drops[place])
        return short(round(drop, 2) + 0.0) if self.measure == "R²" else f"{short(round(100 * drop) + 0.0)}%"


def ranking_work(network: Network) -> float:
    """Estimate how many products a ranking with all its rows takes."""
    return _ROWS * len(network.inputs) * (len(network.weights) + 20 * len(network.nodes))


def rank_inputs(
    network: Network,
    samples: Samples | None = None,
    loss: str | None = None,
    progress: Progress = no_progress,
) -> InputRanking:
    """Rank the columns by their permutation importance, on the test rows if there are any.

    Columns that nearly repeat one another are shuffled together, or each would stand in for the others.
    Without `samples`, the rows are drawn evenly from the inputs' ranges. The result is the same each time.
    """
    rng, columns, part = np.random.default_rng(0), input_columns(network), ""
    count = max(int(_ROWS * min(_MAX_WORK / max(ranking_work(network), 1), 1)), _MIN_ROWS)
    with np.errstate(all="ignore"):
        if samples:
            part = next(name for name in ("test", "validation", "training") if samples.parts[name].any())
            rows = np.flatnonzero(samples.parts[part])
            rows = rng.choice(rows, min(count, len(rows)), replace=False)
            rows = np.tile(rows, count // len(rows))
            inputs = np.array(samples.inputs[rows])
        else:
            rows, inputs = None, _random_rows(network, columns, count, rng)
        outputs = evaluate(network, inputs, ties=True)
        if samples and samples.has_targets.any():
            measure, score = scorer(network, samples, samples.targets[rows], loss)
        else:
            measure, score = "effect", lambda values: -_change(values, outputs)
        whole, order = score(outputs), rng.permutation(len(inputs))
        # All kinds of rows tell which columns are alike, since a small test has chance likenesses.
        some = rng.permutation(len(samples))[:_LIKENESS_ROWS] if samples else None
        scaled = standardized(samples.inputs[some] if samples else inputs[:0])
        drops, changes = np.zeros((2, len(columns)))
        for place, column in enumerate(columns):
            progress(place / len(columns))
            places = _with_repeats(column, columns, scaled) if samples else column.places
            kept = inputs[:, places]
            if (kept != kept[0]).any():
                inputs[:, places] = kept[order]
                shuffled = evaluate(network, inputs, ties=True)
                inputs[:, places] = kept
                drops[place], changes[place] = whole - score(shuffled), _change(shuffled, outputs)
        drops = np.nan_to_num(drops / drops.sum() if measure == "effect" else drops, posinf=0, neginf=0)
    ranks = np.lexsort((-changes, -drops))
    return InputRanking([columns[place] for place in ranks.tolist()], drops[ranks], measure, part)


def standardized(rows: Floats) -> Floats:
    """Give each column a mean of 0 and a length of 1, so that the product of two is their correlation."""
    with np.errstate(all="ignore"):
        centred = rows - rows.sum(axis=0) / len(rows)
        return np.nan_to_num(centred / np.linalg.norm(centred, axis=0), posinf=0, neginf=0)


def _with_repeats(column: InputColumn, columns: list[InputColumn], scaled: Floats) -> Ints:
    """List the places of a column's inputs, and of every column that nearly repeats one of them."""
    alike = abs(scaled[:, column.places].T @ scaled).max(axis=0) >= _LIKENESS
    alike[column.places] = False
    if len(scaled) < _MIN_LIKENESS_ROWS or not alike.any():
        return column.places
    return np.concatenate([column.places, *(each.places for each in columns if alike[each.places].any())])


def _random_rows(
    network: Network, columns: list[InputColumn], count: int, rng: np.random.Generator
) -> Floats:
    low, high = input_ranges(network).T
    rows = rng.uniform(low, high, (count, len(network.inputs)))
    for column in columns:
        if column.labels:
            rows[:, column.places] = column.inputs_for(
                rng.integers(len(column.labels), size=count).astype(float)
            )
    return rows


def _change(values: Floats, before: Floats) -> float:
    return float(np.nan_to_num(abs(values - before), posinf=0).sum() / len(values))


def scorer(
    network: Network, samples: Samples, targets: Floats, loss: str | None
) -> tuple[str, Callable[[Floats], float]]:
    """Choose the score of outputs of shape (rows, outputs): the accuracy, or for numbers the mean R²."""
    rule, given = samples.reading(network, loss), samples.has_targets
    if rule.yes_or_no.all():
        return "accuracy", lambda values: float(np.asarray(rule.right(values, targets)).mean())
    spreads = targets[:, given].var(axis=0)
    spreads[spreads == 0] = 1
    return "R²", lambda values: 1 - float((np.square(values - targets)[:, given] / spreads).mean())
