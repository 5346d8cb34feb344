"""The mean loss over the training rows and its gradient, for any values of the unlocked parameters."""

from ..arrays import Floats
from ..data.samples import Samples
from ..errors import Progress, no_progress
from ..network import Network
from .compiled.machine import Machine
from .compiled.operations import GRADIENT, VALUE


class Gradient:
    def __init__(self, network: Network, samples: Samples, loss: str) -> None:
        self._machine = Machine(network, samples, loss)

    def __call__(self, vector: Floats, progress: Progress = no_progress) -> tuple[float, Floats]:
        """`vector` and the gradient are in the order of `parameters.to_vector`. Neither has L1 or L2."""
        machine, cells = self._machine, self._machine.cells
        cells.planes[VALUE, cells.vector], cells.planes[GRADIENT] = vector, 0
        for seen, stop in machine.slices(0, machine.rows):
            progress(seen / machine.rows)
            machine.advance(seen, stop)
        return float(cells.planes[GRADIENT, cells.loss]), cells.planes[GRADIENT, cells.vector]
