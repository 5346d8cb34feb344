"""Scoring a network on every row of a table that it is given."""

from ..data.learnt import RowMatcher
from ..data.samples import Samples
from ..engine.undefined import check_defined
from ..errors import Progress, no_progress
from ..project import Project
from .defaults import resolve
from .measures import Measures, measure
from .obstacles import require_targets


def measure_all(project: Project, samples: Samples, progress: Progress = no_progress) -> tuple[Measures, str]:
    """Measure every row, whatever the split. The text warns when the network has learnt some of them."""
    require_targets(project, samples)
    check_defined(project.network, samples.inputs, samples.rows)
    assert project.data is not None
    learnt = int(RowMatcher(project.network, project.data).find(project.learnt)[samples.rows].sum())
    warning = f"The network has learnt {learnt:,} of these {len(samples):,} rows. Expect less on new rows."
    return measure(project.network, samples, resolve(project, samples).loss, progress), warning * bool(learnt)
