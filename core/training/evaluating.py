"""Scoring a network on every row of a table that it is given."""

from ..data.learnt import RowMatcher
from ..data.samples import Samples
from ..engine.undefined import check_defined
from ..errors import Progress, no_progress
from ..project import Project
from .defaults import resolve
from .measures import Measures, measure
from .obstacles import require_targets

_LARGEST_SCALED_PIXEL = 5


def measure_all(project: Project, samples: Samples, progress: Progress = no_progress) -> tuple[Measures, str]:
    """Measure every row, whatever the split. The text warns of anything that makes the scores mislead."""
    require_targets(project, samples)
    check_defined(project.network, samples.inputs, samples.rows)
    assert project.data is not None
    learnt = int(RowMatcher(project.network, project.data).find(project.learnt)[samples.rows].sum())
    warning = f"The network has learnt {learnt:,} of these {len(samples):,} rows. Expect less on new rows."
    measures = measure(project.network, samples, resolve(project, samples).loss, progress)
    return measures, warning if learnt else _pixel_warning(project, samples)


def _pixel_warning(project: Project, samples: Samples) -> str:
    """Warn when an imported model gets large pixel values. Its file does not say which range it learnt."""
    inputs = project.network.nodes_at(project.network.inputs)
    guessed = all(node.pixel and not node.scaling and node.range == (0, 1) for node in inputs)
    if not (project.signature and guessed) or project.learnt:
        return ""
    largest = samples.some_inputs(100_000).max(initial=0)
    return (
        f"These pixels go up to {largest:g}, and the model gets them as they are. If it learnt from pixels "
        'between 0 and 1, divide them first. In the window, "Scale the inputs" under Problems does that.'
    ) * bool(largest > _LARGEST_SCALED_PIXEL)
