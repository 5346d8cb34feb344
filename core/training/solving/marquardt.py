"""Levenberg–Marquardt: damped Gauss–Newton steps, each corrected for the bend in its path."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, slices
from ...engine.backward import jacobian
from ...engine.evaluation import Trace, trace
from ...engine.loss import output_losses
from ...engine.parameters import with_vector
from ...errors import Progress
from ...network import Network
from .convergence import Convergence
from .objective import Objective

_TILE_VALUES = 1_000_000
_NEGLIGIBLE = 1e-5
"""A class whose error is below this share of the largest is left out of a step, which makes it cheaper."""
_TRIES = 25
_UPHILL = 0.1
"""Every step across a ReLU's kink breaks the linear model. Were each refused, the damping would grow until
nothing moved, so with kinks and classes a step may add this share to the loss."""


class _Point(NamedTuple):
    vector: Floats
    network: Network
    traced: Trace
    loss: float


class _Cases(NamedTuple):
    """The outputs of rows that a step tries to move, and how much each counts."""

    rows: Ints
    places: Ints
    weights: Floats


class Marquardt:
    def __init__(self, objective: Objective, progress: Progress) -> None:
        self._objective, self._progress = objective, progress
        self._uphill = _UPHILL if objective.counts_rows and objective.kinked else 0.0
        self._lenient = False
        self._entropy = objective.loss == "cross_entropy"
        self._soft = np.isin(objective.network.outputs, objective.network.structure.softmax)

    @staticmethod
    def suits(objective: Objective) -> bool:
        """Say whether a step can model this objective. With L2, L-BFGS is the quicker."""
        return objective.loss in ("squared", "cross_entropy") and not objective.l2

    @staticmethod
    def cost(objective: Objective) -> float:
        """Estimate the effort of one step, in the units of `EFFORT`."""
        cases, size, structure = (
            len(objective.inputs) * objective.given.sum(),
            len(objective.units),
            objective.network.structure,
        )
        side, passes = min(cases, size), cases * (50 * structure.size + len(structure.sources))
        return float(
            cases * size * (side / 30 + 5) + side**3 / 40 + passes + 3e5 * (structure.depths.max() + 1)
        )

    def measure(self, vector: Floats) -> tuple[float, int]:
        point = self._at(vector)
        return point.loss, self._wrong(point)

    def descend(self, vector: Floats, convergence: Convergence) -> None:
        # Least squares can give up a row to keep others from overshooting, so later attempts let them.
        self._lenient = self._objective.counts_rows and not self._entropy and convergence.attempt >= 2
        point, damping = self._at(vector), None
        while convergence.step(point.vector, point.loss, self._wrong(point)):
            model, cases = self._linearize(point)
            if not 0 < model.scale < np.inf:
                return
            damping = max(model.scale * 1e-2 if damping is None else damping, model.scale * 1e-14)
            for attempt in range(_TRIES):
                self._progress(0)
                if model.damp(damping):
                    trial, hoped = self._try(point, model, cases)
                    if trial.loss < point.loss * (1 + self._uphill):
                        gain = (point.loss - trial.loss) / max(hoped, 1e-300)
                        gain = min(max(gain, 0.5 if self._uphill else 0), 1)  # at 0.5 the damping stays
                        point, damping = trial, damping * max(0.2, 1 - (2 * gain - 1) ** 3)
                        break
                damping *= 3 * 2**attempt
                if damping > model.scale * 1e12:
                    return
            else:
                return

    def _at(self, vector: Floats) -> _Point:
        objective, finite = self._objective, bool(np.isfinite(vector).all())
        network = with_vector(objective.network, vector) if finite else objective.network
        traced = trace(network, objective.inputs)
        loss = float(output_losses(network, traced, self._aims(traced), objective.loss).sum()) / len(
            objective.inputs
        )
        return _Point(vector, network, traced, loss if finite and loss < np.inf else np.inf)

    def _aims(self, traced: Trace) -> Floats:
        objective = self._objective
        if not self._lenient:
            return objective.aims
        values = traced.values[:, objective.network.outputs]
        return np.where(objective.on, np.maximum(objective.aims, values), np.minimum(objective.aims, values))

    def _wrong(self, point: _Point) -> int:
        structure, outputs = point.network.structure, point.network.outputs
        values = point.traced.values[:, outputs] * structure.scales[outputs] + structure.offsets[outputs]
        return self._objective.count_wrong(values) if self._objective.counts_rows else 0

    def _fitted(self, point: _Point) -> Floats:
        """Return what a step treats as linear: the outputs' values, or for cross-entropy their log-odds."""
        if not self._entropy:
            return point.traced.values[:, point.network.outputs]
        sums = point.traced.sums[:, point.network.outputs]
        if self._soft.any():
            sums[:, self._soft] -= np.logaddexp.reduce(sums[:, self._soft], axis=1, keepdims=True)
        return sums

    def _linearize(self, point: _Point) -> tuple["_Model", _Cases]:
        objective, values = self._objective, point.traced.values[:, point.network.outputs]
        errors = np.where(objective.given, values - self._aims(point.traced), 0)
        if self._entropy:
            # The true curvature, y × (1 − y), vanishes on a row that is badly wrong. The error does not.
            rows, places = np.nonzero(abs(errors) >= max(_NEGLIGIBLE * abs(errors).max(), 1e-300))
            weights = np.sqrt(np.maximum(abs(errors), values * (1 - values))[rows, places])
        else:
            rows, places = np.nonzero(objective.given & ((errors != 0) | (not self._lenient)))
            weights = np.ones(len(rows))

        def part(cases: slice) -> Floats:
            own = rows[cases]
            seeds, nothing = np.zeros((2, len(objective.given), len(own)))
            seeds[places[cases], np.arange(len(own))] = weights[cases]
            if self._entropy and self._soft.any():
                seeds[self._soft] -= values[own][:, self._soft].T * seeds[self._soft].sum(axis=0)
            sums, passed = (side.T.take(own, axis=1) for side in point.traced)
            by_value, by_sum = (nothing, seeds) if self._entropy else (seeds, nothing)
            result = jacobian(point.network, sums, passed, by_value, by_sum)
            result *= objective.units[:, None]
            return result

        model = _Model(part, errors[rows, places] / weights, len(objective.units), self._progress)
        return model, _Cases(rows, places, weights)

    def _try(self, point: _Point, model: "_Model", cases: _Cases) -> tuple[_Point, float]:
        """Take a step. Return where it leads, and the fall in the loss that the model promised."""
        (rows, places, weights), units = cases, self._objective.units
        step, change = model.step(model.residuals)
        hoped = (
            -float(change @ (2 * model.residuals + change))
            / len(self._objective.inputs)
            / (1 + self._entropy)
        )
        trial = self._at(point.vector + units * step)
        if point.loss - trial.loss > 0.75 * hoped:
            return trial, hoped
        # What the model missed is the bend in the path. The same factors give a step that undoes it.
        missed = weights * (self._fitted(trial) - self._fitted(point))[rows, places] - change
        bent = self._at(trial.vector + units * model.step(missed)[0])
        return bent if bent.loss < trial.loss else trial, hoped


