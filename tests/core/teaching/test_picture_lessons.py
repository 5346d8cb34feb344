"""What the lessons on digits and on encoders say, computed."""

import numpy as np
from lessons import end, stage, start
from scipy.spatial import ConvexHull, KDTree

from neurodraft.core import evaluate
from neurodraft.core.teaching.lessons.goals import passes
from neurodraft.core.teaching.lessons.recipes import press
from neurodraft.core.training.scores import score


def scored(step):
    project = end(15, step).project
    return score(project.network, project.samples(), "cross_entropy")


def codes(step, layer):
    project = end(16, step).project
    return evaluate(project.network, project.samples().inputs, project.network.structure.layers[layer])


def test_one_pattern_for_each_digit_is_not_enough():
    network = end(15, 2).project.network
    assert len(network.weights) == stage(15, 1).step.goal.answer
    assert network.weights[network.targets == network.index("digit=0")].reshape(8, 8)[3:5, 3:5].max() < 0
    plain, hidden = scored(2), scored(3)
    assert 0.9 < plain.test_accuracy < plain.accuracy < stage(15, 3).step.goal.right.least
    assert hidden.test_accuracy - plain.test_accuracy < (hidden.accuracy - plain.accuracy) / 2


def test_a_plus_sign_is_surely_a_four():
    assert evaluate(end(15, 5).project.network, [end(15, 5).probe])[0, 4] > 0.9


def test_eight_codes_differ_and_in_two_neurons_they_make_a_ring():
    assert len(np.unique(codes(1, 1).round(1), axis=0)) == 8
    assert len(ConvexHull(codes(3, 1)).vertices) == 8


def test_alike_digits_gather_and_two_neurons_lose_detail():
    points, digits = codes(4, 2), end(16, 4).project.data.by_name["digit"].values
    assert np.mean(digits[KDTree(points).query(points, 2)[1][:, 1]] == digits) > 0.4  # by chance 0.1
    assert not passes(stage(16, 5).judge(press("train", 1, end(16, 4))))
    assert start(16, 5).project.data.by_name["digit"].role == "ignored"
