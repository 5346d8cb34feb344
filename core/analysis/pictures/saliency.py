"""Which inputs drove an answer, by integrated gradients (Sundararajan, Taly and Yan, 2017)."""

import numpy as np

from ...arrays import Floats
from ...engine.backward import input_gradients
from ...engine.evaluation import trace
from ...network import Network
from .reader import Answer

STEPS = 8


def saliency(network: Network, inputs: Floats, blank: Floats, answer: Answer, steps: int = STEPS) -> Floats:
    """Share out among the inputs how much the answer's lead grows on the way from `blank` to `inputs`.

    The lead is the sum of the answer's output, less the mean sum of its rivals. Sums are used because the
    value of a sure output hardly moves. Returns a share for each input, which is positive where it helps.
    """
    way, structure = inputs - blank, network.structure
    traced = trace(network, blank + (np.arange(steps)[:, None] + 0.5) / steps * way)
    lead = np.zeros((len(network.outputs), steps))
    lead[answer.output], lead[answer.rivals] = answer.sign, -answer.sign / max(len(answer.rivals), 1)
    with np.errstate(all="ignore"):
        slopes = input_gradients(network, traced, lead).mean(axis=1)
        return np.nan_to_num(slopes * way / structure.scales[network.inputs])
