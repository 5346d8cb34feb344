"""How single outputs of single rows depend on each unlocked parameter, level by level in matrix products."""

import numpy as np

from ...arrays import Floats
from ...compute.plan import Block, plan_for
from ...network import Network
from ..parameters import free_biases


def jacobian(network: Network, sums: Floats, values: Floats, by_value: Floats, by_sum: Floats) -> Floats:
    """Shape (parameters, cases), in the order of `to_vector`.

    A case is one row's pass, with `sums` and `values` of shape (nodes, cases). What is differentiated is the
    outputs' values times `by_value` plus their sums times `by_sum`, both of shape (outputs, cases).
    """
    plan = plan_for(network.structure)
    outputs = plan.slots[network.outputs]
    sums, values = sums[plan.nodes], values[plan.nodes]
    deltas, direct = np.zeros(values.shape), np.zeros(values.shape)
    deltas[outputs], direct[outputs] = by_value, by_sum
    by_product = []
    for level in reversed(plan.levels):
        for slots, activation, slopes in level.runs:
            y = values[slots]
            if activation.name == "softmax":
                deltas[slots] = y * (deltas[slots] - (deltas[slots] * y).sum(axis=0))
            else:
                deltas[slots] *= activation.derivative(sums[slots], y, slopes)
            deltas[slots] += direct[slots]
        for block in level.blocks:
            weights = network.weights[block.edges]
            if block.reads is not None:
                matrix = np.zeros(block.shape)
                matrix.ravel()[block.cells] = weights
                deltas[block.reads] += matrix.T @ deltas[block.slots]
                continue
            by_term = deltas[block.slots][block.rows]
            if block.product:
                by_term *= _other_factors(block, weights[:, None] * values[block.sources])
                by_product.append((block.edges, by_term * values[block.sources]))
            np.add.at(deltas, block.sources, weights[:, None] * by_term)

    free = ~network.locked
    targets = np.append(network.targets[free], np.flatnonzero(free_biases(network)))
    result = deltas.take(plan.slots[targets], axis=0)
    result[: free.sum()] *= values.take(plan.slots[network.sources[free]], axis=0)
    for edges, slopes in by_product:
        result[free.cumsum()[edges[free[edges]]] - 1] = slopes[free[edges]]
    return result


def _other_factors(block: Block, terms: Floats) -> Floats:
    """Per edge, the product of its neuron's other terms. Dividing would fail on a term of 0."""
    others = np.ones_like(terms)
    starts = np.flatnonzero(np.diff(block.rows)) + 1
    for own, result in zip(np.split(terms, starts), np.split(others, starts), strict=True):
        result[1:] *= own[:-1].cumprod(axis=0)
        result[:-1] *= own[:0:-1].cumprod(axis=0)[::-1]
    return others
