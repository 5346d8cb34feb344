"""The mean loss over the training rows and its gradient, for any values of the parameters."""

import numpy as np

from ..arrays import Floats
from ..data.samples import Samples
from ..engine.training import trainer_for
from ..errors import Progress, no_progress
from ..network import Network
from .targets import examples_of


class Gradient:
    def __init__(self, network: Network, samples: Samples, loss: str) -> None:
        examples = examples_of(network, samples, loss)
        self._trainer = trainer_for(network, examples, None, np.flatnonzero(~samples.test))

    def __call__(self, vector: Floats, progress: Progress = no_progress) -> tuple[float, Floats]:
        """Return both, without L1 or L2. `vector` and the gradient are in the order of `to_vector`."""
        return self._trainer.loss_and_gradient(vector, progress)
