"""Choosing each setting that the user has left open, to fit the network and its data."""

import math
from dataclasses import replace

import numpy as np

from ..data.samples import Samples
from ..engine.parameters import learners
from ..formulas.optimizers import OPTIMIZERS
from ..network import Network
from ..project import Project
from ..settings import ResolvedSettings, Settings
from ..text import exact
from .targets import scaled_targets

_FEW_ROWS = 32
_UPDATES, _UPDATES_FOR_FINE_DETAIL = 20_000, 50_000
_MIDDLING_STRENGTH = 1
_WORK = 2e10
"""A default run stops short of this many products of a weight and a value."""


def resolve(project: Project, samples: Samples | None = None) -> ResolvedSettings:
    """Fill in a default for each setting that the project leaves open. Pass `samples` if they are at hand."""
    network, saved = project.network, project.training
    saved.check()
    if samples is None and project.data is not None:
        samples = project.samples()
    rows = max(int(samples.training.sum()), 1) if samples is not None else 1
    optimizer = saved.optimizer or default_optimizer(network, bool(saved.momentum))
    momentum = (saved.momentum or 0.0) if OPTIMIZERS[optimizer].has_momentum else 0.0
    is_image = bool(project.data and project.data.image_size)  # it comes with settings of its own
    fine_detail = samples is not None and not is_image and samples.fine_detail
    batch = rows if saved.batch == "all" else min(saved.batch or _batch(optimizer, rows, fine_detail), rows)
    loss = saved.loss or _loss(project, samples, optimizer)
    guarded = samples is not None and optimizer != "perceptron" and wants_guard(saved, samples)
    # A falling rate lets the weights settle. A named optimizer stays exactly that optimizer.
    settling, rate = guarded and not saved.optimizer, saved.rate
    falling = settling if saved.falling_rate is None else saved.falling_rate
    if rate is None:
        # The guard's falling rate starts twice as high, so that its mean is the usual rate.
        rate = _rate(network, optimizer, loss, rows) * (
            2 if falling and settling and optimizer == "adam" else 1
        )
        if optimizer in ("sgd", "sgd_pruning"):
            rate *= min(2 * (1 - momentum), 1) / (batch if saved.sum else 1)
        rate = float(f"{rate:.1g}")
    epochs = _epochs(network, rows, batch, fine_detail) if saved.epochs is None else saved.epochs
    settings = ResolvedSettings(
        optimizer=optimizer,
        loss=loss,
        rate=rate,
        momentum=momentum,
        l1=saved.l1 or 0.0,
        l2=0.0 if saved.l2 == "auto" else saved.l2 or 0.0,
        epochs=epochs,
        batch=batch,
        sum=bool(saved.sum),
        in_order=bool(saved.in_order),
        seed=saved.seed or 0,
        decay_updates=epochs * math.ceil(rows / batch) if falling else 0,
        dropout=saved.dropout or 0.0,
        patience=saved.patience or 0,
        keep_best=bool(saved.patience or saved.keep_best),
    )
    if not guarded:
        return settings
    return replace(settings, l2=l2_for(_MIDDLING_STRENGTH, rows, settings), l2_source="open")


def wants_guard(saved: Settings, samples: Samples) -> bool:
    """Say whether L2 is to be chosen: when asked for, or with test rows and no optimizer, L1 or L2 named."""
    unnamed = saved.optimizer is None and saved.l1 is None and saved.l2 is None
    return saved.l2 == "auto" or (unnamed and bool(samples.test.any()))


def l2_for(strength: float, rows: int, settings: ResolvedSettings) -> float:
    """Return the L2, to two digits, that sets `strength` against the summed loss of this many rows."""
    return float(f"{strength / rows * (settings.batch if settings.sum else 1):.2g}")


def l2_text(settings: ResolvedSettings) -> str:
    """Say what the L2 is, and whether the guard chose it. Without an L2 there is no text."""
    if settings.l2_source == "open":
        return "L2 not yet chosen"
    chosen = " (chosen by cross-validation)" * (settings.l2_source == "chosen")
    return f"L2 = {exact(settings.l2)}{chosen}" if settings.l2 else ""


def default_optimizer(network: Network, momentum: bool = False) -> str:
    """Choose the perceptron rule where only threshold outputs can learn, and otherwise Adam."""
    jumps = [network.structure.functions[index].jumps for index in network.outputs.tolist()]
    if jumps and all(jumps) and not learners(network)[network.structure.hidden].any():
        return "perceptron"
    return "sgd" if momentum else "adam"


def default_loss(network: Network, samples: Samples | None) -> str:
    """Choose cross-entropy for sigmoid and softmax with targets from 0 to 1, else squared error."""
    if not len(network.outputs) or not network.structure.uses("sigmoid", "softmax")[network.outputs].all():
        return "squared"
    targets = (
        np.zeros(1)
        if samples is None
        else scaled_targets(network, replace(samples, targets=samples.telling_targets))
    )
    return "squared" if ((targets < 0) | (targets > 1)).any() else "cross_entropy"


def _loss(project: Project, samples: Samples | None, optimizer: str) -> str:
    if optimizer == "perceptron":
        return "half_squared"
    network = project.network
    if samples is not None and project.signature and len(outputs := network.nodes_at(network.outputs)) > 1:
        # An imported model's class scores are far from 0 and 1. Pulling them there would undo its training.
        kinds = {(node.activation, node.column, node.category is not None) for node in outputs}
        if kinds == {("linear", outputs[0].column, True)}:
            return "multiclass_hinge"
    return default_loss(network, samples)


def _batch(optimizer: str, rows: int, fine_detail: bool) -> int:
    if optimizer == "perceptron":
        return 1
    if fine_detail and rows > 2_000:
        return 128  # the noise of smaller batches would wash the detail out
    return rows if rows <= _FEW_ROWS else 16 if rows <= 500 else 32 if rows <= 20_000 else 128


def _rate(network: Network, optimizer: str, loss: str, rows: int) -> float:
    rate = OPTIMIZERS[optimizer].rate
    if OPTIMIZERS[optimizer].fixed_rate:
        return rate
    if optimizer in ("sgd", "sgd_pruning") and loss != "cross_entropy":
        # Nothing bounds the gradient of an unbounded output, so plain descent needs more care there.
        ranges = [network.structure.functions[index].high for index in network.outputs.tolist()]
        rate *= 1 if math.isfinite(max(ranges, default=0)) else 0.2
    # A sum moves by about the rate times its number of terms. Few rows make few updates, and quiet ones.
    fan_in = np.bincount(network.targets).max(initial=1)
    return rate * max(min(16 / fan_in, 1), 0.1) * (3 if rows <= _FEW_ROWS else 1)


def _epochs(network: Network, rows: int, batch: int, fine_detail: bool) -> int:
    updates = _UPDATES_FOR_FINE_DETAIL if fine_detail else _UPDATES
    wanted = min(max(updates / math.ceil(rows / batch), 20), 2_000)
    affordable = _WORK / (rows * max(len(network.weights), 1))
    return max(int(float(f"{min(wanted, affordable):.1g}")), 1)
