"""Edits of linked parts, at a usual size and at ten times it or more."""

from functools import partial

from adders import edited, everything, ripple_adder
from networks import edge
from timing import medians

from neurodraft.core import Project
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.core.network.layout import tidy
from neurodraft.core.network.parts.editing import make_part, place, template, toggle_open


def two_uses(sizes):
    network = layered(sizes)
    network = make_part(network, everything(network), "Block")
    return place(network, template(network, ("b1",)), (0, 5000))


def works(network, use, source, target):
    neuron, wire = network.index(target), edge(network, source, target)
    yield "Change an activation", partial(edited, network, edits.change_nodes, [neuron], activation="relu")
    yield "Delete an edge", partial(edited, network, edits.remove, edges=[wire])
    yield "Open a part", partial(edited, network, toggle_open, use)
    yield "Tidy", partial(edited, network, tidy)
    yield "Save and open", lambda: loads(dumps(Project(network)).decode())


def networks():
    for bits in (4, 40):
        yield f"a {bits}-bit adder", ripple_adder(bits), ("fa1",), "fa1.ha1.a", "fa1.ha1.sum"
    for sizes in ([100, 45, 10], [784, 64, 10]):
        title = f"two linked uses of {'-'.join(map(str, sizes))}"
        yield title, two_uses(sizes), ("b1",), "b1.x1", "b1.h1"


def rows():
    for title, *case in networks():
        for name, work in works(*case):
            yield f"{name}, {title}", *medians(work, rounds=1), {}, ""
