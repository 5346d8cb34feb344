"""Unrolling a project's network, and changing its number of steps. Generated sequences follow."""

from .building import with_test_share
from .data.generators import make_data
from .data.sequence_networks import is_sequence
from .data.sequences import sequence_shape, with_window_steps
from .errors import BadInput
from .network import Network
from .network.recurrence.lengths import with_steps
from .network.recurrence.loops import Loop, unroll
from .project import Project
from .switching import with_generated_data


def unrolled(
    project: Project, loops: list[Loop], count: int, last_only: bool = False, seed: int = 0
) -> Project:
    """Unroll the network. Typed targets and generated points go, since they were for a single step."""
    network, data = unroll(project.network, loops, count, last_only, seed), project.data
    if data and (data.truth_table or data.recipe) and not is_sequence(data):
        project = with_test_share(project, None).but(data=None, learnt=())
    return _with_data_for(project, network, count, last_only)


def with_step_count(project: Project, count: int, last_only: bool | None = None) -> Project:
    """Give an unrolled network another number of steps, as `with_steps` does."""
    network = with_steps(project.network, count, last_only)
    return project if network is project.network else _with_data_for(project, network, count, last_only)


def _with_data_for(project: Project, network: Network, count: int, last_only: bool | None) -> Project:
    data, shape = project.data, sequence_shape(project.data)
    if not (data and shape and is_sequence(data)) or len(network.inputs) != count * len(shape.inputs):
        return project.with_network(network)
    if count != shape.steps:
        data = make_data(data.recipe.but(steps=count)) if data.recipe else with_window_steps(data, count)
    if shape.last_only and last_only is False and not data.recipe:
        raise BadInput("Windows have one target, after their last step. Give outputs at the last step only.")
    # Rows that have been learnt cannot be held out, so a trained network gets no new test share.
    return with_generated_data(project.but(network=network), data, rebuild=not project.learnt)
