"""Switching a project to another generated data set in one step, with its network kept where it fits."""

from .building import project_for_data, with_new_network, with_test_share
from .data import scaling
from .data.dataset import Dataset
from .data.generators import make_data
from .data.pixels.columns import shape_of
from .data.roles import for_encoder, is_for_encoder
from .data.sequence_networks import is_sequence
from .data.sequences import is_windows, sequence_shape
from .data.split import chosen_test_share
from .errors import BadInput
from .network import Network, Node, Scaling
from .network.parts.linking import follow_edit
from .network.recurrence.lengths import with_steps
from .network.recurrence.steps import steps_of
from .project import Project
from .text import counted


def _fits(network: Network, fitted: Network) -> bool:
    """Tell whether `network` has as many inputs and outputs as one that was built for the data."""
    plain = all(network.nodes[index].category is None for index in network.inputs.tolist())
    return plain and (len(network.inputs), len(network.outputs)) == (len(fitted.inputs), len(fitted.outputs))


def with_generated_data(project: Project, data: Dataset, rebuild: bool = True, keep: bool = True) -> Project:
    """Give the project `data`. Its network keeps its weights, unless it has other inputs or outputs.

    Between classes and numbers, the outputs change their activation. Without `rebuild`, a network that does
    not fit is an error. Without `keep`, even one that fits is replaced.
    An unrolled one takes the data's steps.
    """
    old, saved, before = project.network, project.training, project.data
    if before and is_for_encoder(before) and shape_of(before) and shape_of(data):  # other digits to encode
        data = for_encoder(data)
    usual = chosen_test_share(data)
    # A share that is left over from other data must not split a truth table.
    share = usual if rebuild and None in (saved.test_share, usual) else saved.test_share
    project = with_test_share(project, share)
    if rebuild and not keep:
        return with_new_network(project, data)
    fitted = project_for_data(
        data, [], seed=saved.split_seed or 0, test_share=share, recurrent=is_sequence(data)
    ).network
    if (shape := sequence_shape(data)) and steps_of(old):
        old = with_steps(old, shape.steps, shape.last_only)
    if not (rebuild or _fits(old, fitted)):
        stepped = shape if steps_of(old) else None
        ends = stepped or fitted
        sizes = f"{counted(len(ends.inputs), 'input')} and {counted(len(ends.outputs), 'output')}"
        raise BadInput(f"This data needs {sizes}{' in each step' if stepped else ''}.")
    if not (keep and _fits(old, fitted)):
        return with_new_network(project, data)

    nodes, classes = list(old.nodes), data.having("target")[0].holds_classes
    other_task = _predicts_classes(project) != classes
    by_name = {fitted.nodes[index].name: fitted.nodes[index] for index in fitted.inputs.tolist()}
    names = old.names(old.inputs)
    models = [by_name[name] for name in names] if by_name.keys() == set(names) else by_name.values()
    for index, model in zip(old.inputs.tolist(), models, strict=True):
        nodes[index] = _bound_like(nodes[index], model)
    for index, place in zip(old.outputs.tolist(), fitted.outputs.tolist(), strict=True):
        model = fitted.nodes[place]
        nodes[index] = _bound_like(nodes[index], model)
        if other_task:
            nodes[index] = nodes[index].but(activation=model.activation, scaling=model.scaling)
    training = project.training
    if other_task:  # the loss and the perceptron rule were chosen for the other kind of target
        training = training.but(
            loss=None, optimizer=None if saved.optimizer == "perceptron" else saved.optimizer
        )
    if is_windows(data):  # a drawn network has no scaling yet, and a series has units of its own
        ours, theirs = ([*each.inputs, *each.outputs] for each in (old, fitted))
        for index, model in zip(ours, fitted.nodes_at(theirs), strict=True):
            if nodes[index].scaling is None:
                nodes[index] = nodes[index].but(scaling=model.scaling, fill=model.fill)
    network = old if tuple(nodes) == old.nodes else follow_edit(old, old.with_nodes(nodes))
    switched = project.but(network=network, data=data, training=training)
    if all(nodes[index].scaling == old.nodes[index].scaling for index in old.inputs.tolist()):
        return switched
    # The inputs have very different values now, and so have the features that are computed from them.
    nodes, refitted = list(network.nodes), scaling.fitted(network, data, switched.samples()).nodes
    for index in network.structure.features.tolist():
        nodes[index] = refitted[index] if nodes[index].scaling else nodes[index]
    return switched.but(network=network.with_nodes(nodes))


def with_generated_test_share(project: Project, share: float) -> Project:
    """Hold out another share of generated rows. Learnt rows cannot be test rows, so more need new points."""
    data, grows = project.data, share > (project.training.test_share or 0)
    project = with_test_share(project, share)
    if data and data.recipe and project.learnt and grows:
        return with_generated_data(project, make_data(data.recipe.but(seed=data.recipe.seed + 1)))
    return project


def _predicts_classes(project: Project) -> bool:
    if (
        project.data is not None
        and not project.data.truth_table
        and (targets := project.data.having("target"))
    ):
        return targets[0].holds_classes
    network = project.network
    return any(network.nodes[index].activation != "linear" for index in network.outputs.tolist())


def _bound_like(node: Node, model: Node) -> Node:
    """Bind the node to the column of `model`. Its scaling stays, unless it is for very different values."""
    node = node.but(column=model.column, category=model.category, other=model.other, rare=())
    if node.scaling is None:
        return node
    wanted, now = model.scaling or Scaling(0.0, 1.0), node.scaling
    near = (
        abs(wanted.offset - now.offset) <= wanted.scale
        and wanted.scale / 3 <= abs(now.scale) <= wanted.scale * 3
    )
    return node if near else node.but(scaling=model.scaling, fill=model.fill)
