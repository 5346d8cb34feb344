"""Rows from a typed formula, and the networks that generated sets start with."""

from dataclasses import replace

import numpy as np
import pytest

from neurodraft.core import BadInput, evaluate
from neurodraft.core.building import project_for_data, with_new_network
from neurodraft.core.data.generators import generate, make_data, recipe_for, true_curve
from neurodraft.core.data.recipe import Recipe
from neurodraft.core.data.split import default_test_share
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.training.run import train


def test_the_variables_are_the_inputs_in_alphabetical_order():
    data = make_data(Recipe(formula="sin(y) * cos(2x) + b", rows=50, span=(-3, 2)))
    b, x, y, z = (column.values for column in data.columns)
    assert list(data.by_name) == ["b", "x", "y", "z"] and -3 <= x.min() < -2 and 1 < x.max() <= 2
    assert z == pytest.approx(np.sin(y) * np.cos(2 * x) + b)
    assert true_curve(data) is None


def test_noise_moves_numbers_up_and_down_and_classes_sideways():
    data = make_data(Recipe(formula="x^2", rows=4000, noise=2))
    x, y = (column.values for column in data.columns)
    assert true_curve(data)(x) == pytest.approx(x**2) and np.std(y - x**2) == pytest.approx(2, abs=0.1)
    for noise, wrong in ((0, False), (0.3, True)):
        data = make_data(Recipe(formula="x1 <= x2 <= x3", noise=noise))
        a, b, c, y = (column.values for column in data.columns)
        assert data.columns[3].holds_classes and (y != ((a <= b) & (b <= c))).any() == wrong


@pytest.mark.parametrize(
    "recipe, cause",
    [
        (Recipe(formula="ln(x)"), "ln.*row 1.*another range"),
        (Recipe(formula="2 + 2"), "no variable"),
        (Recipe(formula="x", span=(1, 1)), "range"),
        (Recipe(formula="x", span=(-1e308, 1e308)), "range"),
        (Recipe(formula="x", noise=-1), "noise"),
        (Recipe(formula="x", rows=2_000_000), "limit"),
    ],
)
def test_faults_name_their_cause(recipe, cause):
    with pytest.raises(BadInput, match=cause):
        make_data(recipe)


def test_a_word_is_a_name_and_anything_else_a_formula():
    assert [recipe_for(text).name for text in ("Two-Spirals", "xor", "a-b", "x")] == [
        "two-spirals",
        "xor",
        "",
        "",
    ]
    for text in ("circel", "two-spirls"):
        with pytest.raises(BadInput, match="Did you mean"):
            recipe_for(text)


def test_the_recipe_is_saved():
    data = generate("spirals", 60, 0.1, 3, classes=3)
    again = make_data(loads(dumps(project_for_data(data)).decode()).data.recipe)
    assert np.array_equal(again.columns[0].values, data.columns[0].values)


@pytest.mark.parametrize("from_a_file", [False, True])
def test_a_large_parity_is_learnt_with_the_defaults_even_after_a_tanh_network(from_a_file):
    data = generate("parity", inputs=8)
    data = replace(data, recipe=None) if from_a_file else data
    project = with_new_network(project_for_data(generate("circle")), data)
    assert train(project).score.accuracy == 1


def test_a_finer_checkerboard_has_the_rows_to_be_learnt():
    data = generate("checkerboard", squares=5)
    assert train(project_for_data(data, test_share=0.2)).score.test_accuracy > 0.9


@pytest.mark.parametrize("name", ["and", "parity", "circle", "moons", "spirals", "sine", "hill"])
def test_a_set_starts_with_a_network_that_learns_it(name):
    data = generate(name)
    project = project_for_data(data, test_share=default_test_share(data))
    trained, used = train(project), project.samples()
    if data.columns[-1].holds_classes:
        assert trained.score.accuracy >= 0.97
    else:
        errors = evaluate(trained.project.network, used.inputs) - used.targets
        assert np.mean(errors**2) <= 0.02 * used.targets.var()
