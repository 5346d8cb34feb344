"""Why a drawn network cannot learn as it stands, and the edit that would let it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Ints, indices
from ..data.samples import Samples, node_matrix
from ..data.split import USUAL_TEST_SHARE
from ..engine.parameters import learners
from ..engine.undefined import check_defined
from ..errors import BadInput, listed
from ..network import Network, edits, layer_edits
from ..network.layers import fixed_edges
from ..network.paths import reached
from ..network.sharing import unshared_twins
from ..project import Edit, Project, on_network
from .defaults import resolve
from .targets import UnsuitableLoss, loss_targets


@dataclass(frozen=True)
class Obstacle:
    kind: str
    """One of no_data, no_targets, undefined, locked, no_gradient, loss, winner, equal_weights,
    missing_biases, no_validation and learnt_validation."""
    reason: str
    nodes: tuple[int, ...] = ()
    blocks: bool = True
    """Whether training refuses to start. Otherwise it runs, and will probably not get far."""
    fix_title: str = ""
    fix: Edit | None = None
    """None only where the user has to supply something, such as data."""

    advice: str = ""
    """What to do by hand, which is left unsaid where `fix` is offered."""

    @property
    def message(self) -> str:
        return f"{self.reason} {self.advice}".strip()


def obstacles(project: Project, samples: Samples | None = None) -> list[Obstacle]:
    """List what hinders training, blockers first. A fix can uncover another, so ask again after it."""
    try:
        samples = project.samples() if samples is None else samples
        settings = resolve(project, samples)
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
    found += _gradient(network, network.outputs[samples.has_targets], settings.optimizer == "perceptron")
    try:
        loss_targets(network, samples, settings.loss)
    except UnsuitableLoss as error:
        fix = partial(Project.with_settings, loss=None)
        found.append(Obstacle("loss", error.reason, (), True, "Use a loss that fits", fix, error.advice))
    if len(
        smallest := network.outputs[(samples.reading(network, settings.loss).signs < 0) & samples.has_targets]
    ):
        reason = "The smallest of {} wins, but training makes the right class's output the largest."
        texts = reason, "Let the largest win.", "Let the largest win"
        found.append(_about(network, smallest, "winner", True, _changing(smallest, winner=None), texts))
    if settings.optimizer != "perceptron":
        found += _equal_weights(network)
    found += _missing_biases(network)
    found += _validation(project, samples, settings.keep_best)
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
    network: Network, nodes: Ints, kind: str, blocks: bool, fix: Edit, texts: tuple[str, ...]
) -> Obstacle:
    """Make an obstacle. `texts` are the reason, with `{}` for the nodes, the advice and the fix's title."""
    reason, advice, fix_title = texts
    reason = reason.replace("{}", listed(network.names(nodes), 6))
    return Obstacle(kind, reason, tuple(nodes.tolist()), blocks, fix_title, fix, advice)


def _changing(nodes: Ints, **fields: object) -> Edit:
    return on_network(lambda network: edits.change_nodes(network, nodes, **fields))


def _targets(project: Project, samples: Samples) -> Iterator[Obstacle]:
    network, given = project.network, samples.has_targets
    if not len(network.outputs):
        yield Obstacle("no_targets", "The network has no output to train. Add one, and give it targets.")
        return
    if not len(samples) and project.data is not None:
        given = ~np.isnan(node_matrix(network, network.outputs, project.data)).all(axis=0)
    bare = network.outputs[~given]
    reason, advice = (
        "There are no targets for {}.",
        "Type them into the table, or choose a column of the data.",
    )
    if not given.any():
        yield Obstacle(
            "no_targets", reason.format(listed(network.names(bare))), (*bare.tolist(),), advice=advice
        )
    elif len(bare):

        def hide(project: Project) -> Project:
            return project.with_network(layer_edits.change_kind(project.network, bare, "hidden"))

        yield _about(
            network, bare, "no_targets", not len(samples), hide, (reason, advice, "Make them hidden")
        )
    elif not len(samples):
        yield Obstacle("no_data", "Every row has a missing value. Fill some in, or ignore that column.")


