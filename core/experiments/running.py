"""Running a sweep. Each run is what Train would do from fresh weights, and learns no test row."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product, starmap
from typing import NamedTuple

import numpy as np

from .. import limits
from ..arrays import Ints
from ..data.samples import Samples
from ..engine.parameters import to_vector
from ..errors import BadInput, Progress, no_progress, part_of
from ..experiment import CURVE_NUMBER, WEIGHT_NUMBER, Experiment, Sweep, SweepRun
from ..formulas.optimizers import OPTIMIZERS
from ..network import Network
from ..network.layers import layered_parameters
from ..network.recurrence.steps import steps_of
from ..network.starts import randomize
from ..project import Project
from ..settings import ResolvedSettings
from ..text import counted, exact
from ..training.defaults import l2_text, resolve
from ..training.folds import deal_folds, fewest_rows_to_learn
from ..training.guard import CHOOSING_SHARE, with_best_l2
from ..training.many_runs import RunPlan, RunResult, finished_runs, plan_like_train
from ..training.obstacles import refuse_blocked
from ..training.scores import Scorer
from .variables import check_sweep, phrase_of
from .variants import Choices, choices_of, data_checksum, layer_sizes, varied_network, varied_settings

_CURVE_POINTS = 41
_ROWS_AT_ONCE = 4_000_000
"""The runs that are set up together list at most this many rows between them."""
_FEW_RUNS, _MANY_RUNS = 8, 512
_DEFAULTS = "optimizer", "loss", "rate", "epochs", "batch"


class _Variant(NamedTuple):
    """What the runs of one combination share."""

    choices: Choices
    project: Project
    samples: Samples


class _RunKey(NamedTuple):
    combination: int
    seed: int
    fold: int


class SweepRunner:
    def __init__(self, project: Project, sweep: Sweep, progress: Progress = no_progress) -> None:
        """Prepare the sweep, or raise `BadInput` if it is too large or any of its runs cannot start."""
        check_sweep(sweep)
        choices = [choices_of(sweep, combination) for combination in sweep.combinations]
        if sweep.folds and "validation_share" in choices[0]:
            raise BadInput("Folds take the place of the validation share. Leave out one of the two.")
        sizes = [_parameter_count(project.network, each) for each in choices]
        limits.SWEEP_WEIGHTS.check(sum(sizes) * sweep.runs_per_combination)
        self._sweep, self._first_seed = sweep, project.training.seed or 0
        project.training.but(seed=self._first_seed + sweep.seeds - 1).check()
        self._fresh = project.with_fresh_weights()
        self.samples = self._fresh.samples()
        self._folds_for, self._split_by = lru_cache(4)(self._deal), cache(self._split)
        self._variants = [self._variant(each) for each in choices]
        self._settings: dict[tuple[int, int], ResolvedSettings] = {}
        work, settings = 0, []
        for number, size in enumerate(sizes):
            progress(0)
            plan, samples = self._plan(_RunKey(number, self._first_seed, 1))
            refuse_blocked(self._variants[number].project.but(network=plan.start), samples)
            work += plan.settings.epochs * int(samples.training.sum()) * size * sweep.runs_per_combination
            settings.append(plan.settings)
        limits.SWEEP_WORK.check(work // 10**9)
        self._guarded = any(each.l2_source == "open" for each in settings)
        assert project.data is not None
        # Where the validation rows differ between runs, each of them is learnt by some run.
        same_rows = not sweep.folds and "validation_share" not in choices[0]
        learnt_rows = self.samples if same_rows else self._split_by(None)
        self.experiment = Experiment(
            sweep,
            project.network,
            project.training,
            data_checksum(project.data),
            self._fresh.with_learnt_rows(learnt_rows).learnt,
            _method(settings),
            tuple(_notes(choices, settings)),
        )
        """It has no runs. Pass them to `with_runs`."""

    def _variant(self, choices: Choices) -> _Variant:
        fresh, folds, rows = self._fresh, self._sweep.folds, int((~self.samples.test).sum())
        if folds > rows:
            raise BadInput(f"{counted(rows, 'training row')} cannot be cut into {folds:,} folds.")
        settings = varied_settings(fresh.training, choices)
        samples = self._split_by(settings.validation_share)
        if "rows" in choices and choices["rows"] > (available := fewest_rows_to_learn(samples, folds)):
            raise BadInput(f"A run cannot learn from {choices['rows']:,} rows: it has only {available:,}.")
        return _Variant(
            choices, fresh.but(network=varied_network(fresh.network, choices), training=settings), samples
        )

    def _split(self, validation_share: float | None) -> Samples:
        if validation_share == self._fresh.training.validation_share:
            return self.samples
        other = self._fresh.with_settings(validation_share=validation_share).samples()
        return replace(self.samples, validation=other.validation)

    def _deal(self, seed: int) -> Ints:
        """Give each row its fold, or 0 for a test row. All combinations meet the same folds."""
        folds, rows = np.zeros(len(self.samples), np.intp), np.flatnonzero(~self.samples.test)
        rng = np.random.default_rng([seed, 3])
        folds[rows] = 1 + deal_folds(self.samples.only(rows), self._sweep.folds, rng)
        return folds

    def _plan(self, key: _RunKey) -> tuple[RunPlan, Samples]:
        """Plan a run. In its samples, the rows that it neither learns nor validates on count as test rows."""
        choices, project, samples = self._variants[key.combination]
        if self._sweep.folds:
            samples = replace(samples, validation=self._folds_for(key.seed) == key.fold)
        if "rows" in choices:  # a seed's smaller samples are parts of its larger ones
            order = np.random.default_rng([key.seed, 4]).permutation(np.flatnonzero(samples.training))
            unused = samples.test.copy()
            unused[order[choices["rows"] :]] = True
            samples = replace(samples, test=unused)
        if (alike := (key.combination, int(samples.training.sum()))) not in self._settings:
            # Only real test rows call for the guard.
            for_defaults = replace(self.samples, validation=~(samples.training | self.samples.test))
            self._settings[alike] = resolve(project, for_defaults)
        start = randomize(project.network, key.seed, choices.get("start", self._sweep.start))
        return plan_like_train(start, replace(self._settings[alike], seed=key.seed), samples), samples

    def runs(self, progress: Progress = no_progress) -> Iterator[SweepRun]:
        """Yield each run as it ends. `progress` may raise to stop the rest."""
        sweep = self._sweep
        seeds = range(self._first_seed, self._first_seed + sweep.seeds)
        folds = range(1, sweep.folds + 1) or [0]
        keys = list(starmap(_RunKey, product(range(len(self._variants)), seeds, folds)))
        size = (
            _FEW_RUNS
            if self._guarded
            else min(max(_ROWS_AT_ONCE // len(self.samples), _FEW_RUNS), _MANY_RUNS)
        )
        for first in range(0, len(keys), size):
            some = keys[first : first + size]
            yield from self._train(
                some, part_of(progress, first / len(keys), (first + len(some)) / len(keys))
            )

    def _train(self, keys: list[_RunKey], progress: Progress) -> Iterator[SweepRun]:
        plans, splits, choosing = [], [], CHOOSING_SHARE * self._guarded
        for number, key in enumerate(keys):
            report = part_of(progress, choosing * number / len(keys), choosing * (number + 1) / len(keys))
            report(0)
            plan, samples = self._plan(key)
            plans.append(plan._replace(settings=with_best_l2(plan.start, samples, plan.settings, report)))
            splits.append(samples)
        for n, result in finished_runs(self.samples, plans, part_of(progress, choosing, 1), _CURVE_POINTS):
            yield _scored(keys[n], plans[n], splits[n], result)


def _scored(key: _RunKey, plan: RunPlan, samples: Samples, result: RunResult) -> SweepRun:
    with np.errstate(all="ignore"):
        curve = result.curve.astype(CURVE_NUMBER).tobytes()
    l2 = plan.settings.l2 if plan.settings.l2_source == "chosen" else None
    if network := result.network:
        scorer = Scorer(network, samples, plan.settings.loss)
        score = scorer(network)
        figures = score.loss, score.accuracy, score.validation_loss, score.validation_accuracy
        if math.isfinite(score.loss + (score.validation_loss or 0)) and not scorer.has_exploded(
            plan.start, score.loss
        ):
            weights = to_vector(network).astype(WEIGHT_NUMBER).tobytes()
            return SweepRun(*key, *figures, round(result.epoch), l2, weights, curve)
    return SweepRun(*key, l2=l2, curve=curve)


def _method(settings: list[ResolvedSettings]) -> str:
    """Describe the training that all the combinations share."""
    descriptions = [
        (
            OPTIMIZERS[each.optimizer].title.partition(":")[0],
            f"rate {exact(each.rate)}" + " falling to 0" * bool(each.decay_updates),
            f"momentum {exact(each.momentum)}" * bool(each.momentum),
            counted(each.epochs, "epoch"),
            f"batch {each.batch:,}",
            f"L1 = {exact(each.l1)}" * bool(each.l1),
            "L2 chosen for each run" if each.l2_source == "open" else l2_text(each),
            f"dropout {exact(each.dropout)}" * bool(each.dropout),
            f"patience {each.patience:,}" * bool(each.patience),
        )
        for each in settings
    ]
    return ", ".join(
        texts[0] for texts in zip(*descriptions, strict=True) if texts[0] and len(set(texts)) == 1
    )


def _parameter_count(network: Network, choices: Choices) -> int:
    if "hidden" in choices and not steps_of(network):
        return layered_parameters(layer_sizes(network, choices["hidden"]))
    return len(to_vector(varied_network(network, choices) if "hidden" in choices else network))


def _notes(choices: list[Choices], settings: list[ResolvedSettings]) -> Iterator[str]:
    """Say what else differs between the combinations, and what was varied to no effect."""
    following = [n for n in _DEFAULTS if n not in choices[0] and len({getattr(s, n) for s in settings}) > 1]
    if following:
        names = ", ".join(phrase_of(name) for name in following)
        yield f"Left to their defaults, these differ too: {names}."
    if any(each.get("momentum") for each in choices) and not any(each.momentum for each in settings):
        yield f"Momentum has no effect on {settings[0].optimizer}. Try sgd."


def with_runs(experiment: Experiment, runs: list[SweepRun]) -> Experiment:
    """Put the runs into the experiment, in an order that does not depend on which ended first."""
    return replace(
        experiment, runs=tuple(sorted(runs, key=lambda run: (run.combination, run.seed, run.fold)))
    )


def run_sweep(project: Project, sweep: Sweep, progress: Progress = no_progress) -> Experiment:
    """Train every run of the sweep. Raises `BadInput`."""
    runner = SweepRunner(project, sweep)
    return with_runs(runner.experiment, list(runner.runs(progress)))
