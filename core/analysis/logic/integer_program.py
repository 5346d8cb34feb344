"""The integer program that finds a circuit with a given number of hidden neurons, or rules one out."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from .circuit import Circuit

_NEEDED = (1, 1, 1, 2, 3, 5, 9, 32, 56)
"""For n = 0 to 8, the largest determinant of an n × n matrix of 0s and 1s (OEIS A003432).

Weights up to this size let any threshold function of n inputs keep its sums ½ from 0. At a vertex of the
weights that do so, n + 1 sums are ±½, or 0 and 1 once ½ is added to the bias. By Cramer's rule, a weight
is then one determinant of 0s and 1s over another, which is at least 1 in size. The upper one has the bias's
column of ones, so it reduces to n × n.
"""
_MAX_PRODUCTS = 600


def hidden_layer(bits: Floats, table: Floats, size: int, seconds: float) -> Circuit | bool:
    """Find a circuit with `size` hidden neurons for these rows. Its weights need not be whole.

    Without one, returns whether it is proved that none exists, whatever the weights.
    """
    from scipy.optimize import Bounds, LinearConstraint, milp

    (rows, inputs), outputs = bits.shape, table.shape[1]
    if rows * size * outputs > _MAX_PRODUCTS:
        return False
    inner, outer = (_NEEDED[min(count, len(_NEEDED) - 1)] for count in (inputs, inputs + size))
    low: list[float] = []
    high: list[float] = []

    def unknowns(shape: tuple[int, ...], least: float, most: float) -> np.ndarray:
        count = int(np.prod(shape))
        low.extend([least] * count)
        high.extend([most] * count)
        return np.arange(len(low) - count, len(low)).reshape(shape)

    fired = unknowns((rows, size), 0, 1)
    hidden = np.hstack([unknowns((size, 1), -np.inf, np.inf), unknowns((size, inputs), -inner, inner)])
    direct = np.hstack([unknowns((outputs, 1), -np.inf, np.inf), unknowns((outputs, inputs), -outer, outer)])
    # A hidden neuron can be turned into its opposite, so the first output's weights need no minus sign.
    onward = np.vstack([unknowns((1, size), 0, outer), unknowns((outputs - 1, size), -outer, outer)])
    terms = unknowns((rows, outputs, size), -outer, outer)
    matrix, floors = [], []

    def at_least(floor: float, places: list, factors: ArrayLike) -> None:
        line = np.zeros(len(low))
        line[places] = factors
        matrix.append(line)
        floors.append(floor)

    reach = inner * inputs + 0.5
    for row, (reads, wanted) in enumerate(zip(np.column_stack([np.ones(rows), bits]), table, strict=True)):
        for neuron in range(size):
            at_least(0.5 - reach, [*hidden[neuron], fired[row, neuron]], [*reads, -reach])
            at_least(0.5, [*hidden[neuron], fired[row, neuron]], [*-reads, reach])
        cared = np.flatnonzero(~np.isnan(wanted))
        signs = 2 * wanted - 1
        for output in cared:
            at_least(0.5, [*direct[output], *terms[row, output]], signs[output] * np.r_[reads, [1] * size])
        # A term stands for weight × fired. It is held only on the side that could flatter the output.
        for output, neuron in product(cared, range(size)):
            term, sign, flag = terms[row, output, neuron], signs[output], fired[row, neuron]
            towards = 0 if output == 0 and sign < 0 else outer
            against = 0 if output == 0 and sign > 0 else outer
            at_least(0, [term, flag], [-sign, towards])
            at_least(-against, [term, onward[output, neuron], flag], [-sign, sign, -against])
    for neuron in range(size - 1):  # the neurons' order is free too
        at_least(0, [onward[0, neuron], onward[0, neuron + 1]], [1, -1])

    result = milp(
        np.zeros(len(low)),
        constraints=LinearConstraint(np.array(matrix), np.array(floors)),  # pyright: ignore[reportArgumentType]
        integrality=np.arange(len(low)) < fired.size,
        bounds=Bounds(low, high),  # pyright: ignore[reportArgumentType]
        options={"time_limit": seconds},
    )
    if result.x is None:
        return bool(result.status == 2 and inputs + size < len(_NEEDED))
    return Circuit(result.x[hidden], result.x[np.hstack([direct, onward])])
