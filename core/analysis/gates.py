"""Naming the logic gate that each threshold neuron computes on binary inputs."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Bools
from ..data.truth import GATES, truth_rows
from ..engine.evaluation import evaluate
from ..engine.plan import COMBINES
from ..formulas.ties import settle
from ..network import Network
from ..network.parts.origins import port_origins
from .logic.circuit import essential

MAX_SOURCES = 10
"""A neuron that reads more than this is not named: each source doubles the work."""


class Gate(NamedTuple):
    name: str
    """Short enough for a tag: `AND`, `NOT`, `AND NOT`, `At least 2`, `Always on`."""
    formula: str
    """With the names of the nodes that matter: `x1 AND NOT x2`."""


CONSTANT_GATES = Gate("Always off", "0"), Gate("Always on", "1")


def gates(network: Network, signed: bool = False) -> dict[int, Gate]:
    """Name the gate that each threshold neuron computes from the nodes that it reads, where it has one.

    Inputs are 0 or 1, or ±1 when `signed`. Threshold neurons give their own two values.
    """
    structure, found = network.structure, {}
    if not structure.has_ties:
        return found
    ends = np.full((structure.size, 2), np.nan)
    ends[network.inputs] = -1.0 * signed, 1.0
    ends = (ends - structure.offsets[:, None]) / structure.scales[:, None]
    neurons = _threshold_neurons(network)
    ends[neurons] = [(structure.functions[neuron].low, 1) for neuron in neurons]
    ends[structure.bias_nodes] = network.biases[structure.bias_nodes, None]
    ends = ends[port_origins(network)[0]]  # a port gives the values of the node behind it
    order = np.lexsort((network.sources, network.targets))
    starts = np.searchsorted(network.targets[order], np.arange(structure.size + 1))
    for neuron in neurons:
        edges = order[starts[neuron] : starts[neuron + 1]]
        sources = network.sources[edges]
        free = ~structure.is_bias[sources]
        if not len(edges) or free.sum() > MAX_SOURCES or np.isnan(ends[sources]).any():
            continue
        states = np.zeros((2 ** free.sum(), len(edges)), np.intp)
        states[:, free] = _rows(int(free.sum()))
        combine, bias = structure.combines[neuron], network.biases[neuron]
        with np.errstate(all="ignore"):
            terms = ends[sources, states] * network.weights[edges]
            total = COMBINES[combine].reduce(terms, axis=1)
            sums = settle(
                total + bias, (abs(terms).sum(axis=1) if combine == "sum" else abs(total)) + abs(bias)
            )
        fires = structure.functions[neuron].value(sums, 0.0) > 0
        if gate := name_gate(fires, network.names(sources[free])):
            found[neuron] = gate
    return found


def overall_gates(network: Network, signed: bool = False) -> dict[int, Gate]:
    """Name each neuron's gate in terms of the network's inputs: the output of an XOR network is XOR here."""
    structure, neurons = network.structure, _threshold_neurons(network)
    if not neurons or len(network.inputs) > MAX_SOURCES:
        return {}
    values = evaluate(network, truth_rows(len(network.inputs), signed), neurons)
    fires, names = (values > structure.offsets[neurons]).T, network.names(network.inputs)
    named = {neuron: name_gate(column, names) for neuron, column in zip(neurons, fires, strict=True)}
    return {neuron: gate for neuron, gate in named.items() if gate}


def _threshold_neurons(network: Network) -> list[int]:
    return [node for node, function in enumerate(network.structure.functions) if function.jumps]


_rows = cache(truth_rows)


def name_gate(fires: Bools, names: list[str]) -> Gate | None:
    """Return the gate with this truth table over `names`, or None when it has no name."""
    return _named(fires.tobytes(), tuple(names))


@lru_cache(maxsize=4096)
def _named(table: bytes, all_names: tuple[str, ...]) -> Gate | None:
    used, reduced = essential(np.frombuffer(table, bool)[:, None].astype(float))
    fires, names = reduced[:, 0] > 0, [all_names[place] for place in used.tolist()]
    if not names:
        return CONSTANT_GATES[int(fires[0])]
    if len(names) == 1:
        return Gate("Copy", names[0]) if fires[1] else Gate("NOT", f"NOT {names[0]}")
    bits = _rows(len(names)).astype(np.intp)
    on, listing = bits.sum(axis=1), ", ".join(names)
    for name, rule in GATES.items():
        if (rule(on, len(names)) == fires).all():
            infix = name in ("AND", "OR", "XOR") or len(names) == 2
            return Gate(name, f" {name} ".join(names) if infix else f"{name} of {listing}")
    least, most = on[fires].min(), on[fires].max()
    for name, rule in (
        (f"At least {least}", on >= least),
        (f"At most {most}", on <= most),
        (f"Exactly {least}", on == least),
    ):
        if (rule == fires).all():
            return Gate(name, f"{name} of {listing}")
    for word, odd in (("AND", fires), ("OR", ~fires)):
        if odd.sum() == 1:
            plain = bits[odd.argmax()] == (word == "AND")
            literals = sorted(zip(~plain, range(len(names)), strict=True))
            terms = ["NOT " * bool(negated) + names[place] for negated, place in literals]
            return Gate(f"{word} NOT", f" {word} ".join(terms))
    return None
