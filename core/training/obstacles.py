"""Why a drawn network cannot learn as it stands, and the edit that would let it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Ints
from ..compute.undefined import check_defined
from ..data.samples import Samples, node_matrix
from ..engine.parameters import learners
from ..errors import BadInput, listed
from ..network import Network, edits
from ..network.paths import reached
from ..project import Project
from .defaults import resolve
from .targets import has_targets, loss_targets

Fix = Callable[[Project], Project]


@dataclass(frozen=True)
class Obstacle:
    kind: str
    """One of no_data, no_targets, undefined, locked, no_gradient, loss, equal_weights and missing_biases."""
    message: str
    nodes: tuple[int, ...] = ()
    blocks: bool = True
    """Whether training refuses to start. Otherwise it runs, and will probably not get far."""
    fix_title: str = ""
    fix: Fix | None = None
    """None only where the user has to supply something, such as data."""

    @property
    def reason(self) -> str:
        """Return the message without the advice in its last sentence."""
        return self.message.rpartition(". ")[0] + "." if ". " in self.message else self.message


def obstacles(project: Project, samples: Samples | None = None) -> list[Obstacle]:
    """List what hinders training, blockers first. A fix can uncover another, so ask again after it."""
    try:
        samples = project.samples() if samples is None else samples
        chosen = resolve(project, samples)
    except BadInput as error:
        return [Obstacle("no_data", str(error))]
    network = project.network
    found = list(_targets(project, samples))
    if any(obstacle.blocks for obstacle in found):
        return found
    try:
        check_defined(network, samples.inputs, samples.rows)
    except BadInput as error:
        return [Obstacle("undefined", str(error))]
    found += _gradient(network, network.outputs[has_targets(samples)], chosen.optimizer == "perceptron")
    try:
        loss_targets(network, samples, chosen.loss)
    except BadInput as error:
        found.append(
            Obstacle(
                "loss",
                str(error),
                (),
                True,
                "Use a loss that fits",
                partial(Project.with_settings, loss=None),
            )
        )
    if chosen.optimizer != "perceptron":
        found += _equal_weights(network)
    found += _missing_biases(network)
    return sorted(found, key=lambda obstacle: not obstacle.blocks)


def refuse_blocked(project: Project, samples: Samples | None = None) -> list[Obstacle]:
    """Raise `BadInput` for an obstacle that blocks training, and return the others."""
    found = obstacles(project, samples)
    if found and found[0].blocks:
        raise BadInput(found[0].message)
    return found


def require_targets(project: Project, samples: Samples) -> None:
    """Raise `BadInput` when there is no row with a target."""
    for obstacle in _targets(project, samples):
        if obstacle.blocks:
            raise BadInput(obstacle.message)


def remedy(project: Project, find: Callable[[Project], list[Obstacle]] = obstacles) -> list[Obstacle]:
    """List the obstacles whose fixes, applied in this order, clear the way as far as fixes can."""
    taken: list[Obstacle] = []
    # Each kind is tried once: locked weights, for one, stay equal however often the rest are drawn afresh.
    while obstacle := next((o for o in find(project) if all(o.kind != t.kind for t in taken)), None):
        if obstacle.fix is None:
            break
        project = obstacle.fix(project)
        taken.append(obstacle)
    return taken


def remedied(project: Project, taken: list[Obstacle]) -> Project:
    for obstacle in taken:
        project = obstacle.fix(project) if obstacle.fix else project
    return project


def _about(
    network: Network, nodes: Ints, kind: str, message: str, blocks: bool, fix_title: str, fix: Fix
) -> Obstacle:
    text = message.replace("{}", listed(network.names(nodes), 6))
    return Obstacle(kind, text, tuple(nodes.tolist()), blocks, fix_title, fix)


def _changing(nodes: Ints, **fields: object) -> Fix:
    return lambda project: project.with_network(edits.change_nodes(project.network, nodes, **fields))


def _targets(project: Project, samples: Samples) -> Iterator[Obstacle]:
    network, given = project.network, has_targets(samples)
    if not len(network.outputs):
        yield Obstacle("no_targets", "The network has no output to train. Add one, and give it targets.")
        return
    if not len(samples) and project.data is not None:
        given = ~np.isnan(node_matrix(network, network.outputs, project.data)).all(axis=0)
    bare = network.outputs[~given]
    message = "There are no targets for {}. Type them into the table, or choose a column of the data."
    if not given.any():
        yield Obstacle("no_targets", message.replace("{}", listed(network.names(bare))), tuple(bare.tolist()))
    elif len(bare):

        def hide(project: Project) -> Project:
            soft = np.intersect1d(bare, network.structure.softmax)
            project = _changing(soft, activation="sigmoid")(project)
            return _changing(bare, kind="hidden", scaling=None, column=None, category=None, other=None)(
                project
            )

        yield _about(network, bare, "no_targets", message, not len(samples), "Make them hidden", hide)
    elif not len(samples):
        yield Obstacle("no_data", "Every row has a missing value. Fill some in, or ignore that column.")


def _gradient(network: Network, outputs: Ints, perceptron: bool) -> Iterator[Obstacle]:
    structure = network.structure
    flat = np.array([structure.activation_table[name].is_flat for name in structure.activations], bool)
    feeding = reached(network, outputs, backwards=True)
    able = learners(network) & feeding
    if not able.any():
        if feeding[network.targets].any() or (feeding & structure.has_own_bias).any():
            message = "Every weight and bias that affects {} is locked. Unlock some."
            yield _about(network, outputs, "locked", message, True, "Unlock everything", _unlock)
        else:
            message = "No edge leads into {}, so there is no weight to learn. Connect the inputs to it."
            yield _about(network, outputs, "locked", message, True, "Connect the inputs", _connect)
    elif perceptron:
        if len(stuck := np.setdiff1d(np.flatnonzero(able), network.outputs)):
            message = "The perceptron rule changes only edges into outputs, so {} will not learn."
            blocks = not able[outputs].any()
            yield _about(network, stuck, "no_gradient", message, blocks, "Use backpropagation", _smooth)
    elif (able & ~reached(network, outputs, backwards=True, passable=~flat)).any():
        message = (
            "A step or other flat activation has no gradient, so nothing can be learned through {}. Change "
            "to sigmoid or tanh, lock the weights that lead there, or train the outputs alone with the "
            "perceptron rule."
        )
        steps = np.flatnonzero(flat & feeding)
        yield _about(network, steps, "no_gradient", message, True, "Use smooth activations", _smooth)


def _equal_weights(network: Network) -> Iterator[Obstacle]:
    """Find twins, which read and feed the same nodes by the same weights. Updates keep them twins."""
    structure, rng = network.structure, np.random.default_rng(0)
    bits = (network.weights + 0.0).view(np.uint64)
    bits = (bits ^ bits >> np.uint64(31)) + network.locked + np.uint64(2)
    marks, sizes = np.zeros(structure.size, np.uint64), np.zeros(structure.size)
    for near, far in ((network.targets, network.sources), (network.sources, network.targets)):
        np.add.at(marks, near, bits * (rng.integers(2**63, size=structure.size, dtype=np.uint64) | 1)[far])
        np.maximum.at(sizes, near, abs(network.weights))
    fed = np.isin(structure.hidden, network.sources) & learners(network)[structure.hidden]
    alike: dict[tuple[object, ...], list[int]] = {}
    for index in structure.hidden[fed].tolist():
        node = network.nodes[index]
        alike.setdefault((marks[index], node.activation, node.combine, node.bias), []).append(index)
    twins = [index for group in alike.values() for index in group if len(group) > 1 or not sizes[index]]
    if twins:
        message = (
            "The weights of {} are equal, so training cannot tell them apart. Start from random weights."
        )
        yield _about(
            network,
            np.sort(twins),
            "equal_weights",
            message,
            False,
            "Randomize weights",
            Project.with_fresh_weights,
        )


def _missing_biases(network: Network) -> Iterator[Obstacle]:
    structure = network.structure
    lacking = learners(network) & ~structure.has_bias & ~structure.is_product
    # What a linear hidden neuron lacks, the biases of the neurons that it feeds make up for.
    lacking[structure.hidden] &= np.array(structure.activations)[structure.hidden] != "linear"
    if len(nodes := np.flatnonzero(lacking)):
        message = "Without a bias, the sum of {} is 0 whenever its sources are. Most tasks need one."
        yield _about(
            network, nodes, "missing_biases", message, False, "Add biases", _changing(nodes, bias=0.0)
        )


def _unlock(project: Project) -> Project:
    network = edits.lock_edges(project.network, np.arange(len(project.network.weights)), False)
    return _changing(np.flatnonzero(network.structure.bias_locked), bias_locked=False)(
        project.with_network(network)
    )


def _connect(project: Project) -> Project:
    network = project.network
    return project.with_network(edits.connect_all(network, network.inputs, network.outputs))


def _smooth(project: Project) -> Project:
    """Replace each activation without a gradient by a smooth one: tanh if it goes below 0, else sigmoid."""
    structure = project.network.structure
    entries = [structure.activation_table[name] for name in structure.activations]
    for signed, smooth in ((False, "sigmoid"), (True, "tanh")):
        nodes = np.flatnonzero([entry.is_flat and (entry.low < 0) == signed for entry in entries])
        project = _changing(nodes, activation=smooth)(project)
    if project.training.optimizer == "perceptron":
        return project.with_settings(optimizer=None, rate=None, batch=None)
    return project
