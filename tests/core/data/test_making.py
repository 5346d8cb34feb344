"""Generators, pictures and edits."""

import math

import numpy as np
import pytest

from neurodraft.core import BadInput
from neurodraft.core.data import edits
from neurodraft.core.data.column import Column
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.data.generators import GENERATORS, generate
from neurodraft.core.data.picture import picture_data, picture_of
from neurodraft.core.data.roles import choose
from neurodraft.core.data.tables import read_text


def rows(data):
    return [[column.cell(row) for column in data.columns] for row in range(len(data))]


@pytest.fixture
def data():
    return choose(read_text("a,b,kind\n1,2,m\n3,4,z\n"))


@pytest.mark.parametrize("name", GENERATORS)
def test_generators_follow_count_noise_and_seed(name):
    made = rows(generate(name, 61, 0.3, 1))
    assert len(made) == 61 and np.isfinite(made).all() and len(generate(name, 1)) == 1
    assert made == rows(generate(name, 61, 0.3, 1))
    assert rows(generate(name, 61, 0.3, 2)) != made != rows(generate(name, 61, 0, 1))


@pytest.mark.parametrize(
    "name, rule",
    [
        ("parity", lambda a, b, c: (a + b + c) % 2),
        ("quadrants", lambda x, y: x * y < 0),
        ("circle", lambda x, y: math.hypot(x, y) < 0.6),
        ("playground-circle", lambda x, y: 1 if math.hypot(x, y) < 3 else -1),
        ("playground-xor", lambda x, y: math.copysign(1, x * y)),
        ("playground-reg-plane", lambda x, y: (x + y) / 10),
    ],
)
def test_targets_follow_their_rule(name, rule):
    made = rows(generate(name))
    assert [row[-1] for row in made] == pytest.approx([float(rule(*row[:-1])) for row in made])


def test_the_classic_two_spirals():
    expected = []
    for i in range(97):
        x, y = (6.5 * (104 - i) / 104 * wave(i * math.pi / 16) for wave in (math.sin, math.cos))
        expected += [[x, y, 1], [-x, -y, 0]]
    np.testing.assert_allclose(rows(generate("two-spirals")), expected, atol=1e-14)


@pytest.mark.parametrize(
    "options", [{"count": 0}, {"count": 10**7}, {"noise": -1}, {"classes": 7}, {"arms": 2}]
)
def test_bad_generator_settings(options):
    with pytest.raises(BadInput):
        generate("blobs", **options)


def test_up_is_up_in_a_picture():
    assert rows(picture_data([[255, 0], [0, 0]]))[0] == [-0.5, 0.5, 1]


def test_a_picture_comes_back_as_it_was():
    pixels = np.random.default_rng(0).integers(0, 256, (20, 30, 3))
    np.testing.assert_array_equal(picture_of(picture_data(pixels, colour=True)), pixels)


def test_shrinking_averages_over_white():
    pixels = np.zeros((4, 8, 4), np.uint8)
    pixels[:2, :4, 3] = 255
    assert rows(picture_data(pixels, side=2)) == [[-0.5, 0, 0.5], [0.5, 0, 1]]


def test_painting_moving_and_erasing(data):
    painted = edits.add_points(data, {"a": [5, 6], "b": np.array([7, 8]), "kind": "a"})
    moved = edits.set_cells(painted, [0, 3], {"b": [2.5, 8.5]})
    erased = edits.erase_points(moved, [1])
    assert rows(erased) == [[1, 2.5, "m"], [5, 7, "a"], [6, 8.5, "a"]]
    assert erased.by_name["kind"].labels == ("a", "m")
    assert rows(data) == [[1, 2, "m"], [3, 4, "z"]]
    target = Column("y", np.empty(0), role="target", task="classes")
    empty = Dataset((Column("x1", np.empty(0)), Column("x2", np.empty(0)), target))
    assert rows(edits.add_points(empty, {"x1": 1, "x2": 2, "y": "0"})) == [[1, 2, 0]]


def test_a_lone_point_of_a_new_class_leaves_the_target_classes():
    data = edits.add_points(choose(read_text("x,y\n1,0\n2,0\n3,1\n")), {"x": 4, "y": 2})
    assert data.by_name["y"].holds_classes


def test_typing_cells(data):
    assert rows(edits.set_cell(edits.set_cell(data, 0, "a", "−1/4"), 0, "kind", ""))[0] == [-0.25, 2, None]
    with pytest.raises(BadInput, match="“abc” is not a number"):
        edits.set_cell(data, 0, "a", "abc")


def test_correcting_a_stray_cell_makes_the_column_numbers():
    column = edits.set_cell(read_text("x\n1\n2o\n3\n"), 1, "x", "20").columns[0]
    assert (column.problem, column.values.tolist()) == (None, [1, 20, 3])


def test_pasting(data):
    assert rows(edits.paste(data, "0,5\tq\r\n7\tm\r\n", 1, 1))[1:] == [[3, 0.5, "q"], [None, 7, "m"]]
    assert rows(edits.paste(data, "1,5\n\n", 0, 0))[0] == [1.5, 2, "m"]
    assert rows(edits.paste(data, "Kind,a\nz,9\n"))[2] == [9, None, "z"]
    for text, cause in (("1\t2\t3\t4", "room for 3"), ("\n", "no cells"), ("1,234\t5", "ambiguous")):
        with pytest.raises(BadInput, match=cause):
            edits.paste(data, text)


def test_a_typed_cell_is_read_as_it_would_be_in_a_file():
    data = read_text("day,answer\n2024-02-28,Yes\n2024-02-29,No\n")
    data = edits.set_cell(edits.paste(data, "2024-03-02\tyes\n"), 0, "day", "1 March 2024")
    assert [data.columns[0].cell(row) for row in range(3)] == ["2024-03-01", "2024-02-29", "2024-03-02"]
    assert data.columns[1].labels == ("No", "Yes")
    with pytest.raises(BadInput, match="not a date"):
        edits.set_cell(data, 0, "day", "7")
