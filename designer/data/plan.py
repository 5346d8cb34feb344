"""What taking on some data would do: with a new network, and with the drawn one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ...core.building import attach, with_new_network, with_refitted_scaling, with_test_share
from ...core.data.binding import describe_pairing
from ...core.data.dataset import Dataset
from ...core.data.hints import doubt
from ...core.data.samples import Samples
from ...core.data.sequence_networks import is_sequence
from ...core.data.split import chosen_test_share
from ...core.data.summary import Summary, summarize
from ...core.errors import BadInput, Progress, listed, part_of
from ...core.network.layer_specs import LayerSpec
from ...core.network.recurrence.steps import steps_of
from ...core.project import Project
from ...core.switching import with_generated_data
from ...core.training.sizing import hidden_for_formula

_T = TypeVar("_T")
NO_TARGET = "Choose a target: the column that a new network is to predict."


@dataclass(frozen=True)
class DataPlan:
    """What each button would do, worked out ahead in a job. Text is the reason that it cannot."""

    data: Dataset
    summary: Summary
    share: float | None
    basis: Project
    new: Project | str
    drawn: Project | str
    test_rows: int
    resplit: Samples | None
    """The project's samples until now, if its own rows are split anew. Its scaling must then follow."""
    learnt_note: str
    """Why the drawn network would be tested on fewer rows than a new one."""
    doubt: str

    @property
    def drawn_notes(self) -> str:
        """What the user should know before keeping the drawn network."""
        if not isinstance(self.drawn, Project):
            return ""
        unused = _unused(self.data, self.drawn)
        notes = [self.learnt_note, f"The drawn network would leave out {listed(unused, 4)}." * bool(unused)]
        return " ".join(filter(None, notes + describe_pairing(self.basis.network, self.drawn.network)))

    def on_drawn(self, project: Project) -> Project:
        """Give the data to the drawn network. A run may have changed the weights since the plan was made."""
        if project is self.basis and isinstance(self.drawn, Project):
            return self.drawn
        return _on_drawn(with_test_share(project, self.share), self.data, self.resplit)


def make_plan(
    basis: Project,
    data: Dataset,
    share: float | None,
    hidden: Sequence[LayerSpec] | None,
    before: Samples | None,
    own: bool,
    progress: Progress,
) -> DataPlan:
    """Work out what each button would do. `share` and `hidden` are None for the usual.

    `before` are the samples of `basis`. With `own`, `data` is its data already.
    """
    summary, aimed = summarize(data), bool(data.having("target"))
    if aimed:
        share = chosen_test_share(data, share)
    split = with_test_share(basis, share)
    # One generated set follows another as on a thumbnail: the user's settings and activations stay.
    goes_on = own or (data.recipe and basis.data and basis.data.recipe)
    start = split if goes_on else with_test_share(Project(), share)
    progress(0.4)
    if hidden is None and data.recipe and data.recipe.formula:
        hidden = hidden_for_formula(data.recipe, part_of(progress, 0.4, 0.7))
    new = _attempt(lambda: with_new_network(start, data, hidden)) if aimed else NO_TARGET
    progress(0.7)
    test_rows = int(new.samples().test.sum()) if isinstance(new, Project) else 0
    resplit = before if own and (share or 0) != (basis.training.test_share or 0) else None
    drawn = _attempt(lambda: _on_drawn(split, data, resplit, own))
    note = (
        _attempt(lambda: drawn.samples().learnt_note) if isinstance(drawn, Project) and drawn.learnt else ""
    )
    return DataPlan(data, summary, share, basis, new, drawn, test_rows, resplit, note, doubt(data))


def _attempt(make: Callable[[], _T]) -> _T | str:
    try:
        return make()
    except BadInput as error:
        return str(error)


def _on_drawn(project: Project, data: Dataset, resplit: Samples | None, exactly: bool = False) -> Project:
    """Attach the data. With `exactly`, the network must use every column that the user has ticked."""
    is_made = data.recipe or (is_sequence(data) and steps_of(project.network))
    if is_made and not exactly and len(project.network.inputs) and len(project.network.outputs):
        return with_generated_data(project, data, rebuild=False)
    aimed = bool(data.having("target"))
    if not aimed and not (len(project.network.inputs) and len(project.network.outputs)):
        raise BadInput("It needs inputs and an output.")
    result = attach(project, data, aimed)
    if exactly and (unused := _unused(data, result)):
        raise BadInput(f"It has no node for {listed(unused)}.")
    return with_refitted_scaling(result, resplit) if resplit else result


def _unused(data: Dataset, drawn: Project) -> list[str]:
    if drawn.data is None:
        return []
    return [
        old.name for old, new in zip(data.columns, drawn.data.columns, strict=True) if old.role != new.role
    ]
