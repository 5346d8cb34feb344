"""A sweep's combinations as columns and series: the first varied thing goes across, the rest make series."""

from itertools import product

from ....core.experiment import Experiment, SweepRun
from ....core.experiments.results import figure_of
from ....core.experiments.variables import title_of

BOTH_LOSSES, SOLVED = "both", "solved"
"""What a chart can show besides one of the runs' own measures."""


class ChartGrid:
    def __init__(self, experiment: Experiment) -> None:
        first, rest = experiment.sweep.varied[:1], experiment.sweep.varied[1:]
        self.column_title = title_of(first[0].name) if first else ""
        self.columns = first[0].values if first else ("as set",)
        self.series_title = ", ".join(title_of(each.name) for each in rest)
        self.series = [", ".join(values) for values in product(*(each.values for each in rest))]
        self._groups = experiment.runs_by_combination

    def runs(self, column: int, series: int) -> list[SweepRun]:
        return self._groups[column * len(self.series) + series]


def middle_run(runs: list[SweepRun], measure: str) -> SweepRun:
    """Pick the run that stands for all of them in a click."""
    return sorted(runs, key=lambda run: figure_of(run, measure))[(len(runs) - 1) // 2]
