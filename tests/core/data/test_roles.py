"""Which columns are left out by default, and which rows are skipped."""

import numpy as np
import pytest

from neurodraft.core.building import project_for_data
from neurodraft.core.data.roles import choose
from neurodraft.core.data.summary import summarize
from neurodraft.core.data.tables import read_text

N = range(40)
X = np.random.default_rng(0).normal(size=40).round(3).tolist()
Y = [n * 7 % 3 for n in N]


def table(size=40, **columns):
    rows = list(zip(*columns.values(), strict=True))[:size]
    return read_text("\n".join(",".join(map(str, row)) for row in [list(columns), *rows]))


@pytest.mark.parametrize(
    "name, cells, reason",
    [
        ("spare", [""] * 40, "empty"),
        ("n", [n + 1 for n in N], "counter"),
        ("n", [n * 7 % 40 for n in N], "counter"),
        ("customer_id", [900 + n * 7 % 41 for n in N], "an id"),
        ("name", [f"car {n % 30}" for n in N], "hardly repeats"),
        ("ticket", [f"PC {n}" if n % 3 == 0 else n * 991 for n in N], "hardly repeats"),
        ("word", ["abc"[y] for y in Y], "copy of the target “y”"),
        ("code", [5 - y if n else "" for n, y in enumerate(Y)], "copy of the target “y”"),
        ("year", [1980 + n for n in N], None),
        ("area", [900 + n * 7 % 41 for n in N], None),
        ("shop_id", [n % 4 for n in N], None),
        ("town", [f"town {n % 10}" for n in N], None),
        ("coarser", [min(y, 1) for y in Y], None),
        ("day", [f"{1980 + n}-01-01" for n in N], None),
    ],
)
def test_columns_are_left_out_with_a_reason(name, cells, reason):
    data = table(**{name: cells}, x=X, y=Y)
    ignored = summarize(choose(data)).ignored
    assert (list(ignored) == [name] and reason in ignored[name]) if reason else not ignored
    few = choose(table(19, **{name: cells}, x=X, y=Y))
    assert [column.name for column in few.having("ignored")] == [name] * (reason == "empty")


def test_a_column_that_is_brought_back_stays():
    data = choose(table(n=N, x=X, y=Y), use=["n"])
    network = project_for_data(data).network
    assert network.names(network.inputs) == ["n", "x"]


def test_one_input_is_always_left():
    assert summarize(choose(table(name=[f"p{n}" for n in N], n=N, y=X))).inputs == ["n"]


def test_another_target_is_judged_anew():
    first = choose(table(word=["abc"[y] for y in Y], x=X, y=Y))
    assert summarize(choose(first, ["x"])).inputs == ["word", "y"]


def test_a_function_of_one_input_is_no_copy():
    assert not summarize(choose(table(x=X, z=X[::-1], y=[2 * x for x in X]))).ignored
    bits = {f"x{place}": [n >> place & 1 for n in range(32)] for place in range(5)}
    assert not summarize(choose(table(**bits, y=bits["x2"]))).ignored


def test_a_row_is_skipped_only_without_its_target_or_all_its_inputs():
    summary = summarize(choose(read_text("a,b,y,spare\n1,,0,\n,,1,\n1,2,,\n,2,1,\n")))
    assert (summary.rows.tolist(), summary.targets, summary.ignored) == ([0, 3], ["y"], {"spare": "empty"})


def test_without_a_header_long_numbers_are_an_id_unless_the_target_follows_them():
    numbers = np.random.default_rng(1).integers(10**5, 10**6, (300, 2)).tolist()
    data = read_text("\n".join(f"{serial},{price},{int(price > 400_000)}" for serial, price in numbers))
    assert summarize(choose(data)).ignored == {"column 1": "an id"}
