"""The digits generator, and drawing strokes in the style of a data set."""

import numpy as np
import pytest
from pixel_rows import pictures

from neurodraft.core import BadInput, evaluate
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.data.pixels.columns import shape_of
from neurodraft.core.data.pixels.strokes import PictureStyle, draw, style_of
from neurodraft.core.network.pictures import PictureShape, picture_shape
from neurodraft.core.switching import with_generated_data
from neurodraft.core.training.run import train

SMALL, LARGE = PictureShape(1, 8, 8), PictureShape(1, 28, 28)
TURN = np.linspace(0, 2 * np.pi, 40)
RING = np.column_stack([0.6 * np.sin(TURN), np.cos(TURN)])
DRAWINGS = {
    0: [RING],
    1: [[(0, 0), (0, 9)]],
    2: [[(0, 2), (2, 0), (5, 1), (5, 3), (0, 9), (6, 9)]],
    3: [[(0, 1), (3, 0), (5, 2), (2, 4), (5, 6), (4, 9), (0, 8)]],
    4: [[(1, 0), (0, 5), (6, 5)], [(4, 1), (4, 9)]],
    5: [[(5, 0), (1, 0), (0, 4), (4, 4), (5, 7), (3, 9), (0, 8)]],
    6: [[(4, 0), (1, 3), (0, 7), (2, 9), (5, 8), (4, 5), (0, 6)]],
    7: [[(0, 0), (6, 0), (2, 9)]],
    8: [RING * (1.5, 1), RING * (1.7, 1) + (0, 2)],
    9: [RING * (1.6, 1), [(1, 0), (0.8, 3.5)]],
}


@pytest.mark.parametrize("side", [8, 13, 28])
def test_digits_are_whole_numbers_in_a_square_and_all_differ(side):
    data = generate("digits", 200, side=side)
    rows = pictures(data)
    assert shape_of(data) == (1, side, side) and (rows.min(), rows.max()) == (0, 255) and not (rows % 1).any()
    assert len(np.unique(rows, axis=0)) == 200
    assert np.bincount(data.by_name["digit"].values.astype(int)).tolist() == [20] * 10


def test_too_many_pixels_are_refused_before_any_is_drawn():
    with pytest.raises(BadInput, match="limit is 60,000,000"):
        generate("digits", 1_000_000, side=28)


@pytest.mark.parametrize("shape", [SMALL, LARGE])
def test_a_drawing_does_not_depend_on_its_size_or_place(shape):
    style = PictureStyle.usual(shape)
    for strokes in DRAWINGS.values():
        moved = [np.array(stroke) * 0.013 + (700, -3) for stroke in strokes]
        assert draw(moved, style) == pytest.approx(draw(strokes, style), abs=0.02)


def test_a_drawing_has_the_margin_and_the_thickness_of_its_style():
    picture = draw(DRAWINGS[1], PictureStyle(LARGE, 0, 1, 20 / 28, 3)).reshape(28, 28)
    assert np.flatnonzero(picture.max(axis=1) > 0.3).tolist() == list(range(4, 24))
    assert picture[14, 11:17] == pytest.approx([0, 0.5, 1, 1, 0.5, 0], abs=0.02)


@pytest.mark.parametrize("paper, ink", [(0, 16), (255, 0), (-1, 1)])
def test_the_style_of_drawings_is_the_one_that_drew_them(paper, ink):
    style = PictureStyle(PictureShape(3, 20, 20), paper, ink, 0.8, 2.5)
    found = style_of(np.array([draw(strokes, style) for strokes in DRAWINGS.values()]), style.shape)
    assert found[1:3] == (paper, ink) and found[3:] == pytest.approx((0.8, 2.5), rel=0.1)


def test_nothing_and_a_dot_and_blank_data_can_be_drawn():
    for rows in (np.empty((0, 64)), np.zeros((3, 64)), np.full((3, 64), np.nan)):
        style = style_of(rows, SMALL)
        assert not draw([], style).any() and not draw([[]], style).any()
        dot = draw([[(3, 4)]], style).reshape(8, 8)
        assert 0 < dot[3:5, 3:5].sum() == dot.sum()


def test_pixels_share_one_scaling():
    project = project_for_data(generate("digits", 60))
    inputs = project.network.nodes_at(project.network.inputs)
    assert {(node.scaling.offset, node.scaling.scale) for node in inputs} == {(0, 255)}
    assert picture_shape(project.network) == shape_of(project.data) == SMALL


def test_the_defaults_read_drawings_and_a_shape_gets_its_tanh_back():
    project = with_generated_data(project_for_data(generate("circle")), generate("digits"))
    network = train(project.with_settings(epochs=15, l2=0)).project.network
    style = style_of(project.samples().inputs, SMALL)
    read = evaluate(network, [draw(strokes, style) for strokes in DRAWINGS.values()]).argmax(axis=1)
    assert read.tolist() == list(DRAWINGS)
    for each, activation in ((project, "relu"), (with_generated_data(project, generate("circle")), "tanh")):
        assert {node.activation for node in each.network.nodes if node.kind == "hidden"} == {activation}
