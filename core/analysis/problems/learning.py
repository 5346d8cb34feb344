"""Problems between the network, its data and its training settings."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from ...arrays import Floats, Ints
from ...data.samples import Samples
from ...data.scaling import pixel_scaling, standardizing
from ...engine.backward import backward
from ...engine.evaluation import trace
from ...engine.parameters import learners, to_vector
from ...formulas.losses import MARGIN_LOSSES
from ...network import Network, Scaling, edits
from ...network.paths import reached
from ...network.starts import is_untrained
from ...project import Edit, Project, on_network
from ...text import short
from ...training.obstacles import obstacles
from ...training.scores import score
from ...training.targets import scaled_targets
from .case import Case, Problem

_OBSTACLES = {
    "missing_biases": "A missing bias",
    "winner": "The smallest output wins",
    "no_gradient": "No gradient",
    "locked": "Nothing to learn",
    "loss": "The loss does not fit",
}
_BACKWARD_VALUES = 500_000
_VANISHED = 1e-3
_ROWS_PER_PARAMETER = 5
"""With more training rows than this for each parameter, a network has no room to learn them by heart."""


def blocked(case: Case) -> Iterator[Problem]:
    """Report what training itself would warn of. Without a task, report only a missing bias."""
    exercise = case.project.exercise
    training = case.learning and (exercise is None or exercise.training)
    wanted = set(_OBSTACLES) if training else set() if case.works else {"missing_biases"}
    if not case.marking(case.network.targets)[case.network.outputs].all():
        wanted.discard("locked")  # `unconnected` has said so
    for obstacle in obstacles(case.project, case.rows) if wanted else []:
        if obstacle.kind in wanted:
            fixes = {obstacle.fix_title: obstacle.fix} if obstacle.fix else {}
            yield Problem(obstacle.kind, _OBSTACLES[obstacle.kind], obstacle.message, obstacle.nodes, fixes)


def out_of_range(case: Case) -> Iterator[Problem]:
    if not case.data or not case.learning or case.settings.loss in (*MARGIN_LOSSES, "multiclass_hinge"):
        return
    network, scaled, found = case.network, scaled_targets(case.network, case.data), {}
    for place in np.flatnonzero(case.has_targets).tolist():
        node, targets = int(network.outputs[place]), scaled[:, place]
        activation = network.structure.functions[node]
        low, high = activation.low, activation.high
        beyond = np.maximum(low - targets, targets - high)
        if ((abs(beyond) if activation.jumps else beyond) > 1e-9).any():
            found[node] = float(case.data.targets[:, place].min()), float(case.data.targets[:, place].max())
    if not found:
        return
    first, (least, most) = next(iter(found.items()))
    activation, structure = (
        network.structure.functions[first],
        case.structure,
    )
    low, high = (
        short(float(structure.offsets[first] + structure.scales[first] * end))
        for end in (activation.low, activation.high)
    )
    gives = f"only {low} or {high}" if activation.jumps else f"values from {low} to {high}"
    why = (
        f"No weights let {{}} reach every target. Here {activation.name} gives {gives}, "
        f"and the targets run from {short(least)} to {short(most)}."
    )
    fixes: dict[str, Edit] = {"Use a linear output": partial(_linear, nodes=list(found))}
    if all(math.isfinite(network.structure.functions[node].high) for node in found):
        stretch = {"Scale the output": on_network(partial(_stretched, ranges=found))}
        fixes = stretch | fixes if case.rule.yes_or_no.all() else fixes | stretch
    yield case.problem("out_of_range", "Targets out of the output's range", why, list(found), fixes)


def _linear(project: Project, nodes: list[int]) -> Project:
    project = project.with_network(edits.change_nodes(project.network, nodes, activation="linear"))
    return project.with_settings(loss=None) if project.training.loss == "cross_entropy" else project


def _stretched(network: Network, ranges: dict[int, tuple[float, float]]) -> Network:
    """Scale each output so that the two ends of its activation are its least and greatest target."""
    nodes = list(network.nodes)
    for index, (least, most) in ranges.items():
        activation = network.structure.functions[index]
        scale = (most - least) / (activation.high - activation.low) or 1.0
        nodes[index] = nodes[index].but(scaling=Scaling(least - scale * activation.low, scale))
    return network.with_nodes(nodes)


def unscaled(case: Case) -> Iterator[Problem]:
    if not case.data or not case.learning:
        return
    inputs = case.structure.input_layer
    values = abs(case.traced.values[:, inputs])
    usual, peak = values.mean(axis=0), values.max(axis=0)
    # One faint column among ordinary ones, such as a pixel at a picture's edge, is best left faint.
    faint = (peak > 0) & (peak < 0.02) & ((values > 0).mean(axis=0) > 0.5)
    if len(places := np.flatnonzero((usual > 5) | faint)):
        worst = usual[places[abs(np.log(usual[places])).argmax()]]
        why = (
            f"The values of {{}} are far from 1 in size (about {short(worst, 2)}). Large inputs saturate "
            "neurons and small ones go unheard, and no one rate suits all the weights."
        )
        scale = partial(_scaled, places=places, rows=case.rows)
        fixes = {"Scale the inputs": on_network(scale)}
        yield case.problem("unscaled", "Unscaled inputs", why, inputs[places], fixes)


def _scaled(network: Network, places: Ints, rows: Samples) -> Network:
    """Scale the nodes at these places of the input layer. A picture's pixels all get one scaling."""
    structure, nodes = network.structure, list(network.nodes)
    inputs, columns = structure.input_layer[places], structure.with_features(rows.inputs)[:, places]
    for index, values in zip(inputs.tolist(), columns.T, strict=True):
        nodes[index] = nodes[index].but(scaling=standardizing(values))
    if any(node.pixel for node in network.nodes_at(inputs)):
        shared = pixel_scaling(network, rows)
        nodes = [node.but(scaling=shared) if node.pixel and node.kind == "input" else node for node in nodes]
    return network.with_nodes(nodes)


