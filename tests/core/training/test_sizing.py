"""The network that a formula starts with is small, and Train teaches it the formula."""

import numpy as np
import pytest

from neurodraft.core import evaluate
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import make_data
from neurodraft.core.data.recipe import Recipe
from neurodraft.core.training.run import train
from neurodraft.core.training.sizing import hidden_for_formula


@pytest.mark.parametrize("formula", ["2x + 1", "x1 < x2"])
def test_a_straight_line_needs_no_hidden_layer_however_noisy(formula):
    assert hidden_for_formula(Recipe(formula=formula, noise=0.5)) == []


def test_a_curve_gets_few_neurons_and_learns():
    recipe = Recipe(formula="sin(x) * cos(2x)", span=(-3.0, 3.0))
    hidden = hidden_for_formula(recipe)
    network = train(project_for_data(make_data(recipe), hidden, test_share=0.2)).project.network
    x = np.linspace(-3, 3, 77)
    truth = np.sin(x) * np.cos(2 * x)
    assert 0 < sum(hidden) <= 16
    assert np.mean((evaluate(network, x[:, None])[:, 0] - truth) ** 2) < 0.03 * truth.var()


def test_what_nothing_learns_gets_the_largest():
    assert hidden_for_formula(Recipe(formula="sin(1000 * x1 * x2)", rows=10**6)) == [12, 12]
