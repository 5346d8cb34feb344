"""Choosing the trainer: compiled wherever the system allows, and else in NumPy."""

import math
from collections.abc import Sequence

from ..arrays import Ints
from ..errors import BadInput
from ..network import Network
from ..settings import ResolvedSettings
from .compiled import CANNOT_COMPILE
from .loss import Examples
from .numpy_trainer import NumpyTrainer
from .trainer import RunStart, Trainer

_SIDE_BY_SIDE = (100, math.inf), (2500, 16)
"""Runs are quicker side by side within either of these limits on the edges and the batch."""


def trainer_for(
    network: Network, examples: Examples, settings: ResolvedSettings | None, rows: Ints
) -> Trainer:
    """Make a trainer that starts from `network`, and learns from these `rows` of the examples."""
    _check(network, examples, rows)
    try:
        from .compiled.trainer import CompiledTrainer

        return CompiledTrainer(network, examples, settings, rows)
    except CANNOT_COMPILE:
        return NumpyTrainer(network, examples, settings, rows)


def runs_at_once(network: Network, batch: int) -> int:
    """Tell how many alike runs are best trained side by side. Larger work fills the vectors by itself."""
    if not any(len(network.weights) <= edges and batch <= rows for edges, rows in _SIDE_BY_SIDE):
        return 1
    try:
        from .compiled.compiler import host_compiler

        return host_compiler(side_by_side=True).runs
    except CANNOT_COMPILE:
        return 1


def trainer_for_all(examples: Examples, members: Sequence[RunStart]) -> Trainer:
    """Make one trainer for alike runs, no more than `runs_at_once` allows."""
    if len(members) == 1:
        return trainer_for(members[0][0], examples, *members[0][1:])
    from .compiled.side_by_side import SideBySideTrainer

    for network, _, rows in members:
        _check(network, examples, rows)
    return SideBySideTrainer(examples, members)


def _check(network: Network, examples: Examples, rows: Ints) -> None:
    """Refuse what would make machine code, which checks nothing, read beyond the table."""
    if not len(rows) or rows.min() < 0 or rows.max() >= len(examples.inputs):
        raise BadInput("A run needs at least one row to learn from, and all its rows must be in the data.")
    if (
        len({(len(each.structure.input_layer), len(each.outputs)) for each in (network, examples.network)})
        > 1
    ):
        raise BadInput("The network has other inputs or outputs than the rows that it is to learn from.")