def vanishing(case: Case) -> Iterator[Problem]:
    network, structure = case.network, case.structure
    if (
        not case.learning
        or case.targets is None
        or structure.has_ties
        or case.settings.optimizer == "perceptron"
    ):
        return
    hidden = np.flatnonzero(case.is_hidden & learners(network) & reached(network, network.outputs, True))
    if not len(hidden):
        return
    rows = slice(None, None, len(case.rows) * len(network.weights) // _BACKWARD_VALUES + 1)
    inputs, targets = case.rows.inputs[rows], case.targets[rows]

    def arriving(network: Network) -> Floats:
        """Return the gradient's size in each hidden neuron's layer, as a share of that at the outputs."""
        squares = (backward(network, trace(network, inputs), targets, case.settings.loss).deltas ** 2).sum(
            axis=1
        )
        layers = np.bincount(structure.depths[hidden], squares[hidden])
        return np.sqrt(layers / squares[network.outputs].sum())[structure.depths[hidden]]

    shares = arriving(network)
    # The gradient is also small wherever training has come to rest. That is an effect, and no cause.
    if (
        not is_untrained(network)
        and not (arriving(case.project.with_fresh_weights().network) < _VANISHED).any()
    ):
        return
    if len(nodes := hidden[shares < _VANISHED]):
        least = shares[shares < _VANISHED].min()
        arrives = f"{short(least, 1)} of its size at the outputs" if least else "0"
        why = (
            f"By the time it reaches {{}}, the gradient has shrunk to {arrives}. Every layer on the way "
            "multiplies it by weights and slopes, and here those are small, so these neurons hardly learn."
        )
        sigmoids = np.flatnonzero(case.is_hidden & case.structure.uses("sigmoid"))
        to_tanh = on_network(partial(edits.change_nodes, nodes=sigmoids, activation="tanh"))
        title = "Use tanh, with fresh weights" if len(sigmoids) else "Draw fresh weights"
        yield case.problem(
            "vanishing", "Vanishing gradients", why, nodes, {title: lambda p: to_tanh(p).with_fresh_weights()}
        )


def overfitting(case: Case) -> Iterator[Problem]:
    if not case.data or case.targets is None or case.data.test.sum() < 8:
        return
    if case.data.training.sum() > _ROWS_PER_PARAMETER * len(to_vector(case.network)):
        return
    both = case.sample
    loss, right, test_loss, test_right, *_ = score(case.network, both, "squared", case.progress)
    if right is not None and test_right is not None:
        # The gap must be more than the luck of the split explains.
        mean = (right + test_right) / 2
        luck = 2 * math.sqrt(mean * (1 - mean) * (1 / both.test.sum() + 1 / len(case.rows)))
        found = right - test_right > max(0.08 if right >= 0.85 else 0.15, luck)
        gap = f"It gets {right:.0%} of the training rows right, and only {test_right:.0%} of the test rows."
    else:
        spread, test_loss = (
            scaled_targets(case.network, both)[:, case.has_targets].var(axis=0).sum(),
            test_loss or 0,
        )
        found = loss < 0.5 * spread and test_loss > 3 * loss + 0.05 * spread
        gap = f"Its squared error is {short(loss)} on training rows, and {short(test_loss)} on test rows."
    if found:
        why = gap + " It has learned its rows by heart, noise and all. More rows or fewer neurons can help."
        fixes: dict[str, Edit] = {}
        if case.settings.l2_source != "given":
            why += " Train and Solve already choose the L2 that predicts best."
        else:
            fixes["Start afresh with automatic L2"] = lambda p: p.with_settings(
                l2="auto"
            ).with_fresh_weights()
        nodes = case.structure.hidden if len(case.structure.hidden) else case.network.outputs
        yield case.problem("overfitting", "Overfitting", why, nodes, fixes)
