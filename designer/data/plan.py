"""What taking on some data would do: with a new network, and with the drawn one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...core.building import (
    attach,
    default_test_share,
    with_new_network,
    with_refitted_scaling,
    with_test_share,
)
from ...core.data.dataset import Dataset
from ...core.data.hints import doubt
from ...core.data.samples import Samples
from ...core.data.summary import Summary, summarize
from ...core.errors import BadInput, Progress, listed
from ...core.project import Project

NO_TARGET = "Choose a target: the column that a new network is to predict."


@dataclass(frozen=True)
class Plan:
    """What each button would do, worked out ahead in a job. Text is the reason that it cannot."""

    data: Dataset
    summary: Summary
    share: float | None
    basis: Project
    new: Project | str
    drawn: Project | str
    test_rows: int
    refit: bool
    """Whether the project's own rows are split anew, so that its scaling must follow."""
    seen: int
    """How many of the test rows have been training rows until now."""
    doubt: str

    @property
    def unused(self) -> list[str]:
        """The ticked columns that the drawn network has no node for."""
        return _unused(self.data, self.drawn) if isinstance(self.drawn, Project) else []

    def on_drawn(self, project: Project) -> Project:
        """A run may have changed the weights since the plan was made."""
        if project is self.basis and isinstance(self.drawn, Project):
            return self.drawn
        return _fitted(with_test_share(project, self.share), self.data, self.refit)


def make_plan(
    basis: Project,
    data: Dataset,
    share: float | None,
    hidden: list[int] | None,
    before: Samples | None,
    own: bool,
    progress: Progress,
) -> Plan:
    """`share` and `hidden` are None for the usual. `before` are the samples of `basis`, and with `own`,
    `data` is its data already."""
    summary, aimed = summarize(data), bool(data.having("target"))
    if share is None and aimed:
        share = default_test_share(data) or None
    split = with_test_share(basis, share)
    start = split if own else with_test_share(Project(), share)
    progress(0.4)
    sizes = [] if hidden == [0] else hidden
    new = _attempt(lambda: with_new_network(start, data, sizes)) if aimed else NO_TARGET
    progress(0.7)
    test = np.empty(0, np.intp)
    if isinstance(new, Project):
        used = new.samples()
        test = used.rows[used.test]
    seen = int(np.isin(test, before.rows[~before.test]).sum()) if own and before else 0
    refit = own and (seen > 0 or (share or 0) != (basis.training.test_share or 0))
    drawn = _attempt(lambda: _fitted(split, data, refit, own))
    return Plan(data, summary, share, basis, new, drawn, len(test), refit, seen, doubt(data))


def _attempt(make: Callable[[], Project]) -> Project | str:
    try:
        return make()
    except BadInput as error:
        return str(error)


def _fitted(project: Project, data: Dataset, refit: bool, exactly: bool = False) -> Project:
    """With `exactly`, the network must use every column that the user has ticked."""
    aimed = bool(data.having("target"))
    if not aimed and not (len(project.network.inputs) and len(project.network.outputs)):
        raise BadInput("It needs inputs and an output.")
    result = attach(project, data, aimed)
    if exactly and (unused := _unused(data, result)):
        raise BadInput(f"It has no node for {listed(unused)}.")
    return with_refitted_scaling(result) if refit else result


def _unused(data: Dataset, drawn: Project) -> list[str]:
    if drawn.data is None:
        return []
    return [
        old.name for old, new in zip(data.columns, drawn.data.columns, strict=True) if old.role != new.role
    ]
