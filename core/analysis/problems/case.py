"""A problem, and the facts about a project that several checks share."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...answers import AnswerRule, right_rows
from ...arrays import Bools, Floats, indices
from ...data.samples import Samples
from ...engine.evaluation import Trace, trace
from ...errors import BadInput, Progress, listed, no_progress
from ...project import Edit, Project
from ...settings import ResolvedSettings
from ...text import counted
from ...training.defaults import resolve
from ...training.scores import some_rows
from ...training.targets import loss_targets, scaled_targets

_MAX_ROWS = 2_000
REACH = 3
"""Made-up inputs lie within this distance of 0, after scaling."""
_MAX_VALUES = 2_000_000


@dataclass(frozen=True)
class Problem:
    kind: str
    title: str
    why: str
    nodes: tuple[int, ...]
    fixes: Mapping[str, Edit]
    """By title, best first. They suit only the project in which the problem was found."""


@dataclass(frozen=True)
class Report:
    problems: list[Problem]
    basis: str
    """A sentence on what the network was checked against."""


class Case:
    """The facts about one project that the checks share. Each is worked out when it is first needed."""

    def __init__(self, project: Project) -> None:
        self.project, self.network, self.structure = project, project.network, project.network.structure
        self.progress: Progress = no_progress
        """Call this often in a long check. It may raise `Cancelled`."""
        self.is_hidden = self.marking(self.structure.hidden_neurons)
        self._max_rows = min(_MAX_ROWS, _MAX_VALUES // max(self.structure.size, 1))
        self.data: Samples | None = None
        self._no_data = "There is no data"
        try:
            self.data = project.samples() or None
        except BadInput as error:
            if project.data is not None:
                self._no_data = f"{error} The data cannot be used as it is"
        self.sample = self.data.only(some_rows(self.data, self._max_rows)) if self.data else self._made_up()
        """Some training rows and some test rows or, without data, made-up rows."""
        self.rows = self.sample.only(np.flatnonzero(self.sample.training))
        self.has_targets: Bools = self.rows.has_targets & bool(self.data)
        """Per output, whether it has targets."""

    @property
    def basis(self) -> str:
        if not self.data:
            return f"{self._no_data}, so only the wiring and the weights were checked."
        count = int(self.data.training.sum())
        sample = f"a sample of {len(self.rows):,} of " * (len(self.rows) < count)
        return f"Checked on {sample}{counted(count, 'training row')}."

    def _made_up(self) -> Samples:
        """Make up rows of many sizes and centres, since nothing says what real ones look like."""
        rng, inputs, count = np.random.default_rng(0), self.network.inputs, self._max_rows
        centres, spreads = rng.uniform(-1, 1, (count, 1)), 10 ** rng.uniform(-1, 1, (count, 1))
        rows = np.clip(centres + spreads * rng.normal(size=(count, len(inputs))), -REACH, REACH)
        with np.errstate(all="ignore"):
            rows = self.structure.offsets[inputs] + self.structure.scales[inputs] * rows
        targets = np.tile(self.structure.offsets[self.network.outputs], (count, 1))
        none = np.zeros(count, bool)
        return Samples(rows, targets, np.arange(count), none, none, np.ones(targets.shape[1], bool))

    def marking(self, nodes: ArrayLike) -> Bools:
        marks = np.zeros(self.structure.size, bool)
        marks[indices(nodes)] = True
        return marks

    def problem(
        self, kind: str, title: str, why: str, nodes: ArrayLike, fixes: Mapping[str, Edit]
    ) -> Problem:
        """Make a `Problem`. `why` has `{}` where the nodes are to be named."""
        why = why.replace("{}", listed(self.network.names(nodes), 4))
        return Problem(kind, title, why, tuple(indices(nodes).tolist()), fixes)

    @cached_property
    def traced(self) -> Trace:
        return trace(self.network, self.rows.inputs)

    @cached_property
    def settings(self) -> ResolvedSettings:
        return resolve(self.project, self.data)

    @cached_property
    def rule(self) -> AnswerRule:
        return (self.data or self.rows).reading(self.network, self.project.training.loss)

    @cached_property
    def targets(self) -> Floats | None:
        """The `loss_targets` of `rows`, or None where there is no loss."""
        try:
            return (
                loss_targets(self.network, self.rows, self.settings.loss) if self.has_targets.any() else None
            )
        except BadInput:
            return None

    @cached_property
    def shortfall(self) -> float:
        """The network's errors, as a share of those of the best constant answer. It needs targets."""
        right = right_rows(self.network, self.rows.inputs, self.rows.targets, self.rule)
        if right is not None:
            on = self.rule.wanted(self.rows.targets)[:, self.has_targets]
            commonest = np.unique(on, axis=0, return_counts=True)[1].max()
            return float((~right).sum() / max(len(right) - commonest, 1))
        targets = scaled_targets(self.network, self.rows)[:, self.has_targets]
        errors = self.traced.values[:, self.network.outputs[self.has_targets]] - targets
        return float(((errors**2).mean(axis=0) / (targets.var(axis=0) + 1e-12)).max())

    @property
    def works(self) -> bool:
        """Whether the network does its task already, so that nothing which only hinders learning matters."""
        return bool(self.has_targets.any()) and self.shortfall <= (0 if self.rule.yes_or_no.all() else 0.01)

    @property
    def learning(self) -> bool:
        """Whether there is a task that the network has yet to learn."""
        return bool(self.has_targets.any()) and not self.works
