"""What the lesson on validation and early stopping says, computed."""

import numpy as np
from lessons import end, stage, start
from pytest import approx

from neurodraft.core.network.layers import parameter_counts
from neurodraft.core.teaching.lessons.goals import passes, typical_miss
from neurodraft.core.teaching.lessons.recipes import press
from neurodraft.core.training.early_stopping import BestEpoch
from neurodraft.core.training.run import Run, train


def miss_on_test_rows(step):
    project = end(14, step).project
    return typical_miss(project.network, project.samples(), test=True)


def test_the_counts():
    project = end(14, 1).project
    assert [rows.sum() for rows in project.samples().parts.values()] == [24, 16, 40]
    assert sum(parameter_counts(project.network)) == 321


def test_the_validation_loss_turns_while_the_training_loss_falls():
    run = Run(start(14, 2).project)
    run.advance(run.end)
    curves = run.curves()
    assert curves.loss[-1] < 0.01 * curves.loss[0]
    assert 2 * curves.validation_loss.min() < min(curves.validation_loss[[0, -1]])


def test_early_stopping_and_dropout_beat_the_long_run_from_the_same_start():
    assert train(stage(14, 3).before_press().project).epochs < 500
    assert miss_on_test_rows(3) / miss_on_test_rows(2) == approx(0.5, abs=0.1)
    assert miss_on_test_rows(5) < 0.7 * miss_on_test_rows(2)
    for step in (3, 5):
        assert (start(14, step).project.network.weights == start(14, 2).project.network.weights).all()
        assert not passes(stage(14, step).judge(press("train", 1, start(14, step))))


def test_the_question_on_patience():
    best, epoch = BestEpoch.at_start(), 0
    for epoch, loss in enumerate([9, 6, 7, 5, 6, 8, 7, 4], 1):
        best = best.after(epoch, np.array([loss]))
        if best.ends_patience(epoch, 3):
            break
    assert (epoch, best.epoch[0]) == (7, stage(14, 4).step.goal.answer)
