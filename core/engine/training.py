"""Choosing the trainer: compiled wherever the system allows, and else in NumPy."""

from ..arrays import Ints
from ..errors import BadInput
from ..network import Network
from ..settings import ResolvedSettings
from .compiled import CANNOT_COMPILE
from .loss import Examples
from .numpy_trainer import NumpyTrainer
from .trainer import Trainer


def trainer_for(
    network: Network, examples: Examples, settings: ResolvedSettings | None, rows: Ints
) -> Trainer:
    """Make a trainer that starts from `network`, and learns from these `rows` of the examples."""
    # Machine code checks nothing, and would read beyond the table.
    if not len(rows) or rows.min() < 0 or rows.max() >= len(examples.inputs):
        raise BadInput("A run needs at least one row to learn from, and all its rows must be in the data.")
    if (
        len({(len(each.structure.input_layer), len(each.outputs)) for each in (network, examples.network)})
        > 1
    ):
        raise BadInput("The network has other inputs or outputs than the rows that it is to learn from.")
    try:
        from .compiled.trainer import CompiledTrainer

        return CompiledTrainer(network, examples, settings, rows)
    except CANNOT_COMPILE:
        return NumpyTrainer(network, examples, settings, rows)
