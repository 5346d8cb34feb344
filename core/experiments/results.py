"""Reading an experiment: typical figures, intervals, the best combination, and tables."""

import math
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..experiment import Experiment, Sweep, SweepRun
from ..text import counted, csv_text, percent, short
from .variables import key_of, phrase_of, title_of

MEASURES = {
    "loss": "Training loss",
    "accuracy": "Training accuracy",
    "validation_loss": "Validation loss",
    "validation_accuracy": "Validation accuracy",
}
"""The figures of a `SweepRun`, and their titles."""
_Z = 1.959964
"""95% of a normal distribution lies within this many standard deviations of its mean."""


def measures_of(experiment: Experiment) -> list[str]:
    """List the measures that the runs have. The loss is always among them."""
    runs = experiment.runs
    return [m for m in MEASURES if m == "loss" or any(getattr(run, m) is not None for run in runs)]


def figure_of(run: SweepRun, measure: str) -> float:
    """Return one of a run's figures. A run that diverged counts as the worst possible."""
    value = getattr(run, measure)
    return (math.inf if measure.endswith("loss") else 0.0) if value is None else value


def typical(runs: Sequence[SweepRun], measure: str) -> float:
    """Take the mean over each seed's folds, and then the median over the seeds. Without runs it is NaN."""
    seeds = groupby(runs, lambda run: run.seed)
    means = [fmean(figure_of(run, measure) for run in folds) for _, folds in seeds]
    return median(means) if means else math.nan


def typical_text(sweep: Sweep) -> str:
    """Say what `typical` gives for this sweep."""
    if not sweep.folds:
        return "median"
    return "mean over the folds" + ", for the median seed" * (sweep.seeds > 1)


def share_interval(count: float, total: int) -> tuple[float, float]:
    """Work out Wilson's 95% interval for a chance, after `count` successes in `total` tries."""
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return 0.0 if count == 0 else centre - reach, 1.0 if count == total else centre + reach


def solved_count(runs: Sequence[SweepRun]) -> int:
    return sum(run.solved for run in runs)


def counts_solved(experiment: Experiment) -> bool:
    """Tell whether "solved" is worth counting. On noisy data no run gets every row right, nor should."""
    return any(run.solved for run in experiment.runs)


def solved_interval(runs: Sequence[SweepRun]) -> tuple[float, float]:
    """Bound the chance that another seed solves the task. A seed's folds are alike, so they are one try."""
    seeds = len({run.seed for run in runs})
    return share_interval(solved_count(runs) * seeds / len(runs), seeds)


def interval_text(runs: Sequence[SweepRun]) -> str:
    low, high = solved_interval(runs)
    return f"{100 * low:.0f}–{100 * high:.0f}%"


def ranking_measure(experiment: Experiment) -> str | None:
    """Choose the measure that ranks. Without validation rows there is none."""
    # The losses of two loss functions cannot be compared.
    other_losses = any(key_of(each.name) == "loss" for each in experiment.sweep.varied)
    measure = "validation_accuracy" if other_losses else "validation_loss"
    return measure if measure in measures_of(experiment) else None


def ranking(experiment: Experiment) -> list[int]:
    """List the combinations whose runs have all ended, from the best to the worst on the validation rows."""
    if (measure := ranking_measure(experiment)) is None:
        return []
    sign, wanted = 1 if measure == "validation_loss" else -1, experiment.sweep.runs_per_combination
    groups = experiment.runs_by_combination
    figures = {n: sign * typical(runs, measure) for n, runs in enumerate(groups) if len(runs) == wanted}
    return sorted((n for n in figures if math.isfinite(figures[n])), key=figures.__getitem__)


def combination_text(sweep: Sweep, combination: int) -> str:
    """Name a combination, as in `Hidden sizes 4, rate 0.1`."""
    pairs = zip(sweep.varied, sweep.combinations[combination], strict=True)
    text = ", ".join(f"{phrase_of(each.name)} {value}" for each, value in pairs) or "as set"
    return text[0].upper() + text[1:]


def figure_text(value: float, measure: str, digits: int = 3) -> str:
    if math.isnan(value):
        return ""
    return (
        "diverged"
        if math.isinf(value)
        else short(value, digits)
        if measure.endswith("loss")
        else percent(value)
    )


