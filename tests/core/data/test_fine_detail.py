import json

import numpy as np
import pytest

from neurodraft.core.building import project_for_data, with_new_network
from neurodraft.core.data.fine_detail import has_fine_detail
from neurodraft.core.data.generators import generate
from neurodraft.core.training.run import train


@pytest.mark.parametrize(
    "name, command, least",
    [
        (["two-spirals"], "train", 0.75),
        (["two-spirals", "--rows", 400], "solve", 0.9),
        (["checkerboard", "--squares", 6], "train", 0.9),
        (["checkerboard", "--squares", 6], "solve", 0.9),
    ],
)
def test_a_fine_pattern_from_a_file_is_predicted_with_the_defaults(cli, name, command, least):
    cli("generate", *name, "-o", "rows.csv")
    cli("new", "--data", "rows.csv", "-o", "net.ndraft")
    result = json.loads(cli(command, "net.ndraft", "rows.csv", "-o", "out.ndraft", "--json").out)
    assert result["accuracy"] >= 0.97 and result["test_accuracy"] > least


def test_the_largest_checkerboard_is_learnt_even_after_a_tanh_network():
    project = with_new_network(project_for_data(generate("circle")), generate("checkerboard", squares=8))
    assert train(project).score.test_accuracy > 0.9


NOISES = {
    "normal": lambda rng, rows: rng.normal(size=rows),
    "coin": lambda rng, rows: rng.integers(2, size=rows),
    "rare class": lambda rng, rows: rng.random(rows) < 0.04,
    "long tail": lambda rng, rows: rng.lognormal(0, 2, rows),
}


@pytest.mark.parametrize("noise", NOISES.values(), ids=NOISES)
@pytest.mark.parametrize("inputs", [1, 2, 3])
def test_noise_is_no_fine_detail(noise, inputs):
    rng = np.random.default_rng(inputs)
    for rows in [100, 150, 400] * 5:
        assert not has_fine_detail(rng.normal(size=(rows, inputs)), noise(rng, rows)[:, None] + 0.0)


def test_one_thing_measured_several_times_is_no_fine_detail():
    rng = np.random.default_rng(0)
    things = np.repeat(rng.normal(size=(100, 3)), 4, axis=0)
    assert not has_fine_detail(np.c_[things[:, :2], rng.normal(size=400)], things[:, 2:])


@pytest.mark.parametrize("waves, fine", [(1, False), (8, True)])
@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_many_waves_are_fine_detail_in_any_unit_and_with_gaps(waves, fine, unit):
    x = np.random.default_rng(0).random((300, 1))
    y = np.sin(2 * np.pi * waves * x)
    x[::10] = np.nan
    assert has_fine_detail(x * unit, y / unit) == fine
