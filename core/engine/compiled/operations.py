"""The operations that are formulas along rows: those of the forward pass, the backward pass and updates.

A row holds one quantity, such as a neuron's sum, for each data row of the tile. Here `s` is a sum, `y` a
value, `t` a target, `w` a weight, and `delta` a derivative of the loss.
"""

import operator
from functools import cache, reduce
from typing import Any

import numpy as np

from ...formulas.activations import Activation
from ...formulas.losses import Loss
from ...formulas.optimizers import Optimizer, penalized
from ...formulas.ties import settle
from .routines import TapeOperation, sweep

FIXED, BIAS, WEIGHT = 0.0, 1.0, 2.0
"""The roles of cells. Training changes those above `FIXED`, and L1 and L2 apply to a `WEIGHT`."""

fill = sweep(numbers=1)(lambda number, row: (number,))
copy = sweep()(lambda into, row: (row,))
fill_size = sweep(numbers=1)(lambda number, size: (abs(number),))
add_term = sweep(numbers=1)(lambda w, s, y: (s + w * y,))
add_term_and_size = sweep(numbers=1)(lambda w, s, size, y: (s + w * y, size + abs(w * y)))
multiply_term = sweep(numbers=1)(lambda w, product, before, y: (before * (w * y),))
add_product = sweep(numbers=1)(lambda sign, total, a, b: (total + sign * a * b,))
settle_ties = sweep()(lambda s, size: (settle(s, size),))

keep_largest = sweep()(lambda largest, s: (np.maximum(s, largest),))
softmax_top = sweep()(lambda y, total, s, largest: (np.exp(s - largest), total + np.exp(s - largest)))
divide = sweep()(lambda y, total: (y / total,))
log_softmax = sweep()(lambda s, largest, total: (s - largest - np.log(total),))
softmax_back = sweep()(lambda delta, y, mean: (y * (delta - mean),))

share_rows = sweep(numbers=2)(lambda used, share, shares, lane: (np.where(lane < used, share, 0.0),))
"""Gives each data row its part in the batch's loss, and the spare lanes none."""
drop = sweep()(lambda whole_y, y, mask: (y, y * mask))
drop_back = sweep()(lambda delta, y, whole_y, mask: (delta * mask, whole_y))
"""Also puts back the value from before dropping, which the activation's derivative needs."""
bias_back = sweep(totals=1)(lambda delta: (delta,))
term_back = sweep(numbers=1, totals=1)(
    lambda w, source_delta, delta, y: (source_delta + w * delta, delta * y)
)
perceptron_term = sweep(totals=2)(lambda error, y: (error * y, abs(error * y)))


@sweep(numbers=1, totals=1)
def factor_back(w: Any, after: Any, source_delta: Any, before: Any, y: Any) -> tuple[Any, ...]:
    """Go back through one factor of a product. Multiplying the others, not dividing, lets factors be 0."""
    others = before * after
    return after * (w * y), source_delta + others * w, others * y


@cache
def larger_terms(count: int) -> TapeOperation:
    """Make the operation that takes `count` weights, the largest term so far, and `count` values."""

    @sweep(numbers=count, rows=1 + count)
    def keep_larger(*arguments: Any) -> tuple[Any]:
        weights, (largest, *values) = arguments[:count], arguments[count:]
        return (reduce(np.maximum, map(operator.mul, weights, values), largest),)

    return keep_larger


@cache
def larger_terms_back(count: int, learns: bool) -> TapeOperation:
    """Make the operation that goes back through `count` terms of a max. The first largest takes the delta.

    Its rows are the delta that no term has taken yet, the sources' deltas, the largest term, and the values.
    """

    @sweep(numbers=count, rows=2 + 2 * count, totals=count * learns)
    def hand_back(*arguments: Any) -> tuple[Any, ...]:
        weights, (unspent, *deltas) = arguments[:count], arguments[count : 2 * count + 1]
        (largest, *values), gradients = arguments[2 * count + 1 :], []
        for term, (w, y) in enumerate(zip(weights, values, strict=True)):
            taken = np.where(w * y >= largest, unspent, 0.0)
            unspent, deltas[term] = unspent - taken, deltas[term] + taken * w
            gradients += [taken * y] * learns
        return unspent, *deltas, *gradients

    return hand_back


@cache
def activate(activation: Activation) -> TapeOperation:
    return sweep(numbers=1)(lambda slope, y, s: (activation.value(s, slope),))


@cache
def activate_back(activation: Activation) -> TapeOperation:
    return sweep(numbers=1)(lambda slope, delta, s, y: (delta * activation.derivative(s, y, slope),))


@cache
def add_loss(loss: Loss) -> TapeOperation:
    return sweep(totals=1)(lambda y, t, s, rivals, share: (share * loss.value(y, t, s, rivals),))


@cache
def loss_back(loss: Loss) -> TapeOperation:
    return sweep()(lambda delta, y, t, rivals, share: (delta + share * loss.derivative(y, t, rivals),))


@cache
def update(optimizer: Optimizer, plain: bool, all_weights: bool) -> TapeOperation:
    """Make the operation that steps a range of cells and clears their gradients.

    Its total is NaN once anything has overflowed. Two forms save reading and writing: `plain` is SGD
    without momentum or penalties, and `all_weights` is for cells that are known to be unlocked weights.
    """

    @sweep(numbers=5, totals=1)
    def step(
        rate: Any, momentum: Any, l1: Any, l2: Any, n: Any, w: Any, a: Any, b: Any, g: Any, role: Any
    ) -> Any:
        role = w.like(WEIGHT) if all_weights else role
        if plain:
            new = np.where(role > FIXED, optimizer.step(w, g, -0.0, 0.0, rate, 0.0, n)[0], w)
            return new, None, None, 0.0, 0.0 * new
        g = np.where(role > BIAS, penalized(g, w, l1, l2), np.where(role > FIXED, g, 0.0))
        new, *state = optimizer.step(w, g, a, b, rate, momentum, n, np.where(role > BIAS, l1, 0.0))
        new = np.where(role > FIXED, new, w)
        state = [None if now is old else now for now, old in zip(state, (a, b), strict=True)]
        check = sum((now for now in state if now is not None), new)
        # State that has decayed to a denormal number would slow every later step.
        state = [None if now is None else np.where(abs(now) < 1e-290, 0.0, now) for now in state]
        return new, *state, 0.0, 0.0 * check

    return step
