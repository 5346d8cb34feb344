"""How the gradient of the last step's loss fades, or grows, on its way back through the steps."""

import numpy as np

from ...arrays import Floats, Ints
from ...engine.backward import backward
from ...engine.evaluation import trace
from ...network import Network
from ...network.recurrence.steps import state_nodes


def gradient_sizes(network: Network, steps: list[Ints], inputs: Floats, targets: Floats, loss: str) -> Floats:
    """Measure for each step the length of the vector of deltas of the neurons that loop, for one row.

    Only the last step's loss counts, since each earlier loss would add a fresh gradient and hide the fading.
    """
    earlier = np.isin(network.outputs, np.concatenate(steps[:-1]))
    traced = trace(network, inputs[None])
    deltas = backward(network, traced, np.where(earlier, np.nan, targets)[None], loss).deltas[:, 0]
    with np.errstate(all="ignore"):
        return np.array([np.linalg.norm(deltas[nodes]) for nodes in state_nodes(network, steps)], float)
