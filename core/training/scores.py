"""The loss and the accuracy of a network, quickly enough for every point of a curve."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..answers import AnswerRule
from ..arrays import Bools, Floats, Ints, slices
from ..data.samples import Samples
from ..engine.evaluation import evaluate, trace
from ..engine.loss import output_losses
from ..errors import Progress, no_progress
from ..network import Network
from .targets import loss_targets

_TILE_VALUES = 2_000_000
_CLOSE_CALL = 1e-4
EXPLOSION = 1_000
"""A loss has exploded when it ends this many times above the start, and above a network of zeros."""


class Score(NamedTuple):
    """A loss is a mean over rows, in scaled units, without L1 or L2. Numbers have no accuracy."""

    loss: float
    accuracy: float | None
    test_loss: float | None = None
    test_accuracy: float | None = None
    validation_loss: float | None = None
    validation_accuracy: float | None = None


def row_losses(network: Network, inputs: Floats, targets: Floats, loss: str) -> Floats:
    """Return the loss of each row, for targets from `loss_targets`."""
    with np.errstate(all="ignore"):
        return output_losses(network, trace(network, inputs), targets, loss).sum(axis=1)


def outputs_and_losses(
    network: Network, inputs: Floats, targets: Floats | None, loss: str, rule: AnswerRule
) -> tuple[Floats, Floats]:
    """Return the outputs in the user's units, and each row's loss, which is NaN without `targets`."""
    with np.errstate(all="ignore"):
        traced, nodes, structure = trace(network, inputs), network.outputs, network.structure
        inner, scales, offsets = traced.values[:, nodes], structure.scales[nodes], structure.offsets[nodes]
        outputs = inner * scales + offsets
        if rule.yes_or_no.any():
            # The tie rule doubles the work, so it sees only the rows whose answer it could turn.
            close = rule.close_calls(outputs, _CLOSE_CALL * (abs(scales) * (1 + abs(inner)) + abs(offsets)))
            if close.any():
                outputs[close] = evaluate(network, inputs[close], ties=True)
        if targets is None:
            return outputs, np.full(len(inputs), np.nan)
        return outputs, output_losses(network, traced, targets, loss).sum(axis=1)


def tiles(network: Network, rows: int, progress: Progress) -> Iterator[slice]:
    """Cut the rows into pieces that are quick to evaluate, and report the progress before each."""
    most = max(_TILE_VALUES // max(len(network.nodes), 1), 1)
    return slices(
        rows, max(most // 8, min(most, 1024)), progress
    )  # small pieces stay in the processor's cache


def _parts(samples: Samples) -> tuple[Bools, ...]:
    """Give the parts in the order of a `Score`."""
    return samples.training, samples.test, samples.validation


def some_rows(samples: Samples, max_rows: int) -> Ints:
    """Pick up to `max_rows` rows of each part: the same ones each time, in order."""
    rng = np.random.default_rng(0)
    parts = (rng.permutation(np.flatnonzero(part))[:max_rows] for part in _parts(samples))
    return np.sort(np.concatenate(list(parts)))


class Scorer:
    """Scores any weights of one network on the same rows: all of them, or up to `max_rows` of each part."""

    def __init__(self, network: Network, samples: Samples, loss: str, max_rows: int | None = None) -> None:
        self._loss, self._rule = loss, samples.reading(network, loss)
        self._samples, self._targets = samples, loss_targets(network, samples, loss)
        if max_rows is not None:
            rows = some_rows(samples, max_rows)
            self._samples, self._targets = samples.only(rows), self._targets[rows]

    def __call__(self, network: Network, progress: Progress = no_progress) -> Score:
        samples, figures = self._samples, []
        losses, right = np.empty(len(samples)), np.zeros(len(samples), bool)
        for rows in tiles(network, len(samples), progress):
            inputs, aims = samples.inputs[rows], self._targets[rows]
            outputs, losses[rows] = outputs_and_losses(network, inputs, aims, self._loss, self._rule)
            right[rows] = self._rule.right(outputs, samples.targets[rows])
        for part in _parts(samples):
            accuracy = float(right[part].mean()) if part.any() and self._rule.yes_or_no.all() else None
            figures += [float((losses[part] / part.sum()).sum()) if part.any() else None, accuracy]
        return Score(figures[0] or 0.0, *figures[1:])

    def has_exploded(self, start: Network, loss: float) -> bool:
        """Tell whether a run from `start` that ended at this `loss` has diverged."""
        # Next to a perfect start, or to tiny targets, any jitter would count. So the yardstick is at least 1.
        yardsticks = (self(network).loss for network in (start, blank_network(start)))
        return not (loss < EXPLOSION or loss < EXPLOSION * max(1, *yardsticks))


def blank_network(network: Network) -> Network:
    """Set every weight and bias to 0. The loss of this network, which knows nothing, is a yardstick."""
    return network.with_parameters(0 * network.weights, 0 * network.biases)


def score(network: Network, samples: Samples, loss: str, progress: Progress = no_progress) -> Score:
    """Score the network on the training rows, and on the test and validation rows when there are some."""
    return Scorer(network, samples, loss)(network, progress)
