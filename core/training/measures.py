"""Every measure of how well a network does, for the commands and the window alike."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..answers import AnswerRule
from ..arrays import Floats, Ints
from ..data.fingerprints import fingerprints
from ..data.samples import Samples
from ..errors import BadInput, Progress, no_progress
from ..network import Network
from ..text import percent, short
from .row_choice import RowResults, row_results
from .scores import outputs_and_losses, tiles
from .targets import loss_targets

MEANINGS = {
    "loss": "What training makes smaller: the mean over the rows, in the network's scaled units.",
    "accuracy": "The share of the rows that are right.",
    "baseline": "The accuracy of always saying the commonest class.",
    "precision": "Of the rows that the network puts in this class, the share that belong there.",
    "recall": "Of the rows that belong in this class, the share that the network puts there.",
    "R²": "1 is a perfect fit. 0 is no better than always saying the mean.",
    "RMSE": "The root of the mean squared error, in the target's own units.",
    "MAE": "The mean absolute error, in the target's own units.",
}
"""The name of each measure, and what it means."""
_MAX_LISTED_OUTPUTS = 10


class Confusion(NamedTuple):
    """The classes of one target. `counts[true, predicted]` counts rows, by place in `labels`."""

    name: str
    labels: list[str]
    counts: Ints

    def share_right(self, axis: int) -> list[float | None]:
        """Return each class's precision (axis 0) or recall (axis 1), or None where no row counts."""
        pairs = zip(self.counts.diagonal().tolist(), self.counts.sum(axis=axis).tolist(), strict=True)
        return [right / total if total else None for right, total in pairs]


class Errors(NamedTuple):
    """How far one output is from its numeric targets, in the user's units."""

    r2: float | None
    """None when all the targets are equal."""
    rmse: float
    mae: float


@dataclass(frozen=True, eq=False)
class Measures:
    """The measures of one set of rows. Outputs without targets take no part."""

    rows: int
    loss: float | None
    """None when the loss does not suit the outputs."""
    accuracy: float | None
    """None when any target is a number."""
    baseline: float | None
    confusions: list[Confusion]
    errors: dict[str, Errors]
    """By the name of the output."""
    mean_errors: Errors | None
    """Over all of `errors`."""
    results: RowResults
    """Of every row that was measured, in all the parts."""

    @property
    def precision(self) -> dict[str, float | None]:
        return self._by_class(axis=0)

    @property
    def recall(self) -> dict[str, float | None]:
        return self._by_class(axis=1)

    def _by_class(self, axis: int) -> dict[str, float | None]:
        return {
            f"{confusion.name}={label}" if len(self.confusions) > 1 else label: share
            for confusion in self.confusions
            for label, share in zip(confusion.labels, confusion.share_right(axis), strict=True)
        }

    def texts(self) -> dict[tuple[str, str], str]:
        """Write each figure for reading. A key is the measure's name, and its class or output, if any."""
        texts = {("loss", ""): _number(self.loss)}
        if self.accuracy is not None:
            texts |= {("accuracy", ""): percent(self.accuracy), ("baseline", ""): percent(self.baseline)}
        listed = self.errors
        if self.mean_errors and len(listed) > _MAX_LISTED_OUTPUTS:
            listed = {f"mean of {len(listed):,} outputs": self.mean_errors}
        for output, errors in listed.items():
            for name, figure in zip(("R²", "RMSE", "MAE"), errors, strict=True):
                texts[name, output * (len(self.errors) > 1)] = _number(figure)
        for name, shares in (("precision", self.precision), ("recall", self.recall)):
            texts |= {(name, label): percent(share) or "–" for label, share in shares.items()}
        return texts

    def as_json(self) -> dict[str, Any]:
        """Several numeric outputs give their mean, and their own figures under `outputs`."""
        found: dict[str, Any] = {"rows": self.rows, "loss": finite_or_none(self.loss)}
        if self.accuracy is not None:
            found |= {"accuracy": self.accuracy, "baseline": self.baseline}
        if self.confusions:
            found |= {"precision": self.precision, "recall": self.recall}
        if self.mean_errors:
            found |= _errors_as_json(self.mean_errors)
        if len(self.errors) > 1:
            found["outputs"] = {name: _errors_as_json(errors) for name, errors in self.errors.items()}
        return found


def measure(network: Network, samples: Samples, loss: str, progress: Progress = no_progress) -> Measures:
    """Measure the network on all of `samples`, whether they are training rows or test rows."""
    return _measure(network, samples, loss, {"all": np.arange(len(samples))}, progress)["all"]


def measure_split(
    network: Network, samples: Samples, loss: str, progress: Progress = no_progress
) -> dict[str, Measures]:
    """Measure the `training`, `validation` and `test` rows apart. A part without rows is left out."""
    parts = {name: np.flatnonzero(rows) for name, rows in samples.parts.items() if rows.any()}
    return _measure(network, samples, loss, parts, progress)


