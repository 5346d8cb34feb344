"""Adders made of parts, for tests."""

import numpy as np
from networks import build, edge

from neurodraft.core import Network, Node
from neurodraft.core.network import edits
from neurodraft.core.network.layout import tidy
from neurodraft.core.network.parts.editing import make_part, place, template
from neurodraft.core.network.parts.linking import follow_edit


def edited(network, edit, *arguments, **fields):
    return follow_edit(network, edit(network, *arguments, **fields))


def wired(network, *pairs):
    sources, targets = ([network.index(pair[end]) for pair in pairs] for end in (0, 1))
    return edited(network, edits.connect, sources, targets)


def everything(network):
    return np.arange(len(network.nodes))


def plain_half_adder():
    neurons = [Node("sum", "output", "step", bias=-0.5), Node("carry", "output", "step", bias=-1.5)]
    edges = [(x, y, 1) for y in ("carry", "sum") for x in "ab"] + [("carry", "sum", -2)]
    network = build(["a", "b", *neurons], edges)
    return network.with_positions([(0, -120), (0, 120), (640, -120), (320, 160)])


def half_adder():
    network = plain_half_adder()
    return make_part(network, everything(network), "Half adder")


def full_adder():
    """Two linked half adders. At most one of them carries, so the output may add their carries."""
    network = half_adder()
    network = place(network, template(network, ("ha1",)), (2000, 0))
    network = network.with_nodes([*network.nodes, Node("c", "input", position=(0, 400))])
    network = edited(network, edits.remove, edges=[edge(network, "ha1.sum", "sum")])
    return tidy(
        wired(network, ("ha1.sum", "ha2.a"), ("c", "ha2.b"), ("ha2.sum", "sum"), ("ha2.carry", "carry"))
    )


def ripple_adder(bits):
    network = full_adder()
    part = template(make_part(network, everything(network), "Full adder"), ("fa1",))
    inputs = [Node(f"{letter}{bit}", "input") for letter in "ab" for bit in range(bits)]
    outputs = [Node(f"s{bit}", "output") for bit in range(bits + 1)]
    network = Network.of(inputs + outputs)
    for bit in range(bits):
        network, use = place(network, part, (500 * bit, 500)), f"fa{bit + 1}"
        network = wired(network, (f"a{bit}", f"{use}.a"), (f"b{bit}", f"{use}.b"), (f"{use}.sum", f"s{bit}"))
        network = wired(network, (f"fa{bit}.carry", f"{use}.c")) if bit else network
    return tidy(wired(network, (f"fa{bits}.carry", f"s{bits}")))
