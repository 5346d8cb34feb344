"""Switching between generated data sets keeps the drawn network where it fits."""

import numpy as np

from neurodraft.core import Project
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.data.roles import choose
from neurodraft.core.data.tables import read_text
from neurodraft.core.features import with_features
from neurodraft.core.formulas.typed import Formula
from neurodraft.core.network.layers import layered
from neurodraft.core.switching import with_generated_data, with_generated_test_share
from neurodraft.core.training.run import train


def output(project):
    return project.network.nodes[project.network.outputs[0]]


def test_the_weights_stay_from_classes_to_numbers_and_back():
    start = Project(layered([2, 8, 1], "tanh", "tanh"))
    circle = with_generated_data(start, generate("circle"))
    assert set(circle.samples().targets[:, 0]) == {-1, 1} and circle.samples().test.sum() == 40
    hill = with_generated_data(circle.but(training=circle.training.but(loss="hinge")), generate("hill"))
    assert (output(hill).activation, hill.training.loss) == ("linear", None)
    assert np.array_equal(hill.samples().targets[:, 0], hill.data.columns[2].values)
    moons = with_generated_data(hill, generate("moons"))
    assert (output(moons).activation, output(moons).scaling) == ("sigmoid", None)
    assert np.array_equal(moons.network.weights, start.network.weights)
    assert train(moons).score.accuracy > 0.95


def test_a_scaling_changes_only_for_very_different_values():
    circle = project_for_data(generate("circle"))
    assert with_generated_data(circle, generate("circle", noise=0.3)).network is circle.network
    marks = project_for_data(choose(read_text("p,q,r\n50,60,no\n70,90,yes\n55,80,no\n")), [3])
    marks = with_features(marks, [Formula.parse("p^2")])
    switched = with_generated_data(marks, generate("circle"))
    assert abs(switched.network.structure.offsets).max() < 0.4
    assert np.array_equal(switched.network.weights, marks.network.weights)


def test_a_network_that_does_not_fit_is_replaced_and_the_settings_stay():
    circle = project_for_data(generate("circle"), activation="relu", test_share=0.5)
    curve = with_generated_data(circle.but(training=circle.training.but(rate=0.07)), generate("sine"))
    assert (len(curve.network.inputs), curve.training.rate, curve.samples().test.sum()) == (1, 0.07, 50)
    assert not with_generated_data(circle, generate("xor")).samples().test.any()


def test_more_test_rows_after_training_are_new_points():
    learnt = project_for_data(generate("circle"), test_share=0.2).with_learnt_rows()
    more = with_generated_test_share(learnt, 0.5)
    assert more.samples().test.sum() == 100
    assert not np.isin(more.data.columns[0].values, learnt.data.columns[0].values).any()
    assert with_generated_test_share(learnt, 0.1).data is learnt.data
