"""Editing, training and teaching know about poolings, parts, pixels and encoders."""

import numpy as np
import pytest
from adders import full_adder, half_adder

from neurodraft.core import Project, painting
from neurodraft.core.analysis.gates import gates
from neurodraft.core.analysis.problems import find_problems
from neurodraft.core.analysis.surface.entries import all_entries, usual_entries
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.data.roles import for_encoder
from neurodraft.core.exercise import Exercise
from neurodraft.core.features import with_features
from neurodraft.core.formulas.typed import Formula
from neurodraft.core.network import edits
from neurodraft.core.network.layer_specs import parse_layers
from neurodraft.core.network.layers import parameter_counts
from neurodraft.core.network.map_layers import hidden_specs
from neurodraft.core.teaching.handout import hand_out
from neurodraft.core.teaching.lessons.goals import judge, passes
from neurodraft.core.teaching.lessons.recipes import Attempt, prepare
from neurodraft.core.teaching.lessons.schema import Goal, LessonRecipe
from neurodraft.core.teaching.marking import mark
from neurodraft.core.teaching.task import task_of
from neurodraft.core.training.obstacles import obstacles
from neurodraft.core.training.run import train

ADDER = Project(half_adder()).with_targets([[0, 0], [1, 0], [1, 0], [0, 1]])
POOLED = project_for_data(generate("digits", 60), parse_layers("conv:2:3,pool:2"))


def test_fresh_weights_forget_the_learnt_rows_although_a_pooling_is_locked():
    assert POOLED.with_learnt_rows().with_fresh_weights().learnt == ()


@pytest.mark.parametrize("project", [POOLED, ADDER])
def test_unlocking_everything_leaves_poolings_and_wires_as_they_are(project):
    network = edits.lock_edges(project.network, np.arange(len(project.network.weights)), True)
    locked = project.with_network(
        edits.change_nodes(network, network.structure.has_own_bias, bias_locked=True)
    )
    (obstacle,) = (each for each in obstacles(locked) if each.kind == "locked")
    assert obstacle.fix(locked).network.locked.tolist() == project.network.locked.tolist()


@pytest.mark.parametrize("network", [POOLED.network, full_adder()])
def test_a_loss_surface_runs_over_parameters_only(network):
    assert len(all_entries(network)) == sum(parameter_counts(network))
    assert set(usual_entries(network)) <= set(all_entries(network))


def test_a_neuron_inside_a_part_is_named_as_a_gate_of_its_ports():
    assert "AND" in {gate.name for gate in gates(ADDER.network).values()}


@pytest.mark.parametrize("project", [POOLED, ADDER])
def test_a_lessons_activation_is_not_about_poolings_or_ports(project):
    attempt = prepare(LessonRecipe(activation="tanh"), Attempt(project))
    network = attempt.project.network
    assert network.structure.is_passing.sum() == project.network.structure.is_passing.sum()
    assert hidden_specs(network) == hidden_specs(project.network)
    assert passes(judge(Goal(activation="tanh"), attempt, project))


def test_scaling_the_inputs_gives_all_pixels_one_scaling():
    project = POOLED.with_network(edits.change_nodes(POOLED.network, POOLED.network.inputs, scaling=None))
    (problem,) = (each for each in find_problems(project).problems if each.kind == "unscaled")
    network = problem.fixes["Scale the inputs"](project).network
    assert {node.scaling for node in network.nodes_at(network.inputs)} == {POOLED.network.nodes[0].scaling}


def test_a_point_painted_for_an_encoder_lies_where_it_was_put():
    project = project_for_data(for_encoder(generate("moons", 20)))
    samples = painting.with_points(project, np.array([[0.25, 0.5]]), np.array([[1.0, 0.0]])).samples()
    assert samples.inputs[-1].tolist() == samples.targets[-1].tolist() == [0.25, 0.5]


def test_an_encoder_can_be_an_exercise():
    project = project_for_data(generate("encoder", inputs=4))
    task = task_of(hand_out(project, Exercise(most_hidden=2)))
    assert not mark(task, project.network).passed
    assert mark(task.on_rows(project.data), train(project).project.network).passed


def _with_a_square(project):
    inputs = project.network.names(project.network.inputs)
    return with_features(project, [Formula.parse(f"`{inputs[0]}`^2", inputs)]).network


def test_a_new_feature_goes_past_a_convolution():
    network = _with_a_square(POOLED)
    assert hidden_specs(network) == hidden_specs(POOLED.network)
    assert np.array_equal(network.targets[network.sources == network.structure.features[0]], network.outputs)


def test_a_new_feature_adds_nothing_to_what_a_port_passes_on():
    network = _with_a_square(ADDER)
    assert not network.weights[network.sources == network.structure.features[0]].any()
