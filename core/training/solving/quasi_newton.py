"""L-BFGS on the compiled gradient, for problems with L2, or too large for Levenberg–Marquardt."""

from typing import Any

import numpy as np

from ...arrays import Floats
from ...engine.evaluation import evaluate
from ...engine.parameters import parameters_of, with_vector
from ...engine.training import trainer_for
from ...errors import Progress
from ..scores import tiles
from ..targets import examples_of
from .convergence import Convergence
from .objective import Objective

_STRIDE = 5
"""Iterations to a step. Counting the wrong rows costs about as much as one iteration."""


class QuasiNewton:
    def __init__(self, objective: Objective, progress: Progress) -> None:
        self._objective, self._progress = objective, progress
        examples = examples_of(objective.network, objective.samples, objective.loss)
        self._trainer = trainer_for(
            objective.network, examples, None, np.flatnonzero(objective.samples.training)
        )

    @staticmethod
    def cost(objective: Objective) -> float:
        """Estimate the effort of one step, in the units of `EFFORT`."""
        per_row = len(objective.network.weights) / 10 + len(objective.network.nodes)
        return (_STRIDE + 1) * (len(objective.inputs) * per_row + 200 * len(objective.units) + 2e5)

    def measure(self, vector: Floats) -> tuple[float, int]:
        if not np.isfinite(vector).all():
            return np.inf, len(self._objective.inputs)
        loss = self._loss_and_gradient(vector)[0]
        return loss if loss < np.inf else np.inf, self._wrong(vector)

    def _loss_and_gradient(self, vector: Floats) -> tuple[float, Floats]:
        loss, gradient = self._trainer.loss_and_gradient(vector, self._progress)
        pull = self._objective.l2 * parameters_of(self._objective.network).penalized * vector
        return loss + float(pull @ vector) / 2, gradient + pull

    def _wrong(self, vector: Floats) -> int:
        objective = self._objective
        if not objective.counts_rows:
            return 0
        network, inputs = with_vector(objective.network, vector), objective.inputs
        parts = [
            evaluate(network, inputs[rows], ties=True) for rows in tiles(network, len(inputs), self._progress)
        ]
        return objective.count_wrong(np.concatenate(parts))

    def descend(self, vector: Floats, convergence: Convergence) -> None:
        from scipy.optimize import minimize

        units, (first, wrong), iterations = self._objective.units, self.measure(vector), 0
        if not convergence.step(vector, first, wrong):
            return

        def relative(moved: Floats) -> tuple[float, Floats]:
            loss, gradient = self._loss_and_gradient(vector + units * moved)
            if np.isfinite(loss) and np.isfinite(gradient).all():
                return loss / first, gradient * units / first
            return 1e3, np.zeros(len(units))  # a wall, from which the line search backs away

        def note(reached: Any) -> bool:
            found = vector + units * reached.x
            if not np.isfinite(found).all():
                return False
            return convergence.step(found, float(reached.fun) * first, self._wrong(found))

        def watch(intermediate_result: Any) -> None:
            nonlocal iterations
            iterations += 1
            if iterations % _STRIDE == 0 and not note(intermediate_result):
                raise StopIteration

        options = {"maxiter": 10**9, "maxfun": 10**9, "ftol": 0, "gtol": 0, "maxcor": 20}
        start = np.zeros(len(units))
        result = minimize(relative, start, jac=True, method="L-BFGS-B", callback=watch, options=options)
        if iterations % _STRIDE:
            last = vector + units * result.x
            convergence.step(last, *self.measure(last))
