"""Time the edits of a large network with and without shared weights, and the unrolling of a loop."""

from functools import partial

import numpy as np
from timing import medians

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.network import Labels, edits
from neurodraft.core.network.layers import layered
from neurodraft.core.network.sharing import label_edges
from neurodraft.core.network.starts import randomize
from neurodraft.core.unrolling import with_step_count

EDITS = {
    "set a weight": lambda network: edits.set_weights(network, [5], 2),
    "lock an edge": lambda network: edits.lock_edges(network, [5], True),
    "remove a node": lambda network: edits.remove(network, [5]),
    "fresh weights": lambda network: randomize(network, 1),
}


def milliseconds(work):
    return f"{1000 * medians(work, rounds=3)[0]:8.1f} ms"


def main():
    plain = layered([1000, 990, 10])
    edges = np.arange(len(plain.weights))
    shared = label_edges(plain, edges, Labels([f"k{n}" for n in range(2500)], edges % 2500))
    print(f"{len(edges):,} edges: without sharing, and all shared")
    for name, edit in EDITS.items():
        print(f"{name:16}", *(milliseconds(partial(edit, network)) for network in (plain, shared)))
    for size, steps in ((8, 4), (8, 40), (32, 40)):
        build = partial(project_for_data, generate("running-parity", steps=steps), [size], recurrent=True)
        longer = partial(with_step_count, build(), steps + 1)
        print(f"{size} neurons, {steps} steps: build{milliseconds(build)}, add a step{milliseconds(longer)}")


if __name__ == "__main__":
    main()
