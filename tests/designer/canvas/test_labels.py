import itertools

import numpy as np
import pytest
from networks import random_network

from neurodraft.core.network.layers import layered
from neurodraft.designer.files.commands import examples, open_example
from neurodraft.designer.widgets.painting import distances


@pytest.mark.parametrize(
    "title", [title for title in examples() if title != "Learn two spirals"]
)  # too many to print
@pytest.mark.parametrize("tidied", [False, True])
def test_every_weight_of_an_example_is_printed_clear_of_all_else(ui, title, tidied):
    open_example(ui.context, title)
    if title.startswith("Learn"):  # these open with their maps alone
        ui.command("every_number")
    if tidied:
        ui.press("Ctrl+T")
    scene, nodes = ui.canvas.scene, ui.canvas.scene.visible_nodes.tolist()
    assert len(scene.weight_labels) == len(scene.weighted_lines)
    rects = [rect for _, rect in scene.weight_labels.values()] + [scene.caption(node)[1] for node in nodes]
    assert not any(a.intersects(b) for a, b in itertools.combinations(rects, 2))


def test_weights_of_crossing_edges_keep_clear_of_the_crossing(ui):
    scene, pairs = ui.canvas.scene, [("x1", "AND"), ("x2", "OR")]
    for own, other in (pairs, pairs[::-1]):
        line = scene.centre_lines(np.array([ui.edge(*other)]))
        assert distances(*ui.label(*own), line)[0] > 45 * scene.zoom


@pytest.mark.parametrize("zoom", [0.4, 0.55, 0.8, 1.3])
@pytest.mark.parametrize("seed", range(4))
def test_no_weight_covers_another_or_a_node(ui, seed, zoom):
    network = random_network(seed, 2, 5, 1) if seed else layered([2, 4, 2, 1])
    ui.open(network.with_parameters(network.weights * np.resize([1, 1e-7, 300], len(network.weights))))
    ui.command("every_number")
    ui.session.selection.set(
        [], np.argsort(np.ptp(network.positions[[network.sources, network.targets], 0], axis=0))[-1:]
    )
    ui.canvas.zoom(zoom / ui.canvas.camera.zoom)
    scene = ui.canvas.scene
    labels = [rect for _, rect in scene.weight_labels.values()]
    assert labels and not any(a.intersects(b) for a, b in itertools.combinations(labels, 2))
    others = [rect for node in scene.visible_nodes for rect in (scene.body(node), scene.caption(node)[1])]
    assert not any(a.intersects(b) for a, b in itertools.product(labels, others))
