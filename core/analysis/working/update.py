"""Every number of one update, for one row or for the batch that holds it."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...data.samples import Samples
from ...engine.backward import Backward, backward, perceptron_errors
from ...engine.evaluation import trace
from ...engine.loss import output_losses
from ...engine.parameters import parameters_of
from ...engine.schedule import dropout_masks, rate_at
from ...errors import BadInput
from ...formulas.optimizers import OPTIMIZERS, penalized
from ...network import Network
from ...network.labels import pooled
from ...settings import ResolvedSettings
from ...training.targets import loss_targets
from .notation import MAX_TERMS

MAX_GRADIENTS = 100_000_000
"""A batch's rows times the network's edges and nodes."""
_TILE_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class OptimizerState:
    """What an optimizer carries from one update to the next."""

    count: int
    """How many updates it has made."""
    state: Floats
    """Shape (2, parameters)."""


class _Passes:
    """The forward and backward passes of some rows. The last axis of each array runs over the rows."""

    def __init__(
        self, network: Network, inputs: Floats, targets: Floats, settings: ResolvedSettings, seen: int
    ) -> None:
        masks = dropout_masks(network, settings, seen, len(inputs)) if settings.dropout else None
        traced = trace(network, inputs, masks)
        self.sums, self.values = traced.sums.T, traced.values.T
        self.losses = output_losses(network, traced, targets, settings.loss).T
        with np.errstate(all="ignore"):
            if settings.optimizer == "perceptron":
                self.back = perceptron_errors(network, traced, targets)
            else:
                self.back = backward(network, traced, targets, settings.loss, masks)
            by_weight = self.back.deltas[network.targets] * self.back.others * self.values[network.sources]
        self.gradients = np.concatenate([by_weight, self.back.deltas])


class Batch:
    """The loss and the gradients of the rows of one update: their mean, or with `settings.sum` their sum."""

    def __init__(
        self, network: Network, samples: Samples, rows: Ints, settings: ResolvedSettings, seen: int
    ) -> None:
        """Work out the rows at these places among `samples`, which a run comes to after `seen` others."""
        count = len(network.weights) + len(network.nodes)
        if len(rows) * count > MAX_GRADIENTS:
            raise BadInput(
                f"A batch of {len(rows):,} rows is too large to work out. For this network the limit is "
                f"{MAX_GRADIENTS // count:,}. Choose a smaller batch."
            )
        self.numbers: Ints = samples.rows[rows] + 1
        """The rows, as the user counts them."""
        targets, share = loss_targets(network, samples, settings.loss), 1 if settings.sum else 1 / len(rows)

        def passes(start: int, size: int) -> _Passes:
            part = rows[start : start + size]
            return _Passes(network, samples.inputs[part], targets[part], settings, seen + start)

        self.first = passes(0, MAX_TERMS)
        """The rows whose terms are shown."""
        self.loss, self.gradients, self.sizes = 0.0, np.zeros(count), np.zeros(count)
        tile = max(_TILE_CELLS // count, 1)
        with np.errstate(all="ignore"):
            for start in range(0, len(rows), tile):
                found = passes(start, tile)
                self.loss += share * float(found.losses.sum())
                self.gradients += share * found.gradients.sum(axis=1)
                self.sizes += share * abs(found.gradients).sum(axis=1)


class Update:
    """One update. Its parameters are the weights of all edges, and then the biases of all nodes.

    Those that are shared all take the same step, by the sum of their gradients.
    """

    def __init__(
        self,
        network: Network,
        inputs: Floats,
        targets: Floats,
        settings: ResolvedSettings,
        memory: OptimizerState | None = None,
        batch: Batch | None = None,
        seen: int = 0,
    ) -> None:
        """Work out the update for `batch`, or else for this row. `targets` is a row of `loss_targets`.

        `seen` counts the rows that a run sees before this one. It decides which neurons are dropped.
        """
        self.network, self.inputs, self.targets = network, inputs, targets
        self.settings, self.batch = settings, batch
        row = _Passes(network, inputs[None], targets[None], settings, seen)
        self.sums, self.values, self.losses = row.sums[:, 0], row.values[:, 0], row.losses[:, 0]
        self.back = Backward(*(part[:, 0] for part in row.back))
        self.gradients = row.gradients[:, 0]
        """Of this row's loss and one edge or node. `full_gradients` has sharing, the batch, L1 and L2."""
        self.before = network.entry_values()
        self.memory = memory or OptimizerState(0, np.zeros((2, len(self.before))))
        self.free: Bools = parameters_of(network).index >= 0
        self.penalized: Bools = parameters_of(network).is_weight
        owners, count = network.structure.owners, self.memory.count + 1
        self.rate = rate_at(settings, count)
        first, second = self.memory.state
        l1 = settings.l1 * self.penalized
        with np.errstate(all="ignore"):
            plain = pooled(batch.gradients if batch else self.gradients, owners)
            if settings.optimizer == "perceptron":
                first = pooled(batch.sizes if batch else abs(self.gradients), owners)  # for the tie rule
            full = penalized(plain, self.before, settings.l1, settings.l2)
            self.full_gradients = np.where(self.free, np.where(self.penalized, full, plain), 0.0)
            after, *state = OPTIMIZERS[settings.optimizer].step(
                self.before, self.full_gradients, first, second, self.rate, settings.momentum, count, l1
            )
        self.after: Floats = np.where(self.free, after, self.before)
        self.next = OptimizerState(count, np.array(state))

    @property
    def finite(self) -> bool:
        return bool(np.isfinite(self.after).all() and np.isfinite(self.next.state).all())

    def applied(self) -> Network:
        return self.network.with_entry_values(self.after)
