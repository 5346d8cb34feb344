import itertools

import numpy as np
import pytest

from neurodraft.designer.files.commands import examples, open_example
from neurodraft.designer.widgets.painting import distances


@pytest.mark.parametrize("title", examples())
@pytest.mark.parametrize("tidied", [False, True])
def test_every_weight_of_an_example_is_printed_clear_of_all_else(ui, title, tidied):
    open_example(ui.context, title)
    if tidied:
        ui.press("Ctrl+T")
    scene, nodes = ui.canvas.scene, range(len(ui.network.nodes))
    assert len(scene.weight_labels) == len(ui.network.weights)
    rects = [rect for _, rect in scene.weight_labels.values()] + [scene.caption(node)[1] for node in nodes]
    assert not any(a.intersects(b) for a, b in itertools.combinations(rects, 2))


def test_weights_of_crossing_edges_keep_clear_of_the_crossing(ui):
    scene, pairs = ui.canvas.scene, [("x1", "AND"), ("x2", "OR")]
    for own, other in (pairs, pairs[::-1]):
        line = scene.centre_lines(np.array([ui.edge(*other)]))
        assert distances(*ui.label(*own), line)[0] > 45 * scene.zoom
