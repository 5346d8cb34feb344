import numpy as np
import pytest
from scipy.stats import binomtest

from neurodraft.core.experiment import CURVE_NUMBER, Experiment, Sweep, SweepRun
from neurodraft.core.experiments import results
from neurodraft.core.experiments.variables import phrase_of, vary
from neurodraft.core.network import Network
from neurodraft.core.settings import Settings


def experiment_of(sweep, runs):
    return Experiment(sweep, Network(), Settings(), 0, runs=tuple(runs))


@pytest.mark.parametrize(("count", "total"), [(0, 5), (51, 100), (100, 100), (1, 1)])
def test_the_interval_is_wilsons(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert results.share_interval(count, total) == pytest.approx(tuple(expected), abs=1e-6)


def test_more_folds_do_not_narrow_the_interval():
    runs = [SweepRun(0, seed, fold, 0.1, float(seed < 6)) for seed in range(10) for fold in range(1, 6)]
    expected = binomtest(6, 10).proportion_ci(method="wilson")
    assert results.solved_interval(runs) == pytest.approx(tuple(expected), abs=1e-6)


def test_folds_are_averaged_before_the_median_of_the_seeds():
    losses = {0: (1, 1, 10), 1: (2, 2, 2), 2: (3, 3, 30)}
    runs = [SweepRun(0, seed, fold, loss) for seed in losses for fold, loss in enumerate(losses[seed], 1)]
    assert results.typical(runs, "loss") == 4


def test_only_validation_rows_rank_and_only_finished_combinations():
    sweep = Sweep((vary("rate", 1, 2, 3),), folds=2)
    runs = [SweepRun(c, 0, fold, c, None, 5 - c) for c in range(3) for fold in (1, 2)]
    assert results.ranking(experiment_of(sweep, runs[:-1])) == [1, 0]
    assert results.best_text(experiment_of(sweep, runs)) == "Best by validation loss (3): Rate 3."
    assert results.ranking(experiment_of(Sweep(sweep.varied), [SweepRun(c, 0, 0, c) for c in range(3)])) == []


def test_loss_functions_are_ranked_by_accuracy_and_keep_their_own_column():
    runs = [SweepRun(0, 0, 0, 0.1, 1, 0.1, 0.7), SweepRun(1, 0, 0, 0.5, 1, 0.5, 0.9)]
    experiment = experiment_of(Sweep((vary("loss", "squared", "cross_entropy"),)), runs)
    assert results.ranking(experiment) == [1, 0]
    assert results.runs_csv(experiment).splitlines()[:2] == [
        "loss_function,seed,fold,loss,accuracy,validation_loss,validation_accuracy,diverged",
        "squared,0,,0.1,1,0.1,0.7,no",
    ]


def test_a_curve_that_stopped_early_keeps_its_last_loss_and_a_diverged_one_does_not():
    def run(losses, end):
        curve = np.array([range(len(losses)), losses, losses], CURVE_NUMBER)
        return SweepRun(0, 0, loss=end, curve=curve.tobytes())

    spread = results.curve_spread([run([4, 2, 1], 1), run([4, 3], 3), run([4], None)], "loss")
    assert spread.middle.tolist() == [4, 3, 3]
    assert spread.high.tolist() == [4, np.inf, np.inf]


def test_l1_and_l2_keep_their_capital_in_a_sentence():
    assert [phrase_of(name) for name in ("l1", "l2", "in-order")] == ["L1", "L2", "rows in order"]
    assert results.combination_text(Sweep((vary("rate", 1), vary("l2", 2))), 0) == "Rate 1, L2 2"