class _Model:
    """The damped linear least-squares problem of one step, solved over the cases when they are the fewer."""

    def __init__(
        self, part: Callable[[slice], Floats], residuals: Floats, size: int, progress: Progress
    ) -> None:
        self.residuals, self._by_cases = residuals, len(residuals) < size
        tile = size if self._by_cases else max(_TILE_VALUES // size, 1)
        self._parts: list[tuple[slice, Floats]] = []
        self._gram = np.zeros((0, 0))
        for cases in slices(len(residuals), tile):
            progress(0)
            block = part(cases)
            self._parts.append((cases, block))
            gram = block.T @ block if self._by_cases else block @ block.T
            self._gram = np.add(gram, self._gram, out=gram) if cases.start else gram
        self.scale = float(self._gram.trace()) / size

    def damp(self, damping: float) -> bool:
        """Factorise for this damping. False when rounding makes that impossible."""
        from scipy.linalg import lapack

        damped = self._gram.copy()
        damped.flat[:: len(damped) + 1] += damping
        self._factor, failure = lapack.dpotrf(damped.T, lower=True, clean=False, overwrite_a=True)  # pyright: ignore[reportAttributeAccessIssue]
        return not failure

    def _solved(self, vector: Floats) -> Floats:
        """Solve the damped system in two triangular solves, which is quicker than `cho_solve`."""
        from scipy.linalg import blas

        solve = blas.dtrsv  # pyright: ignore[reportAttributeAccessIssue]
        return solve(self._factor, solve(self._factor, vector, lower=True), lower=True, trans=1)

    def step(self, residuals: Floats) -> tuple[Floats, Floats]:
        """Return the step that best cancels `residuals`, and the change that it should make to them."""
        if self._by_cases:
            residuals = self._solved(residuals)
        step = -reduce(np.add, (block @ residuals[cases] for cases, block in self._parts))
        if not self._by_cases:
            step = self._solved(step)
        return step, np.concatenate([step @ block for _, block in self._parts])
