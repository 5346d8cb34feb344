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
    "Set a weight": lambda network: edits.set_weights(network, [5], 2),
    "Lock an edge": lambda network: edits.lock_edges(network, [5], True),
    "Remove a node": lambda network: edits.remove(network, [5]),
    "Fresh weights": lambda network: randomize(network, 1),
}


def rows():
    plain = layered([1000, 990, 10])
    edges = np.arange(len(plain.weights))
    shared = label_edges(plain, edges, Labels([f"k{n}" for n in range(2500)], edges % 2500))
    for name, edit in EDITS.items():
        ours, without = medians(partial(edit, shared), partial(edit, plain), rounds=3)
        yield f"{name}, {len(edges):,} shared edges", ours, {}, f"{1000 * without:.0f} ms without sharing"
    for size, steps in ((8, 4), (8, 40), (32, 40)):
        project = project_for_data(generate("running-parity", steps=steps), [size], recurrent=True)
        [ours] = medians(partial(with_step_count, project, steps + 1), rounds=3)
        yield f"Add a step to {steps} steps of {size} neurons", ours, {}, ""
