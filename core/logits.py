"""Telling whether an imported model answers yes or no with logits, which are sums without their sigmoid.

Such a model means yes from 0 up. One that was fitted to targets of 0 and 1 means yes from 0.5 up. Their files
look the same, so only data can tell them apart.
"""

from contextlib import suppress

import numpy as np

from .data.samples import Samples
from .engine.evaluation import evaluate
from .errors import BadInput
from .network import Network
from .project import Project

_ROWS_LOOKED_AT = 1_000


def with_loss_for_logits(project: Project) -> Project:
    """Give an imported model of logits the logistic loss, which cuts them at 0."""
    network = project.network
    if not project.signature or project.training.loss or project.learnt:
        return project
    if all(node.activation == "linear" and not node.scaling for node in network.nodes_at(network.outputs)):
        with suppress(BadInput):
            if _gives_logits(network, project.samples()):
                return project.with_settings(loss="logistic")
    return project


def _gives_logits(network: Network, samples: Samples) -> bool:
    """Tell whether the outputs come closer to their targets with a sigmoid than without one."""
    rule = samples.reading(network)
    if rule.groups or not (rule.yes_or_no & (rule.low < rule.high)).all():
        return False
    rows = np.flatnonzero(samples.training)
    rows = rows[:: len(rows) // _ROWS_LOOKED_AT + 1]
    values, on = evaluate(network, samples.inputs[rows]), rule.wanted(samples.targets[rows])
    with np.errstate(all="ignore"):
        as_targets, as_logits = (values - rule.low) / (rule.high - rule.low), 1 / (1 + np.exp(-values))
        return bool(np.square(as_logits - on).sum() < np.square(as_targets - on).sum())