def _gradient(network: Network, outputs: Ints, perceptron: bool) -> Iterator[Obstacle]:
    structure = network.structure
    flat = np.array([each.is_flat for each in structure.functions], bool)
    feeding = reached(network, outputs, backwards=True)
    able = learners(network) & feeding
    if not able.any():
        if feeding[network.targets].any() or (feeding & structure.has_own_bias).any():
            texts = "Every weight and bias that affects {} is locked.", "Unlock some.", "Unlock everything"
            yield _about(network, outputs, "locked", True, _unlock, texts)
        else:
            reason = "No edge leads into {}, so there is no weight to learn."
            texts = reason, "Connect the inputs to it.", "Connect the inputs"
            yield _about(network, outputs, "locked", True, _connect, texts)
    elif perceptron:
        if len(stuck := np.setdiff1d(np.flatnonzero(able), network.outputs)):
            reason = "The perceptron rule changes only edges into outputs, so {} will not learn."
            blocks = not able[outputs].any()
            yield _about(network, stuck, "no_gradient", blocks, _smooth, (reason, "", "Use backpropagation"))
    elif (able & ~reached(network, outputs, backwards=True, passable=~flat)).any():
        texts = (
            "A step or other flat activation has no gradient, so nothing can be learned through {}.",
            "Change to sigmoid or tanh, lock the weights that lead there, or train the outputs alone with "
            "the perceptron rule.",
            "Use smooth activations",
        )
        yield _about(network, np.flatnonzero(flat & feeding), "no_gradient", True, _smooth, texts)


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
    twins = set(unshared_twins(network, alike.values()))
    twins.update(index for group in alike.values() for index in group if not sizes[index])
    if twins:
        reason = "The weights of {} are equal, so training cannot tell them apart."
        texts = reason, "Start from random weights.", "Randomize weights"
        yield _about(network, np.sort(list(twins)), "equal_weights", False, Project.with_fresh_weights, texts)


def _missing_biases(network: Network) -> Iterator[Obstacle]:
    structure = network.structure
    lacking = learners(network) & ~structure.has_bias & structure.is_sum
    # What a linear hidden neuron lacks, the biases of the neurons that it feeds make up for.
    lacking[structure.hidden] &= ~structure.uses("linear")[structure.hidden]
    if len(nodes := np.flatnonzero(lacking)):
        reason = "Without a bias, the sum of {} is 0 whenever its sources are."
        texts = reason, "Most tasks need one.", "Add biases"
        yield _about(network, nodes, "missing_biases", False, _changing(nodes, bias=0.0), texts)


def _validation(project: Project, samples: Samples, needed: bool) -> Iterator[Obstacle]:
    about = partial(_about, project.network, indices([]))
    if needed and not samples.validation.any():
        reason = "A patience, or keeping the best epoch, needs validation rows."
        if project.training.validation_share or (project.data and project.data.truth_table):
            fix = partial(Project.with_settings, patience=None, keep_best=None)
            texts = f"{reason} This data has none to spare.", "Train without that.", "Keep the last epoch"
        else:
            fix = partial(Project.with_settings, validation_share=USUAL_TEST_SHARE)
            texts = reason, f"Set a validation share, such as {USUAL_TEST_SHARE}.", "Set some rows aside"
        yield about("no_validation", True, fix, texts)
    if count := project.count_learnt_validation_rows(samples):
        reason = (
            f"The network has already learnt {count:,} of the {samples.validation.sum():,} validation rows"
        )
        texts = f"{reason}, so they cannot show overfitting.", "Start from fresh weights.", "Draw new weights"
        yield about("learnt_validation", False, Project.with_fresh_weights, texts)


def _unlock(project: Project) -> Project:
    network = edits.lock_edges(project.network, ~fixed_edges(project.network), False)
    return project.with_network(edits.change_nodes(network, network.structure.bias_locked, bias_locked=False))


def _connect(project: Project) -> Project:
    network = project.network
    return project.with_network(edits.connect_all(network, network.inputs, network.outputs))


def _smooth(project: Project) -> Project:
    """Replace each activation without a gradient by a smooth one: tanh if it goes below 0, else sigmoid."""
    entries = project.network.structure.functions
    for signed, smooth in ((False, "sigmoid"), (True, "tanh")):
        nodes = np.flatnonzero([entry.is_flat and (entry.low < 0) == signed for entry in entries])
        project = _changing(nodes, activation=smooth)(project)
    if project.training.optimizer == "perceptron":
        return project.with_settings(optimizer=None, rate=None, batch=None)
    return project
