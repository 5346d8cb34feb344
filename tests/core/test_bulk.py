"""The quick ways through large files give what the plain ways do."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurodraft.core import BadInput, Project, load, save
from neurodraft.core.data.column import Column
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.data.tables import read_text
from neurodraft.core.errors import Cancelled
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.geometry.plane import Box, Plane, restricted
from neurodraft.core.network.layers import layered
from neurodraft.core.text import exact, exact_each, with_newlines


@settings(derandomize=True)
@given(st.lists(st.floats() | st.floats(-1e17, 1e17) | st.integers(-1000, 1000).map(float)))
def test_many_numbers_are_spelt_as_one_is(values):
    values += [-0.0, 1e-4, 9.999e-5, 1e16, 1e15, 9999999999999998.0, 100.0, 10.05]
    assert exact_each(np.array(values)) == list(map(exact, values))


@pytest.mark.parametrize("before", [0, 999_998, 999_999, 1_000_000])
def test_line_breaks_at_the_end_of_a_run(before):
    assert with_newlines("x" * before + "\r\na\rb\n\r")[before:] == "\na\nb\n\n"


@pytest.mark.parametrize("middle", ["1,2,3\n4", "1\n2,3,4", "1,2,null,3,4", "1,2,null\n3"])
def test_uneven_lines_that_add_up_are_not_read_as_even(middle):
    with pytest.raises(BadInput, match="Line 202 has"):
        read_text("a,b\n" + "0.5,6\n" * 200 + middle + "\n7,8\n")


@pytest.fixture(scope="module")
def large():
    numbers = np.random.default_rng(0).normal(size=45_000)
    numbers[20_000] = np.nan
    columns = Column("x", numbers), Column.of_text("y", ["a", None, 'b"]}'] * 15_000, "target")
    return Project(layered([150, 150, 1]), Dataset(columns))


def test_a_project_written_in_parts_is_whole(large):
    shares = []
    content = dumps(large, shares.append)
    assert len(shares) > 5 and shares == sorted(shares) and shares[-1] <= 1
    assert len(json.loads(content)["edges"]) == content.count(b'\n    {"from"') == 22_650
    opened = loads(content.decode())
    np.testing.assert_array_equal(opened.network.weights, large.network.weights)
    for before, after in zip(large.data.columns, opened.data.columns, strict=True):
        np.testing.assert_array_equal(before.values, after.values)
        assert before.labels == after.labels


def test_a_bad_cell_is_placed(large):
    with pytest.raises(BadInput, match="data, column 1, value 20001"):
        loads(dumps(large).decode().replace("null", "true", 1))


def test_cancelling_leaves_the_file(large, tmp_path):
    def cancel(share):
        if share > 0.5:
            raise Cancelled

    save(large, path := tmp_path / "large.ndraft")
    with pytest.raises(Cancelled):
        save(large.but(notes="changed"), path, cancel)
    with pytest.raises(Cancelled):
        load(path, cancel)
    assert load(path).notes == ""


def test_a_restricted_network_follows_the_probe_and_the_parameters():
    network = layered([3, 2, 1])
    other = network.with_parameters(network.weights * 2, network.biases + 1)
    for source, held in ((network, 5.0), (network, 6.0), (other, 6.0), (network, 6.0)):
        found = restricted(source, Plane(0, 1, Box(0, 1, 0, 1), np.array([0, 0, held])))
        assert [found.nodes[2].value, *(n.bias for n in found.nodes[3:])] == [held, *source.biases[3:]]
        np.testing.assert_array_equal(found.weights, source.weights)
