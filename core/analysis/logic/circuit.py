"""Step networks as whole-number matrices, and the direct constructions that are right at once."""

from dataclasses import dataclass

import numpy as np

from ... import limits
from ...arrays import Bools, Floats, Ints
from ...data.truth import truth_rows
from ...errors import BadInput, Progress


@dataclass(frozen=True, eq=False)
class Circuit:
    """Step neurons over values of 0 and 1. Each row is a neuron, which fires when its sum is at least 0."""

    hidden: Floats
    """Columns: the bias, then the inputs."""
    outputs: Floats
    """Columns: the bias, the inputs, then the hidden neurons."""


def features(bits: Floats, hidden: Floats) -> Floats:
    """Return what an output reads in each row: the inputs, then the hidden neurons' values."""
    return np.column_stack([bits, bits @ hidden[:, 1:].T + hidden[:, 0] >= 0]).astype(float, copy=False)


def one_neuron(sources: Floats, on: Bools, progress: Progress, seconds: float = np.inf) -> Floats | None:
    """Find a small whole bias and weights that fire for just the rows `on`, or None when there are none.

    None also comes back when one linear program takes longer than `seconds`.
    """
    from scipy.optimize import linprog

    width = sources.shape[1]
    if on.all() or not on.any():
        return np.append(on.all() - 1.0, np.zeros(width))
    signs = np.where(on, 1.0, -1.0)
    working = np.random.default_rng(0).permutation(len(on))[: 128 + 4 * width]
    while True:
        progress(0)
        rows = -signs[working, None] * sources[working]
        # Each weight is the difference of two positive parts, so that the cost is the sum of their sizes.
        result = linprog(
            np.append(0, np.ones(2 * width)),
            np.column_stack([-signs[working], rows, -rows]),
            np.full(len(working), -0.5),
            bounds=[(None, None)] + [(0, None)] * (2 * width),
            options={"time_limit": seconds},
        )
        if result.status != 0:
            return None
        weights = result.x[1 : 1 + width] - result.x[1 + width :]
        margins = signs * (sources @ weights + result.x[0])
        failed = np.flatnonzero(margins < 0.499)
        if not len(failed):
            break
        working = np.append(working, failed[np.argsort(margins[failed])[:128]])
    # Rounding moves two sums by less than `width` towards each other, so the last scale cannot fail.
    for scale in np.arange(1, width + 2, 0.5):
        whole = np.round(weights * scale)
        sums = sources @ whole
        if sums[on].min() > sums[~on].max():
            return np.append(-sums[on].min(), whole)
    return None


def essential(table: Floats) -> tuple[Ints, Floats]:
    """Return the inputs that a table of 0, 1 and NaN depends on, and its table over those alone."""
    count = len(table).bit_length() - 1
    cube, kept = table.reshape((2,) * count + (-1,)), []
    for axis in reversed(range(count)):
        off, on = np.split(cube, 2, axis)
        # With gaps in the table, an input that could go may still be the one that makes the rest easy.
        if np.array_equal(off, on, equal_nan=True):
            cube = off
        else:
            kept.insert(0, axis)
    return np.array(kept, np.intp), cube.reshape(-1, table.shape[1])


def construct(table: Floats, progress: Progress) -> Circuit:
    """Build a circuit for a table of shape (2ⁿ, outputs), with no hidden neuron where one neuron will do."""
    count = len(table).bit_length() - 1
    hidden: dict[tuple[float, ...], int] = {}
    parts = []
    for column in table.T:
        used, own = essential(column[:, None])
        part, columns = _one_output(own[:, 0], progress), np.append(0, used + 1)
        widened = np.zeros((len(part.hidden), count + 1))
        widened[:, columns] = part.hidden
        places = [count + 1 + hidden.setdefault(tuple(row), len(hidden)) for row in widened.tolist()]
        parts.append(([*columns, *places], part.outputs[0]))
        limits.NODES.check(count + len(hidden) + table.shape[1])
    outputs = np.zeros((len(parts), count + 1 + len(hidden)))
    for output, (places, weights) in zip(outputs, parts, strict=True):
        output[places] = weights
    return Circuit(np.array(list(hidden), float).reshape(-1, count + 1), outputs)


def _one_output(column: Floats, progress: Progress) -> Circuit:
    count = len(column).bit_length() - 1
    bits, on, off = truth_rows(count), column == 1, column == 0
    if (neuron := one_neuron(bits[on | off], on[on | off], progress)) is not None:
        return Circuit(np.zeros((0, count + 1)), neuron[None])
    found = [circuit for way in (1, -1) if (circuit := _by_count(bits, on, off, way))]
    for flipped in (False, True):
        most = min((len(circuit.hidden) for circuit in found), default=limits.NODES.most)
        if cover := _by_terms(*((off, on) if flipped else (on, off)), most, progress):
            opposite = -cover.outputs
            opposite[0, 0] -= 1
            found.append(Circuit(cover.hidden, opposite) if flipped else cover)
    if not found:
        raise BadInput(
            f"This table is so irregular that its network would pass the limit of {limits.NODES.most:,} "
            "nodes. Try fewer inputs."
        )
    return min(found, key=lambda circuit: len(circuit.hidden))


def _by_count(bits: Floats, on: Bools, off: Bools, way: int) -> Circuit | None:
    """Build a function of how many inputs are on, such as parity: a neuron per run of counts that fire.

    The output adds up the count itself. At the end of each run, a hidden neuron takes enough away from that
    sum to keep it below 0 until the next run. A `way` of −1 counts downwards.
    """
    counts, width = way * bits.sum(axis=1), bits.shape[1]
    fires, rests = set(counts[on].tolist()), set(counts[off].tolist())
    if fires & rests:
        return None
    starts, ends = [], []
    for count in sorted(fires | rests):
        if (count in fires) == (len(starts) == len(ends)):
            (starts if count in fires else ends).append(count)
    starts = [*starts, counts.max() + 1][: len(ends) + 1]
    hidden = np.column_stack([-np.array(ends), np.full((len(ends), width), way)])
    return Circuit(hidden, np.array([[-starts[0], *[way] * width, *-np.diff(starts)]], float))


def _by_terms(on: Bools, off: Bools, most: int, progress: Progress) -> Circuit | None:
    """Build an OR of ANDs, each grown from a row that is not yet covered. Give up after `most` of them."""
    count = len(on).bit_length() - 1
    left, forbidden, terms = on.copy(), off.reshape((2,) * count), []
    while left[row := int(left.argmax())]:
        progress(0)
        if len(terms) > most:
            return None
        term: list[int | slice] = [row >> shift & 1 for shift in reversed(range(count))]
        weights = 2.0 * np.array(term) - 1
        for axis in range(count):
            bit, term[axis] = term[axis], slice(None)
            if forbidden[tuple(term)].any():
                term[axis] = bit
            else:
                weights[axis] = 0
        left.reshape(forbidden.shape)[tuple(term)] = False
        terms.append(np.append(-(weights > 0).sum(), weights))
    # The output computes the shortest AND itself, and any hidden neuron outweighs that one's inputs.
    own, *rest = sorted(terms, key=np.count_nonzero)
    return Circuit(np.array(rest), np.append(own, np.ones(len(rest)) * abs(own[1:]).sum())[None])