def best_text(experiment: Experiment) -> str:
    """Name the best combination, or give no text where there is nothing to rank or to rank by."""
    order, measure = ranking(experiment), ranking_measure(experiment)
    if not (measure and order and len(experiment.runs_by_combination) > 1):
        return ""
    figure = figure_text(typical(experiment.runs_by_combination[order[0]], measure), measure)
    return f"Best by {MEASURES[measure].lower()} ({figure}): {combination_text(experiment.sweep, order[0])}."


def repeats_text(sweep: Sweep) -> str:
    """Say how often each combination is trained, as in `3 seeds × 5 folds`."""
    seeds = counted(sweep.seeds, "seed") if sweep.seeds > 1 or not sweep.folds else ""
    return " × ".join(filter(None, (seeds, counted(sweep.folds, "fold") if sweep.folds else "")))


def run_text(run: SweepRun) -> str:
    """Describe how a run ended, in a sentence or two."""
    if run.loss is None:
        return "It diverged: the loss grew without bound."
    parts = [
        f"{title} {figure_text(value, measure)}"
        for measure, title in MEASURES.items()
        if (value := getattr(run, measure)) is not None
    ]
    guard = "" if run.l2 is None else f" The guard chose an L2 of {short(run.l2)}."
    return f"{', '.join(parts).capitalize()}, at epoch {run.epoch:,}.{guard}"


class CurveSpread(NamedTuple):
    """At each epoch, the median of the runs' losses, and the losses between which the middle half lies."""

    epochs: Floats
    low: Floats
    middle: Floats
    high: Floats


def curve_spread(runs: Sequence[SweepRun], measure: str) -> CurveSpread:
    """Sum up the runs' curves. A run that stopped early keeps its last loss, and one that diverged is inf."""
    curves = [(run, run.curves) for run in runs if run.curve]
    epochs = np.unique(np.concatenate([curve[0] for _, curve in curves] or [[]]))
    if not curves:
        return CurveSpread(epochs, epochs, epochs, epochs)
    row = 2 if measure == "validation_loss" else 1
    losses = [np.interp(epochs, c[0], c[row], right=np.inf if run.diverged else None) for run, c in curves]
    # Picking runs, and not averaging two, keeps an infinite loss from spoiling its neighbour.
    quartiles = np.quantile(np.nan_to_num(losses, nan=np.inf), (0.25, 0.5, 0.75), axis=0, method="nearest")
    return CurveSpread(epochs, *np.where(quartiles < 1e300, quartiles, np.inf))


def summary_table(experiment: Experiment) -> list[list[str]]:
    """Write a row of headings, and then a row for each combination."""
    sweep, groups = experiment.sweep, experiment.runs_by_combination
    columns = {title_of(v.name): [c[n] for c in sweep.combinations] for n, v in enumerate(sweep.varied)}
    if places := {combination: str(place) for place, combination in enumerate(ranking(experiment), 1)}:
        columns["Rank"] = [places.get(combination, "") for combination in range(len(groups))]
    columns["Runs"] = [f"{len(runs):,}" for runs in groups]
    if any(run.diverged for run in experiment.runs):
        columns["Diverged"] = [f"{sum(run.diverged for run in runs):,}" for runs in groups]
    if counts_solved(experiment):
        columns["Solved"] = [percent(solved_count(runs) / len(runs)) if runs else "" for runs in groups]
        columns["95% interval"] = [interval_text(runs) if runs else "" for runs in groups]
    for measure in measures_of(experiment):
        if measure != "accuracy" or "Solved" not in columns:
            title = MEASURES[measure] if sweep.folds else MEASURES[measure].replace("Training", "Median")
            columns[title] = [figure_text(typical(runs, measure), measure) for runs in groups]
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def runs_csv(experiment: Experiment) -> str:
    """Write a row for each run, at full precision."""
    names, rows = runs_table(experiment)
    return csv_text([names, *rows])


def runs_table(experiment: Experiment) -> tuple[list[str], list[list[str | float | None]]]:
    """Return the columns' names, and a row for each run."""
    combinations = experiment.sweep.combinations
    names = [
        "loss_function" if key_of(each.name) == "loss" else each.name for each in experiment.sweep.varied
    ]
    rows = [
        [
            *combinations[run.combination],
            str(run.seed),
            run.fold or None,
            *(getattr(run, measure) for measure in MEASURES),
            "yes" if run.diverged else "no",
        ]
        for run in experiment.runs
    ]
    return [*names, "seed", "fold", *MEASURES, "diverged"], rows


def run_name(sweep: Sweep, run: SweepRun) -> str:
    return f"{combination_text(sweep, run.combination)}, seed {run.seed}" + f", fold {run.fold}" * bool(
        run.fold
    )
