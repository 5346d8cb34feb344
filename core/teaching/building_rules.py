"""The rules on how a network is built: its size, its activations and its weights."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..errors import quoted
from ..formulas.activations import DEFAULT_SLOPE
from ..formulas.parsing import written_name
from ..formulas.printing import as_text
from ..network import Network, Node, Scaling
from ..network.layers import parameter_counts
from ..network.map_layers import is_pooling
from ..network.parts.ports import flattened
from ..text import counted, exact
from .task import Task


class Check(NamedTuple):
    rule: str
    """What is asked for."""
    problem: str = ""
    """Why the rule is broken, or nothing when it is kept."""
    found: str = ""
    """How the network measures up, where that is a figure."""


def building_checks(task: Task, network: Network, hidden_outputs: int = 0) -> Iterator[Check]:
    """Check how the network is built. `hidden_outputs` counts spare outputs that work as hidden neurons."""
    network = flattened(network)  # a part's ports and wires are no neurons and edges
    exercise, structure = task.exercise, network.structure
    factors = np.bincount(network.targets[~structure.is_bias[network.sources]], minlength=structure.size)
    # A multiplication, or a choice of the larger term, does the work of a neuron.
    joins = np.where(structure.is_sum, 0, np.maximum(factors - 1, 0))
    hidden, outputs = structure.hidden, structure.outputs
    if exercise.most_hidden is not None:
        extra = np.maximum(joins - np.isin(np.arange(structure.size), hidden), 0)
        notes = ["one for each multiplication in a product neuron"] * bool(extra[structure.is_product].any())
        notes += ["one for each comparison in a max neuron"] * bool(extra[structure.is_max].any())
        notes += ["an output that the task does not ask for"] * bool(hidden_outputs)
        yield _at_most(
            exercise.most_hidden, len(hidden) + int(extra.sum()) + hidden_outputs, "hidden neuron", notes
        )
    if exercise.most_layers is not None:
        plain = int(structure.depths[hidden].max(initial=0))
        extra = (joins[outputs] > 0) | bool(hidden_outputs)
        layers = max(plain, int((structure.depths[outputs] - 1 + extra).max(initial=0)))
        notes = ["outputs that multiply or compare, or that feed or outvote another"] * (layers > plain)
        yield _at_most(exercise.most_layers, layers, "hidden layer", notes)
    if exercise.most_edges is not None:
        weights, pooled = parameter_counts(network)[0], is_pooling(network)[network.targets]
        notes = ["edges that share a weight once"] * bool(weights < (~structure.is_bias_edge & ~pooled).sum())
        notes += ["none for a pooling"] * bool(pooled.any())
        yield _at_most(exercise.most_edges, weights, "edge", notes)
    if exercise.activations is not None:
        titles = ", ".join(exercise.activation_table[name].title for name in exercise.activations)
        rule = f"Activations: only {titles}" + ", in sums, products or maxima" * exercise.products
        yield Check(rule, next(_foreign_activations(task, network, titles), ""))
    if exercise.whole_weights:
        yield Check("Whole-number weights and biases", next(_fractions(task, network), ""))
    # One formula can do the work of any number of neurons, which would make each rule above empty.
    limits = exercise.most_hidden, exercise.most_layers, exercise.most_edges, exercise.activations
    if not exercise.features and (exercise.whole_weights or any(limit is not None for limit in limits)):
        for name, key in zip(network.names(structure.features), feature_keys(network), strict=True):
            if key not in exercise.given_features:
                yield Check(
                    "No features of your own", f"{quoted(name)} is a feature, which is not allowed here."
                )
                break


def feature_keys(network: Network) -> list[str]:
    """Write each feature's formula in terms of the data's columns, so that renaming changes nothing."""
    columns = {
        node.name: written_name((node.column or node.name) + f"={node.category}" * bool(node.category))
        for node in network.nodes
    }
    return [as_text(formula.tree, columns.__getitem__) for formula in network.structure.formulas]


def _at_most(most: int, count: int, noun: str, notes: list[str]) -> Check:
    rule = f"At most {counted(most, noun)}" if most else f"No {noun}s"
    counting = f" (counting {' and '.join(notes)})" if notes else ""
    problem = f"It has {counted(count, noun)}{counting}, and the limit is {most:,}."
    return Check(rule, problem if count > most else "", f"It has {count:,}{counting}." if most else "")


def _own_slope(task: Task, node: Node) -> bool:
    return node.activation == "leaky_relu" and node.slope not in (DEFAULT_SLOPE, *task.exercise.slopes)


def _own_scaling(task: Task, node: Node) -> bool:
    if node.kind == "feature":  # it is scaled whenever the inputs are
        return bool(node.scaling) and not any(end.scaling for end in task.exercise.inputs)
    if node.column is None and node.scaling:  # the network does not fit, so any of the teacher's will do
        return all(node.scaling != end.scaling for end in task.exercise.inputs + task.exercise.outputs)
    return node.scaling not in (None, Scaling(), task.scaling(node))


def _foreign_activations(task: Task, network: Network, titles: str) -> Iterator[str]:
    teachers = task.exercise.activation_table
    allowed = {name: teachers[name].formula for name in task.exercise.activations or ()}
    for node in network.nodes:
        if not node.is_neuron:
            continue
        name, activation = quoted(node.name), network.structure.activation_table[node.activation]
        # The formula counts, not the name, since a student can give any formula an allowed name.
        if node.activation in allowed and activation.formula not in allowed.values():
            yield f"{name} uses {activation.title}, whose formula must be {teachers[node.activation].text}."
        elif activation.formula not in allowed.values():
            yield f"{name} uses {activation.title}, and the exercise allows only {titles}."
        elif node.combine == "product" and not task.exercise.products:
            yield f"{name} multiplies its inputs, and the exercise allows only sums."
        elif node.combine == "max" and not task.exercise.products:
            yield f"{name} takes the largest of its terms, and the exercise allows only sums."
        elif _own_slope(task, node):
            yield f"{name} has a slope of {exact(node.slope)}, which makes it another activation."
        elif node.activation != "linear" and _own_scaling(task, node):
            yield f"{name} has scaling of its own, which makes it another activation."


def _fractions(task: Task, network: Network) -> Iterator[str]:
    if (fractional := network.weights % 1 != 0).any():
        edge = int(fractional.argmax())
        source, target = map(quoted, network.names([network.sources[edge], network.targets[edge]]))
        yield f"The weight from {source} to {target} is {exact(network.weights[edge])}, not a whole number."
    for node, bias in zip(network.nodes, network.biases.tolist(), strict=True):
        name = quoted(node.name)
        if bias % 1:
            what = "value" if node.kind == "bias" else "bias"
            yield f"The {what} of {name} is {exact(bias)}, not a whole number."
        elif _own_slope(task, node) and node.slope % 1:
            yield f"The slope of {name} is {exact(node.slope)}, not a whole number."
        elif _own_scaling(task, node):
            yield f"{name} has scaling of its own, which stands in for weights that are not whole numbers."
