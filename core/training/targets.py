"""Targets as a loss reads them, and whether a loss suits a network's outputs at all."""

from weakref import WeakValueDictionary

import numpy as np

from ..arrays import Bools, Floats
from ..data.samples import Samples
from ..engine.loss import Examples
from ..errors import BadInput, listed
from ..formulas.losses import MARGIN_LOSSES
from ..network import Network
from ..network.classes import class_groups

_in_use: WeakValueDictionary[object, Examples] = WeakValueDictionary()
"""A run and its guard's trials share their examples, which hold a copy of the whole table."""


def scaled_targets(network: Network, samples: Samples) -> Floats:
    """Convert the targets to the units inside the network. The shape is (rows, outputs)."""
    structure = network.structure
    with np.errstate(all="ignore"):
        return (samples.targets - structure.offsets[network.outputs]) / structure.scales[network.outputs]


def examples_of(network: Network, samples: Samples, loss: str) -> Examples:
    """Put the samples, test rows included, in the form that the engine learns from."""
    if (found := _in_use.get(key := (network.structure, samples, loss))) is None:
        found = _in_use[key] = Examples(network, samples.inputs, loss_targets(network, samples, loss), loss)
    return found


class UnsuitableLoss(BadInput):
    def __init__(self, reason: str, advice: str) -> None:
        super().__init__(f"{reason} {advice}")
        self.reason, self.advice = reason, advice


def loss_targets(network: Network, samples: Samples, loss: str) -> Floats:
    """Return the `t` of `loss`, of shape (rows, outputs). It may raise `UnsuitableLoss`.

    They are scaled; ±1 for a margin loss; 1 for the true class and 0 for the rest for the multiclass hinge;
    and NaN for an output without targets.
    """
    given = samples.has_targets

    def refuse(wrong: Bools, need: str, advice: str = "Choose another loss, such as squared.") -> None:
        if (wrong & given).any():
            names = listed(network.names(network.outputs[wrong & given]))
            raise UnsuitableLoss(f"The loss {loss} needs {need}, unlike {names}.", advice)

    if loss in (*MARGIN_LOSSES, "multiclass_hinge"):
        rule = samples.reading(network, loss)
        on = rule.wanted(samples.targets)
        refuse(~rule.yes_or_no, "outputs whose targets are yes or no")
        if loss in MARGIN_LOSSES:
            return np.where(given, 2.0 * on - 1.0, np.nan)
        fits = np.zeros(len(given), bool)
        for group in class_groups(network, loss):
            fits[group] = (on[:, group].sum(axis=1) == 1).all()
        refuse(~fits, "an output for each class, with one of them on in each row", "Try hinge instead.")
        return np.where(given, 1.0 * on, np.nan)
    targets = scaled_targets(network, samples)
    if loss == "cross_entropy":
        refuse(~network.structure.uses("sigmoid", "softmax")[network.outputs], "sigmoid or softmax outputs")
        outside = np.count_nonzero((targets < 0) | (targets > 1), axis=0) > 0
        refuse(outside, "outputs whose targets lie between 0 and 1")
    return targets
