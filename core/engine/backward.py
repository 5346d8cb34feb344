"""Backpropagation in NumPy, with every number kept. The working, Solve and the NumPy trainer use it."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..formulas.losses import LOSSES
from ..network import Network
from .evaluation import Trace
from .loss import output_derivatives
from .parameters import parameters_of
from .plan import Block, plan_for

_NUMBERS_AT_ONCE = 12_000


class Backward(NamedTuple):
    """Derivatives of each row's loss. The last axis runs over the rows."""

    direct: Floats
    """Per node, what an output's own loss gives: by its value, or for cross-entropy by its sum."""
    by_value: Floats
    """Per neuron, ∂L/∂y. For cross-entropy it is only the part that comes through other neurons."""
    deltas: Floats
    """Per neuron, ∂L/∂s."""
    others: Floats
    """Per edge, the derivative of its neuron's sum by its term. In a product that is the product of the other
    terms. In a max it is 1 for the first of the largest terms, and 0 for the others. Otherwise it is 1."""


def backward(
    network: Network, traced: Trace, targets: Floats, loss: str, masks: Floats | None = None
) -> Backward:
    """Differentiate each row's loss, for `targets` of shape (rows, outputs) as the loss reads them.

    `masks` are those that `traced` was made with, if any.
    """
    sums, values, direct = traced.sums.T, traced.values.T, np.zeros(traced.values.T.shape)
    with np.errstate(all="ignore"):
        direct[network.outputs] = own = output_derivatives(network, traced, targets, loss).T
        seeds = (np.zeros_like(own), own) if LOSSES[loss].by_sum else (own, np.zeros_like(own))
        by_value, deltas, others = _propagate(network, sums, values, *seeds, masks)
    slots = plan_for(network.structure).slots
    return Backward(direct, by_value[slots], deltas[slots], others)


def perceptron_errors(network: Network, traced: Trace, targets: Floats) -> Backward:
    """Give what the perceptron rule uses in place of derivatives: y − t at the outputs, and 0 elsewhere."""
    errors = np.zeros(traced.values.T.shape)
    with np.errstate(all="ignore"):
        errors[network.outputs] = output_derivatives(network, traced, targets, "half_squared").T
    return Backward(errors, errors, errors, np.broadcast_to(1.0, (len(network.weights), len(targets))))


def jacobian(network: Network, sums: Floats, values: Floats, by_value: Floats, by_sum: Floats) -> Floats:
    """Differentiate a mix of the outputs by each parameter. Returns shape (parameters, cases).

    A case is one row's pass, with `sums` and `values` of shape (nodes, cases). The mix is the outputs'
    values times `by_value` plus their sums times `by_sum`, both of shape (outputs, cases).
    """
    _, deltas, others = _propagate(network, sums, values, by_value, by_sum)
    return parameter_gradients(network, values, deltas[plan_for(network.structure).slots], others)


def input_gradients(network: Network, traced: Trace, by_sum: Floats) -> Floats:
    """Differentiate the outputs' sums, mixed by `by_sum`, by each input's value. Both are (nodes, rows)."""
    by_value = _propagate(network, traced.sums.T, traced.values.T, np.zeros_like(by_sum), by_sum)[0]
    return by_value[plan_for(network.structure).slots[network.inputs]]


