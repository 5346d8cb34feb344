"""Training in plain NumPy: the reference for the compiled code, and the fallback where that cannot run."""

import numpy as np

from ..arrays import Ints
from ..formulas.optimizers import OPTIMIZERS, penalized
from ..network import Network
from ..settings import ResolvedSettings
from .backward import backward, parameter_gradients, perceptron_errors
from .evaluation import trace
from .loss import Examples, output_losses
from .parameters import parameters_of, to_vector
from .schedule import dropout_masks, rate_at, shuffle_seed, swap_partner
from .trainer import FIRST, GRADIENT, VALUE, Trainer

_TILE_NUMBERS = 2_000_000


class NumpyTrainer(Trainer):
    def __init__(
        self, network: Network, examples: Examples, settings: ResolvedSettings | None, rows: Ints
    ) -> None:
        super().__init__(network, settings, rows)
        vector = to_vector(network)
        self._state, self._cells, self._loss = np.zeros((4, len(vector))), np.arange(len(vector)), np.zeros(1)
        self._state[VALUE], self._examples, self._rows = vector, examples, rows
        self._seed = shuffle_seed(settings, self.rows) if settings else None
        self._order, self._order_epoch = rows, -1
        self._tile = max(_TILE_NUMBERS // (len(network.weights) + len(network.nodes)), 1)

    def _work(self, seen: int, stop: int) -> int | None:
        """Cut each batch into tiles that fit in memory, and work on a tile once its last row is due."""
        with np.errstate(all="ignore"):
            while True:
                epoch, place = divmod(seen, self.rows)
                first = place - place % self.batch
                last = min(first + self.batch, self.rows)
                start = place - (place - first) % self._tile
                end = min(start + self._tile, last)
                if (seen := epoch * self.rows + end) > stop:
                    return None
                share = 1.0 if self._settings and self._settings.sum else 1 / (last - first)
                self._add_gradient(self._order_in(epoch)[start:end], share, epoch * self.rows + start)
                number = epoch * -(-self.rows // self.batch) + first // self.batch + 1
                if end == last and self._settings and not self._update(self._settings, number):
                    return epoch * self.rows + first

    def _order_in(self, epoch: int) -> Ints:
        """Shuffle the rows for an epoch, by Fisher and Yates's method."""
        if self._seed is not None and epoch != self._order_epoch:
            places, order = np.arange(self.rows, dtype=np.uint64), self._rows.tolist()
            partners = swap_partner(self._seed, places + epoch * self.rows, places)
            for place, other in enumerate(partners.tolist()):
                order[place], order[other] = order[other], order[place]
            self._order, self._order_epoch = np.array(order), epoch
        return self._order

    def _add_gradient(self, rows: Ints, share: float, seen: int) -> None:
        network, targets, loss = self.network(), self._examples.targets[rows], self._examples.loss
        settings = self._settings
        masks = dropout_masks(network, settings, seen, len(rows)) if settings and settings.dropout else None
        traced = trace(network, self._examples.inputs[rows], masks)
        if perceptron := settings and settings.optimizer == "perceptron":
            back = perceptron_errors(network, traced, targets)
        else:
            back = backward(network, traced, targets, loss, masks)
        gradients = share * parameter_gradients(network, traced.values.T, back.deltas, back.others)
        self._state[GRADIENT] += gradients.sum(axis=1)
        if perceptron:
            self._state[FIRST] += abs(gradients).sum(axis=1)  # for the tie rule
        if settings is None:
            self._loss += share * output_losses(network, traced, targets, loss).sum()

    def _update(self, settings: ResolvedSettings, number: int) -> bool:
        """Take one step of the optimizer. Returns whether every number is still finite."""
        w, a, b, g = self._state
        is_weight = parameters_of(self._start).penalized
        g = np.where(is_weight, penalized(g, w, settings.l1, settings.l2), g)
        step = OPTIMIZERS[settings.optimizer].step(
            w, g, a, b, rate_at(settings, number), settings.momentum, number, settings.l1 * is_weight
        )
        self._state[:] = np.broadcast_arrays(*step, 0.0)
        return bool(np.isfinite(self._state).all())
