"""The figure of a network can be read at the size of a slide."""

import pytest

from neurodraft.core.network.layers import layered
from neurodraft.designer.figures.network import _framed


@pytest.mark.parametrize("sizes", [[2, 2, 1], [11, 16, 1], [6, 12, 12, 3]])
def test_the_names_of_inputs_and_outputs_keep_their_share_of_the_figure(ui, sizes):
    ui.open(layered(sizes))
    scene = _framed(ui.session)
    for index in [*ui.network.inputs, *ui.network.outputs]:
        rect = scene.caption(index)[1]
        assert scene.caption_size(index) > scene.width / 90
        assert 0 <= rect.left() < rect.right() <= scene.width and not rect.intersects(scene.body(index))
