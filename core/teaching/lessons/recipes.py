"""Carrying out a recipe: the set-up of a step, or its "Show me"."""

from dataclasses import dataclass, replace

import msgspec
import numpy as np

from ...analysis.regions.separating_line import separate_output
from ...arrays import indices
from ...building import attach, project_for_data
from ...data.dataset import Column, Dataset
from ...data.generators import generate
from ...data.picture import picture_data
from ...data.pixels.strokes import draw, style_of
from ...data.roles import for_encoder, is_for_encoder
from ...data.sequence_networks import is_sequence
from ...data.sequences import USUAL_STEPS
from ...errors import BadInput, Progress, no_progress
from ...experiment import Experiment, Sweep
from ...experiments.variables import check_sweep, vary
from ...experiments.variants import data_checksum
from ...network import Kind, Network, Node, bias_forms, edits, layout
from ...network.layer_specs import parse_hidden
from ...network.map_layers import ordinary_neurons, set_kernel
from ...network.pictures import picture_shape
from ...network.recurrence.steps import steps_of
from ...project import Project
from ...settings import Settings
from ...unrolling import unrolled, with_step_count
from .schema import Button, LessonRecipe, Neuron


@dataclass(frozen=True, eq=False)
class Attempt:
    """All that a learner can change: the project, and a little that lies outside it."""

    project: Project
    probe: list[float] | None = None
    answer: float | None = None
    """The number typed in reply to the step's question."""
    proof: bool = False
    """Whether the proof that no line separates the data has been called up."""


def given(settings: Settings) -> dict[str, object]:
    return {name: value for name, value in msgspec.structs.asdict(settings).items() if value is not None}


def prepare(recipe: LessonRecipe, attempt: Attempt) -> Attempt:
    """Apply everything in `recipe` but its `like` and its `press`."""
    project, data = attempt.project, _data(recipe)
    if recipe.training:
        project = project.with_settings(**given(recipe.training))
        project.training.check()
    if recipe.layers is not None:
        data = data or project.data
        if data is None:
            raise BadInput("“layers” needs data: give “generate”, “columns” or “pixels” too.")
        share = project.training.test_share
        activation = recipe.activation or (None if is_for_encoder(data) else "tanh")
        layers = parse_hidden(recipe.layers)
        built = project_for_data(data, layers, activation, recipe.seed, share, is_sequence(data))
        training = project.training.but(**given(built.training))
        project, data = built.but(training=training), None
    project = _in_steps(recipe, project.with_network(_edited(recipe, project.network)))
    if data:
        project = attach(project, data)
    if recipe.targets is not None:
        project = project.with_targets(recipe.targets)
    if plan := recipe.sweep:
        if project.data is None:
            raise BadInput("“sweep” needs data: give “generate”, “columns” or “targets” too.")
        sweep = Sweep(tuple(vary(name, text) for name, text in plan.vary.items()), plan.seeds, plan.folds)
        check_sweep(sweep)
        project = project.but(
            experiment=Experiment(sweep, project.network, project.training, data_checksum(project.data))
        )
    probe = recipe.probe or attempt.probe
    if recipe.strokes is not None:
        if not (shape := picture_shape(project.network)):
            raise BadInput("“strokes” needs a network that reads a picture.")
        probe = draw(recipe.strokes, style_of(project.samples().inputs, shape)).tolist()
    if probe and len(probe) != len(project.network.inputs):
        raise BadInput("“probe” needs one number for each input.")
    return Attempt(project, probe, recipe.answer)


def press(button: Button, times: int, attempt: Attempt, progress: Progress = no_progress) -> Attempt:
    """Do what the window's command of this name does."""
    # Training loads the compiler, which most steps never need.
    from ...experiments.running import run_sweep
    from ...training.run import Run, train
    from ...training.solving import solve

    project = attempt.project
    if button == "separable":
        return replace(attempt, proof=not separate_output(project).separable)
    if button == "run_experiment":
        if project.experiment is None:
            raise BadInput("“run_experiment” needs a “sweep”.")
        return replace(
            attempt, project=project.but(experiment=run_sweep(project, project.experiment.sweep, progress))
        )
    if button == "step":
        run = Run(project, record=False)
        run.step("batch", times)
        return replace(attempt, project=run.project.with_network(run.network()))
    result = train(project, progress) if button == "train" else solve(project, progress=progress)
    return replace(attempt, project=result.project)