def as_table(parts: Mapping[str, Measures]) -> str:
    """Write a line for each measure, with a column for each part."""
    columns = [part.texts() for part in parts.values()]
    lines = [["", *parts], ["rows", *(f"{part.rows:,}" for part in parts.values())]]
    lines += [[title_of(*key), *(column[key] for column in columns)] for key in columns[0]]
    width = max(len(line[0]) for line in lines)
    return "\n".join(
        title.ljust(width) + "".join(cell.rjust(11) for cell in cells)
        for title, *cells in lines[len(parts) == 1 :]
    )


def headline(parts: Mapping[str, Measures]) -> str:
    """Say in a few words how well the network does: on the test or validation rows, if there are any."""
    name = next(name for name in ("test", "validation", "training") if name in parts)
    part = parts[name]
    if part.accuracy is not None:
        text = f"accuracy {percent(part.accuracy)}, baseline {percent(part.baseline)}"
    elif len(part.errors) == 1 and not part.confusions:
        (errors,) = part.errors.values()
        text = f"R² {_number(errors.r2)}, " * (errors.r2 is not None) + f"MAE {_number(errors.mae)}"
    else:
        # Several targets have no unit in common.
        r2 = None if part.confusions else part.as_json().get("r2")
        text = f"loss {_number(part.loss)}" if r2 is None else f"mean R² {_number(r2)}"
    return text[0].upper() + text[1:] if name == "training" else f"{name.title()} {text}"


def title_of(name: str, subject: str) -> str:
    return f"{name}: {' '.join(subject.split())}" if subject else name


def finite_or_none(figure: float | None) -> float | None:
    """JSON has no infinity."""
    return figure if figure is not None and math.isfinite(figure) else None


def _measure(
    network: Network, samples: Samples, loss: str, parts: dict[str, Ints], progress: Progress
) -> dict[str, Measures]:
    rule, given = samples.reading(network, loss), samples.has_targets
    outputs, losses, aims = np.empty(samples.targets.shape), np.empty(len(samples)), None
    with suppress(BadInput):
        aims = loss_targets(network, samples, loss)
    for rows in tiles(network, len(samples), progress):
        wanted = None if aims is None else aims[rows]
        outputs[rows], losses[rows] = outputs_and_losses(network, samples.inputs[rows], wanted, loss, rule)
    names, found = network.names(network.outputs), {}
    results, numeric = row_results(network, samples, rule, outputs), np.flatnonzero(given & ~rule.yes_or_no)
    are_pixels = all(node.pixel for node in network.nodes_at(network.outputs[numeric]))
    for title, rows in parts.items():
        values, targets = outputs[rows], samples.targets[rows]
        right = None if results.right is None else results.right[rows]
        with np.errstate(all="ignore"):
            errors = {names[place]: _errors(values[:, place], targets[:, place]) for place in numeric}
            spreads = np.array([targets[:, place].std() for place in numeric]) if are_pixels else None
            found[title] = Measures(
                len(rows),
                None if aims is None else float((losses[rows] / len(rows)).sum()),
                None if right is None else float(right.mean()),
                None if right is None else _baseline(rule, targets),
                _confusions(results, rows),
                errors,
                _mean_errors(list(errors.values()), spreads) if errors else None,
                results,
            )
    return found


def _baseline(rule: AnswerRule, targets: Floats) -> float:
    """Return the accuracy of always giving the commonest answer."""
    patterns = fingerprints(enumerate(1.0 * rule.wanted(targets).T), len(targets))
    counts = np.unique(patterns, return_counts=True)[1]
    return float(counts.max() / len(targets))


def _confusions(results: RowResults, rows: Ints) -> list[Confusion]:
    found = []
    for (name, labels, _), true, predicted in zip(
        results.targets, results.true, results.predicted, strict=True
    ):
        counts = np.bincount(true[rows] * len(labels) + predicted[rows], minlength=len(labels) ** 2)
        found.append(Confusion(name, labels, counts.reshape(len(labels), -1)))
    return found


def _errors(values: Floats, targets: Floats) -> Errors:
    rmse, spread = _root_mean_square(values - targets), _root_mean_square(targets - targets.mean())
    r2 = float(1 - np.square(rmse / spread)) if np.ptp(targets) and spread else None
    return Errors(r2, rmse, float(abs(values - targets).mean()))


def _root_mean_square(values: Floats) -> float:
    """Divide by the largest value first, so that the squares cannot overflow."""
    size = float(abs(values).max())
    return size * float(np.sqrt(np.square(values / size).mean())) if 0 < size < math.inf else size


def _mean_errors(outputs: list[Errors], spreads: Floats | None) -> Errors:
    """Average the outputs' figures. Given the `spreads` of their targets, weigh each R² by its variance.

    That suits pixels. One at the border hardly varies, so its own R² is far below 0 however well it is drawn.
    """
    figures = np.array(outputs, float)
    r2, rmse, mae = figures.mean(axis=0).tolist()
    if spreads is not None:
        r2 = float(1 - np.square(figures[:, 1]).sum() / np.square(spreads).sum())
    return Errors(finite_or_none(r2), rmse, mae)


def _errors_as_json(errors: Errors) -> dict[str, float | None]:
    return {name: finite_or_none(figure) for name, figure in errors._asdict().items()}


def _number(figure: float | None) -> str:
    return "–" if figure is None else short(figure)
