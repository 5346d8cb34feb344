"""Generated sequences, and windows over a column."""

import numpy as np
import pytest

from neurodraft.core import BadInput
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.data.sequences import sequence_shape, windows, with_window_steps
from neurodraft.core.data.tables import read_text

DAYS = [f"2020-01-{day:02},{day * 10},cold" for day in range(1, 31)]


def steps_of(data, name):
    return np.column_stack([c.values for c in data.columns if c.name.startswith(f"{name}(")]).astype(int)


def rows(data):
    return np.column_stack([column.values for column in data.columns]).tolist()


@pytest.mark.parametrize("steps", [4, 12])
def test_the_targets_follow_their_rules(steps):
    parity, echo = generate("running-parity", steps=steps), generate("echo", steps=steps, delay=3)
    assert (np.bitwise_xor.accumulate(steps_of(parity, "x"), axis=1) == steps_of(parity, "y")).all()
    assert steps_of(echo, "y").tolist() == [[0, 0, 0, *row[:-3]] for row in steps_of(echo, "x").tolist()]
    addition = generate("binary-addition", steps=steps)
    a, b, y = (steps_of(addition, name) @ 2 ** np.arange(steps) for name in "aby")
    assert ((a + b) % 2**steps == y).all() and len(addition) == (256 if steps == 4 else 500)
    assert sequence_shape(addition) == (("a", "b"), ("y",), steps, False)


@pytest.mark.parametrize(
    ("name", "options"), [("echo", {"steps": 2}), ("running-parity", {"steps": 1}), ("moons", {"steps": 4})]
)
def test_impossible_steps_are_refused(name, options):
    with pytest.raises(BadInput, match="steps"):
        generate(name, **options)


@pytest.mark.parametrize("lines", [DAYS, DAYS[::-1]], ids=["oldest first", "newest first"])
def test_windows_run_forward_in_time_and_the_last_are_tested(lines):
    data = windows(read_text("\n".join(["day,heat,sky", *lines])), steps=5)
    assert rows(data)[0] == [10, 20, 30, 40, 50, 60] and data.columns[-1].name == "heat(next)"
    project = project_for_data(data, [], test_share=0.2).with_settings(validation_share=0.1)
    assert np.flatnonzero(project.samples().test).tolist() == [20, 21, 22, 23, 24]
    assert np.flatnonzero(project.samples().validation).tolist() == [18, 19]


def test_windows_are_cut_again_unless_they_were_edited():
    table = read_text("\n".join(["day,heat,sky", *DAYS]))
    assert rows(with_window_steps(windows(table), 3)) == rows(windows(table, "heat", 3))
    with pytest.raises(BadInput, match="edited"):
        with_window_steps(windows(table).only(np.array([0, 2])), 3)
    with pytest.raises(BadInput, match="numbers"):
        windows(table, "sky")
    with pytest.raises(BadInput, match="31 values"):
        windows(table, steps=30)