def _data(recipe: LessonRecipe) -> Dataset | None:
    if made := recipe.generate:
        data = generate(made.name, made.rows, made.noise, made.seed, **made.options)
        return for_encoder(data) if made.encoder else data
    if recipe.columns:
        *inputs, target = (Column(name, np.array(values)) for name, values in recipe.columns.items())
        task = "classes" if set(target.values.tolist()) == {0, 1} else "numbers"
        return Dataset((*inputs, replace(target, role="target", task=task)), "Lesson data")
    if recipe.pixels is not None:
        rows = recipe.pixels.split()
        if len({len(row) for row in rows}) != 1 or not set("".join(rows)) <= set("0123456789"):
            raise BadInput("“pixels” needs rows of equal length, with a digit from 0 to 9 for each pixel.")
        return picture_data([[int(digit) * 255 / 9 for digit in row] for row in rows])
    return None


def _edited(recipe: LessonRecipe, network: Network) -> Network:
    kinds: list[tuple[Kind, list[str]]] = [
        ("input", recipe.inputs),
        ("bias", recipe.bias_nodes),
        ("hidden", list(recipe.hidden)),
        ("output", list(recipe.outputs)),
    ]
    taken = {node.name for node in network.nodes}
    added = [Node(name, kind) for kind, names in kinds for name in names if name not in taken]
    if added:
        network = network.with_nodes([*network.nodes, *added])
    for name, neuron in (recipe.hidden | recipe.outputs).items():
        network = _with_neuron(network, network.index(name), neuron)
    if added:
        network = layout.tidy(network)
    if recipe.remove or recipe.cut:
        cut = [edge for ends in recipe.cut for edge in _edges(network, *ends)]
        network = edits.remove(network, [network.index(name) for name in recipe.remove], cut)
    if recipe.activation:
        network = edits.change_nodes(network, ordinary_neurons(network), activation=recipe.activation)
    for number, kernel in enumerate(recipe.kernels):
        network = set_kernel(network, 1, number, kernel)
    if recipe.fold_biases:
        network = bias_forms.to_number(network, np.arange(len(network.nodes)))
    return network


def _in_steps(recipe: LessonRecipe, project: Project) -> Project:
    if not (loop := recipe.loop):
        return with_step_count(project, recipe.steps) if recipe.steps else project
    source, target = (indices([project.network.index(name)]) for name in (loop.source, loop.target))
    project = unrolled(project, [(source, target)], recipe.steps or USUAL_STEPS, recipe.last_only)
    network = project.network
    # The loop is the one edge that leaves a port which nothing feeds.
    first = np.setdiff1d(steps_of(network)[0], network.targets)
    edges = np.isin(network.sources, first[network.structure.is_passing[first]])
    return project.with_network(edits.set_weights(network, edges, loop.weight))


def _edges(network: Network, source: str, target: str) -> list[int]:
    starts, ends = network.index(source), network.index(target)
    return np.flatnonzero((network.sources == starts) & (network.targets == ends)).tolist()


def _with_neuron(network: Network, node: int, neuron: Neuron) -> Network:
    fields = {"activation": neuron.activation, "bias": neuron.bias}
    changes = {name: value for name, value in fields.items() if value is not None}
    network = edits.change_nodes(network, [node], **changes)
    for source, weight in neuron.sources.items():
        if edges := _edges(network, source, network.nodes[node].name):
            network = edits.set_weights(network, edges, weight)
        else:
            network = edits.connect(network, [network.index(source)], [node], weight)
    return network
