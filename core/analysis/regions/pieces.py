"""The exact pieces of a piecewise-linear network: convex polygons, each with an affine formula."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats, indices
from ...errors import BadInput, Progress, no_progress, quoted
from ...formulas.activations import softmax
from ...formulas.ties import settle
from ...network import Network
from ...text import MINUS, short
from .piece_plan import PieceLevel, piece_plan
from .polygons import ROUNDING, Polygons

MAX_PIECES = 5_000
"""As many as a plot can work out and draw while a weight is dragged."""
_MAX_FORMULAS = 10_000_000
"""Pieces times the nodes in hand, which bounds the memory."""
_TILE_FORMULAS = 100_000


class NoPieces(BadInput):
    """The network has no exact pieces to show, so a plot should sample it."""


class TooManyPieces(NoPieces):
    def __init__(self, most: int) -> None:
        super().__init__(f"There are more than {most:,} pieces, which is the limit. Try a smaller box.")
        self.most = most


class NotPiecewiseLinear(NoPieces):
    def __init__(self, network: Network, node: int) -> None:
        neuron = network.nodes[node]
        cause = f"has the activation {neuron.activation}, which curves"
        activation = network.structure.activation_table[neuron.activation]
        if activation.is_own:
            cause = f"has the activation {quoted(activation.name)}, which is not straight on each side of 0"
        if activation.piecewise_linear:
            cause = "multiplies values that vary"
        if neuron.kind == "feature":
            cause = "is a feature, which may curve"
        super().__init__(
            f"The network is not piecewise linear, because {quoted(neuron.name)} {cause}. "
            "Exact pieces need sum or max neurons with step, step_strict, sign, relu, leaky_relu or linear."
        )
        self.node = node


@dataclass(frozen=True, eq=False)
class Pieces:
    polygons: Polygons
    formulas: Floats
    """Shape (pieces, nodes, 3): inside a piece, a node's value is `a·x + b·y + c`."""

    def __len__(self) -> int:
        return len(self.polygons)

    def at_centres(self) -> Floats:
        """Return the values in the middle of each piece, of shape (pieces, nodes)."""
        x, y = self.polygons.centres.T[:, :, None]
        return self.formulas[..., 0] * x + self.formulas[..., 1] * y + self.formulas[..., 2]

    def cut_at(self, place: int, value: float) -> "Pieces":
        """Cut again where the node at `place` has `value`, such as its threshold."""
        lines = self.formulas[:, place] - (0, 0, value)
        reach = abs(self.polygons.x).max(), abs(self.polygons.y).max(), 1
        cut = self.polygons.cut(lines, ROUNDING * (abs(lines) @ reach + abs(value)))
        return Pieces(cut[0], self.formulas[cut[1]]) if cut else self


def formula_text(formula: ArrayLike, x: str = "x", y: str = "y", digits: int = 3) -> str:
    """Write a piece's formula, such as `2·x − y + 0.5`."""
    text = ""
    for factor, name in zip(np.asarray(formula).tolist(), (x, y, None), strict=True):
        if factor:
            size = short(abs(factor), digits)
            sign = (f" {MINUS} " if factor < 0 else " + ") if text else MINUS * (factor < 0)
            text += sign + (size if name is None else name if size == "1" else f"{size}·{name}")
    return text or "0"


