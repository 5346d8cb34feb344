"""Giving an imported classifier its classes, such that it predicts the model's own labels."""

import numpy as np

from ...answers import reading
from ...arrays import Floats
from ...engine.evaluation import evaluate
from ...errors import BadInput, no_progress, quoted
from ...network import Network
from ...network.edits import change_nodes
from .check import fitted_rows, run_model, sample_rows
from .following import InputLayout
from .graph import Graph, label_text

_CLOSE = 1e-4
"""A row this near to a boundary may get either label."""
_AIMS = np.linspace(-0.55, 0.95, 16)
"""Values on both sides of each threshold that a two-class model is likely to have."""


def with_classes(
    network: Network, graph: Graph, layout: InputLayout, pair: bool
) -> tuple[Network, str | None]:
    """Return the network with its classes, and the loss that puts its threshold where the model has it."""
    count, classes = len(network.outputs), graph.classes
    rows = given = np.empty((0, 0))
    if graph.label:
        rows = fitted_rows(_rows_near_boundaries(network), network, graph, layout)
        given = run_model(graph, [graph.label], layout, rows, no_progress)
    if given.shape[1] != 1:
        # No label picks one class. Independent sigmoids are then several labels at once, not rivals.
        rivals = pair or any(network.nodes[node].activation != "sigmoid" for node in network.outputs)
        fits = len(set(classes)) == len(classes) == (2 if pair else count)
        return _classified(network, classes) if rivals and fits else network, None

    labels = np.array([label_text(label) for label in given[:, 0].tolist()])
    classes = classes or [str(place) for place in range(max(count, 2))]
    if count == 1 and not graph.classes and len(seen := sorted(set(labels.tolist()))) == 2:
        classes = seen
    values = evaluate(network, rows)
    if len(set(classes)) == len(classes) == max(count, 2):
        # A lone output is a probability, cut at 0.5, or a margin, cut at 0. It may stand for either class.
        for order in (classes, classes[::-1]) if count == 1 else (classes,):
            for loss in (None, "hinge"):
                classified = _classified(network, order)
                if _predicts(classified, loss, values, labels[:, None] == np.array(order[-count:])):
                    return classified, loss
    raise BadInput(
        f"Its output {quoted(str(graph.label))} is not the class with the largest score, so a network would "
        "give other labels."
    )


def _classified(network: Network, classes: list[str]) -> Network:
    if len(network.outputs) < len(classes):
        return change_nodes(network, network.outputs, other=classes[0], category=classes[1])
    names = dict(zip(network.outputs.tolist(), classes, strict=True))
    return network.with_nodes(node.but(category=names.get(place)) for place, node in enumerate(network.nodes))


def _predicts(network: Network, loss: str | None, values: Floats, expected: np.ndarray) -> bool:
    """Tell whether the outputs that are on are the `expected` ones, in each row that is no close call."""
    rule = reading(network, loss=loss)
    rivals = np.sort(values if rule.groups else np.c_[values, np.full(len(values), rule.thresholds[0])])
    clear = rivals[:, -1] - rivals[:, -2] > _CLOSE * (1 + abs(rivals[:, -1]))
    return bool((rule.on(values) == expected)[clear].all())


def _rows_near_boundaries(network: Network) -> Floats:
    """Make sample rows. Chance may put them all in one class, so a lone output is also aimed at `_AIMS`."""
    rows = network.structure.filled(sample_rows(network))
    if len(network.outputs) > 1:
        return rows
    values = evaluate(network, rows)[:, 0]
    low, high = rows[values.argmin()], rows[values.argmax()]
    # Bisection along the line through the two, which first looks far beyond them.
    below, above = np.full((2, len(_AIMS), 1), [[[-1e6]], [[1e6]]])
    for _ in range(50):
        middle = (below + above) / 2
        past = evaluate(network, low + middle * (high - low)) > _AIMS[:, None]
        below, above = np.where(past, below, middle), np.where(past, middle, above)
    return np.vstack([rows, low + below * (high - low)])