def parameter_gradients(network: Network, values: Floats, deltas: Floats, others: Floats) -> Floats:
    """Turn the nodes' deltas into gradients of shape (parameters, rows), adding up where one is shared."""
    parameters, count = parameters_of(network), len(network.weights)

    def of_entries(entries: Ints) -> Floats:
        edges = entries[: entries.searchsorted(count)]
        found = deltas.take(np.concatenate([network.targets[edges], entries[len(edges) :] - count]), axis=0)
        # A few at a time, since fresh memory for them all would cost more than the arithmetic.
        for start in range(0, len(edges), step := _NUMBERS_AT_ONCE // max(values.shape[1], 1) + 1):
            part = edges[start : start + step]
            found[start : start + len(part)] *= values.take(network.sources[part], axis=0)
        if not network.structure.is_sum.all():
            found[: len(edges)] *= others[edges]
        return found

    gradients = of_entries(parameters.entries)
    plan, followers = plan_for(network.structure), parameters.followers
    for block in plan.blocks:
        if kernels := block.kernels:
            # All the edges of a kernel's weight at once, as one matrix product for each row.
            own = deltas[plan.nodes[block.slots]].reshape(len(kernels.patches), len(kernels.weights), -1)
            found = own.T.copy() @ kernels.read(values[plan.nodes]).transpose(2, 0, 1).copy()
            places = parameters.index[kernels.weights]
            gradients[places[places >= 0]] = found[:, places >= 0].T
            followers = followers[~np.isin(followers, block.edges, kind="table")]
    if len(followers):
        np.add.at(gradients, parameters.index[followers], of_entries(followers))
    return gradients


def _propagate(
    network: Network,
    sums: Floats,
    values: Floats,
    by_output: Floats,
    by_output_sum: Floats,
    masks: Floats | None = None,
) -> tuple[Floats, Floats, Floats]:
    """Go through the levels from last to first. Returns ∂L/∂y and ∂L/∂s by slot, and `Backward.others`."""
    plan = plan_for(network.structure)
    sums, values, outputs = sums[plan.nodes], values[plan.nodes], plan.slots[network.outputs]
    by_value, deltas = np.zeros(values.shape), np.zeros(values.shape)
    by_value[outputs], deltas[outputs] = by_output, by_output_sum
    others = np.broadcast_to(1.0, (len(network.weights), values.shape[1]))
    others = others if network.structure.is_sum.all() else others.copy()
    for level in reversed(plan.levels):
        for slots, activation, slopes in level.runs:
            y = values[slots]
            if activation.name == "softmax":
                deltas[slots] += y * (by_value[slots] - (by_value[slots] * y).sum(axis=0))
            elif masks is None:
                deltas[slots] += by_value[slots] * activation.derivative(sums[slots], y, slopes)
            else:
                slope = activation.derivative(sums[slots], activation.value(sums[slots], slopes), slopes)
                deltas[slots] += by_value[slots] * masks.T[plan.nodes[slots]] * slope
        for block in level.blocks:
            if block.reads is not None:
                by_value[block.reads] += block.matrix(network.weights).T @ deltas[block.slots]
                continue
            if block.kernels:
                kernels, patches = network.weights[block.kernels.weights], block.kernels.patches
                by_term = kernels.T @ deltas[block.slots].reshape(len(patches), len(kernels), -1)
                for term, slots in enumerate(patches.T):  # no slot is twice among these
                    by_value[slots[slots >= 0]] += by_term[slots >= 0, term]
                continue
            weights = network.weights[block.edges, None]
            if block.combine != "sum" and len(block.edges):
                factors = _other_factors if block.combine == "product" else _first_largest
                others[block.edges] = factors(block, weights * values[block.sources])
            np.add.at(
                by_value, block.sources, deltas[block.slots][block.rows] * others[block.edges] * weights
            )
    return by_value, deltas, others


def _first_largest(block: Block, terms: Floats) -> Floats:
    """Give 1 to the first of each neuron's largest terms, and 0 to the others."""
    counts, places = np.diff(block.starts, append=len(terms)), np.arange(len(terms))[:, None]
    largest = terms == block.combined(terms).repeat(counts, axis=0)
    first = np.minimum.reduceat(np.where(largest, places, len(terms)), block.starts)
    return 1.0 * (places == first.repeat(counts, axis=0))


def _other_factors(block: Block, terms: Floats) -> Floats:
    """Multiply, for each edge, its neuron's other terms. Dividing by its own would fail on a term of 0."""
    others, starts = np.ones_like(terms), block.starts[1:]
    for own, result in zip(np.split(terms, starts), np.split(others, starts), strict=True):
        result[1:] *= own[:-1].cumprod(axis=0)
        result[:-1] *= own[:0:-1].cumprod(axis=0)[::-1]
    return others