def pieces(
    network: Network,
    box: Sequence[float],
    nodes: ArrayLike | None = None,
    *,
    axes: Sequence[int] = (0, 1),
    probe: ArrayLike | None = None,
    sums: bool = False,
    most: int = MAX_PIECES,
    progress: Progress = no_progress,
) -> Pieces:
    """Tile `box` (x0, x1, y0, y1) with the pieces on which the outputs, or `nodes`, are affine.

    `axes` are the places among the inputs of x and y, or of x alone. The other inputs are held at `probe`,
    or at 0. All is in the user's units. `sums` gives the sums of `nodes` instead of their values, which
    are piecewise linear even in a sigmoid output; none of them may then lead to another.
    Raises `TooManyPieces` as soon as there are more than `most`, and `NotPiecewiseLinear` before any work.
    """
    structure, inputs = network.structure, network.inputs
    x0, x1, y0, y1 = box
    if not (0 < x1 - x0 < math.inf and 0 < y1 - y0 < math.inf):
        raise BadInput("The box needs finite sides, with X0 below X1 and Y0 below Y1.")
    if len(set(axes)) != len(axes) or not all(0 <= axis < len(inputs) for axis in axes):
        raise BadInput("The plane needs two different inputs of the network.")
    wanted = network.outputs if nodes is None else indices(nodes)
    plan = piece_plan(structure, tuple(wanted.tolist()), tuple(inputs[list(axes)].tolist()), sums)
    if plan.curved is not None:
        raise NotPiecewiseLinear(network, plan.curved)

    given = np.zeros((structure.size, 3))
    given[:, 2] = network.biases
    held_row = np.broadcast_to(0.0 if probe is None else probe, (1, len(inputs)))
    given[structure.input_layer, 2] = structure.with_features(held_row)[0]
    for coordinate, axis in enumerate(axes):
        given[inputs[axis]] = coordinate == 0, coordinate == 1, 0
    reach = np.array([max(abs(x0), abs(x1)), max(abs(y0), abs(y1)), 1.0])
    with np.errstate(all="ignore"):
        given[:, 2] -= structure.offsets
        held, polygons = (given / structure.scales[:, None])[plan.given, None], Polygons.box(x0, x1, y0, y1)
        for number, level in enumerate(plan.levels):
            room = min(most, _MAX_FORMULAS // (len(held) + len(level.nodes)))

            def tick(share: float, done: int = number) -> None:
                progress((done + share) / len(plan.levels))

            held, polygons = _through(network, level, held, polygons, reach, room, tick)
        formulas = held[plan.places].swapaxes(0, 1)
        if not sums:
            formulas *= structure.scales[wanted, None]
            formulas[..., 2] += structure.offsets[wanted]
    _check_finite(formulas)
    return Pieces(polygons, formulas + 0.0)


def _through(
    network: Network,
    level: PieceLevel,
    held: Floats,
    polygons: Polygons,
    reach: Floats,
    room: int,
    progress: Progress,
) -> tuple[Floats, Polygons]:
    """Work through one level: return the formulas that are still needed, and the polygons as it cuts them."""
    if len(polygons) > room:
        raise TooManyPieces(room)
    # The formulas are worked out a few pieces at a time, which fits the cache and lets Cancel be heard.
    tile = max(_TILE_FORMULAS // (len(held) + len(level.nodes)), 64)
    matrix = np.zeros((len(level.nodes), len(held)))
    matrix[level.rows, level.columns] = network.weights[level.edges]
    held, polygons = _cut_between_terms(level, matrix, held, polygons, reach, room, progress)
    lines, slack = np.empty((len(matrix), len(polygons), 3)), np.empty((len(matrix), len(polygons)))
    for start in range(0, len(polygons), tile):
        progress(0)
        part = slice(start, start + tile)
        lines[:, part], sizes = _sums(network, level, matrix, held[:, part], polygons.centres[part])
        slack[:, part] = ROUNDING * (sizes @ reach)
    _check_finite(slack)

    origins = np.arange(len(polygons))
    for done, row in enumerate(level.bends):
        progress(done / len(level.bends))
        if cut := polygons.cut(lines[row].take(origins, axis=0), slack[row].take(origins)):
            polygons, origins = cut[0], origins[cut[1]]
            if len(origins) > room:
                raise TooManyPieces(room)

    old, new = level.kept[level.kept < len(held)], level.kept[level.kept >= len(held)] - len(held)
    after = np.empty((len(level.kept), len(polygons), 3))
    for start in range(0, len(polygons), tile):
        progress(1)
        part = slice(start, start + tile)
        sums, centres = lines.take(origins[part], axis=1), polygons.centres[part]
        after[: len(old), part] = held[old[:, None], origins[part]]
        after[len(old) :, part] = _values(network, level, sums, slack[:, origins[part]], centres)[new]
    return after, polygons


def _cut_between_terms(
    level: PieceLevel,
    matrix: Floats,
    held: Floats,
    polygons: Polygons,
    reach: Floats,
    room: int,
    progress: Progress,
) -> tuple[Floats, Polygons]:
    """Cut the polygons until each max neuron has one largest term on each. `held` follows the cuts."""
    for row, edges in level.maxima:
        progress(0)
        columns = level.columns[edges]
        for count in range(2, len(edges) + 1):
            terms = matrix[row, columns[:count], None, None] * held[columns[:count]]
            _check_finite(terms)
            largest = _largest(terms[:-1], polygons.centres)
            if cut := polygons.cut(terms[-1] - largest, ROUNDING * ((abs(terms[-1]) + abs(largest)) @ reach)):
                polygons, held = cut[0], held[:, cut[1]]
                if len(polygons) > room:
                    raise TooManyPieces(room)
    return held, polygons


def _largest(terms: Floats, centres: Floats) -> Floats:
    """Pick, from formulas of shape (terms, pieces, 3), the one that is largest at each piece's centre."""
    at_centres = (terms[..., :2] * centres).sum(axis=2) + terms[..., 2]
    return terms[at_centres.argmax(axis=0), np.arange(len(centres))]


def _check_finite(numbers: Floats) -> None:
    if not np.isfinite(numbers).all():
        raise NoPieces("The network's sums overflow in this box. Try smaller weights or a smaller box.")


def _sums(
    network: Network, level: PieceLevel, matrix: Floats, held: Floats, centres: Floats
) -> tuple[Floats, Floats]:
    """Return the sums' formulas and the summed sizes of their terms, of shape (nodes, pieces, 3)."""
    shape, flat = (len(matrix), held.shape[1], 3), held.reshape(len(held), held.shape[1] * 3)
    sums, sizes = (matrix @ flat).reshape(shape), (abs(matrix) @ abs(flat)).reshape(shape)
    for row, factors in level.products:
        for number, edge in enumerate(factors.tolist()):
            term = matrix[row, level.columns[edge]] * held[level.columns[edge]]
            if number:  # at most one of the two has a slope
                term[:, :2] = term[:, :2] * sums[row, :, 2:] + term[:, 2:] * sums[row, :, :2]
                term[:, 2] *= sums[row, :, 2]
            sums[row] = term
        sizes[row] = abs(sums[row])
    for row, edges in level.maxima:
        columns = level.columns[edges]
        sums[row] = _largest(matrix[row, columns, None, None] * held[columns], centres)
        sizes[row] = abs(sums[row])
    biases = network.biases[level.nodes, None]
    sums[..., 2] += biases
    sizes[..., 2] += abs(biases)
    return settle(sums, sizes), sizes


def _values(network: Network, level: PieceLevel, sums: Floats, slack: Floats, centres: Floats) -> Floats:
    """Return the values' formulas on the polygons round `centres`, which no neuron's line crosses now."""
    structure, (x, y) = network.structure, centres.T
    middle = sums[..., 0] * x + sums[..., 1] * y + sums[..., 2]
    # The middle of a piece is nearer to a line than its farthest corner is, so it gets less slack.
    sides = np.sign(middle) * (abs(middle) > slack / 16)
    for name, rows in level.runs:
        activation, slopes = structure.activation_table[name], structure.slopes[level.nodes[rows], None]
        if activation.piecewise_linear and not activation.jumps:
            sums[rows] *= activation.derivative(sides[rows], sides[rows], slopes)[..., None]
        else:
            at = sides[rows] if activation.jumps else middle[rows]
            sums[rows] = 0
            sums[rows, :, 2] = softmax(at) if name == "softmax" else activation.value(at, slopes)
    return sums
