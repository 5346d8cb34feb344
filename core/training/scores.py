"""How well a network does on its data: loss, accuracy and the confusion matrix."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..compute.answers import right_rows
from ..compute.evaluation import trace
from ..data.samples import Samples
from ..engine.loss import output_losses
from ..errors import Progress, no_progress
from ..network import Network
from .targets import loss_targets

_TILE_VALUES = 2_000_000


class Score(NamedTuple):
    """A loss is a mean over rows, in scaled units, without L1 or L2. Numbers have no accuracy."""

    loss: float
    accuracy: float | None
    test_loss: float | None = None
    test_accuracy: float | None = None


def row_losses(network: Network, inputs: Floats, targets: Floats, loss: str) -> Floats:
    """Return the loss of each row, for targets from `loss_targets`."""
    with np.errstate(all="ignore"):
        return output_losses(network, trace(network, inputs), targets, loss).sum(axis=1)


def tiles(network: Network, rows: int, progress: Progress) -> Iterator[slice]:
    """Cut the rows into pieces that are quick to evaluate, and report the progress before each."""
    size = max(_TILE_VALUES // max(len(network.nodes), 1), 1)
    for start in range(0, rows, size):
        progress(start / rows)
        yield slice(start, start + size)


class Scorer:
    """Scores any weights of one network on the same rows: all of them, or up to `max_rows` of each part."""

    def __init__(self, network: Network, samples: Samples, loss: str, max_rows: int | None = None) -> None:
        self._loss, self._samples, self._rule = loss, samples, samples.reading(network, loss)
        self._targets = loss_targets(network, samples, loss)
        self._parts = [np.flatnonzero(~samples.test), np.flatnonzero(samples.test)]
        if max_rows is not None:
            rng = np.random.default_rng(0)
            self._parts = [
                rng.choice(rows, max_rows, replace=False) if len(rows) > max_rows else rows
                for rows in self._parts
            ]

    def __call__(self, network: Network, progress: Progress = no_progress) -> Score:
        order = np.concatenate(self._parts)
        losses, right = np.empty(len(order)), np.zeros(len(order), bool)
        for tile in tiles(network, len(order), progress):
            rows = order[tile]
            inputs = self._samples.inputs[rows]
            losses[tile] = row_losses(network, inputs, self._targets[rows], self._loss)
            right[tile] = right_rows(network, inputs, self._samples.targets[rows], self._rule)
        figures: list[float | None] = []
        for part in np.split(np.arange(len(order)), [len(self._parts[0])]):
            with np.errstate(all="ignore"):
                figures.append(float((losses[part] / len(part)).sum()) if len(part) else None)
            figures.append(float(right[part].mean()) if len(part) and self._rule.yes_or_no.all() else None)
        return Score(figures[0] or 0.0, *figures[1:])


def blank_network(network: Network) -> Network:
    """Set every weight and bias to 0. The loss of this network, which knows nothing, is a yardstick."""
    return network.with_parameters(0 * network.weights, 0 * network.biases)


def score(network: Network, samples: Samples, loss: str, progress: Progress = no_progress) -> Score:
    """Loss and accuracy on the training rows, and on the test rows when there are some."""
    return Scorer(network, samples, loss)(network, progress)
