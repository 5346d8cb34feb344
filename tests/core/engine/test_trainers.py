"""The compiled trainer against the NumPy one, at every vector width; shared parameters; the fallback."""

import math
from dataclasses import replace

import numpy as np
import pytest
from learning import REFERENCE_LOSSES, project_for
from networks import SMOOTH, build, random_network, with_sharing
from trainers import SGD, TRAINERS, compiler_with, examples_for, trained_both_ways

from neurodraft.core import BadInput, Node
from neurodraft.core.engine.backward import jacobian
from neurodraft.core.engine.compiled import trainer as compiled
from neurodraft.core.engine.compiled.compiler import Compiler
from neurodraft.core.engine.evaluation import trace
from neurodraft.core.engine.parameters import parameters_of, to_vector
from neurodraft.core.engine.schedule import dropout_masks
from neurodraft.core.engine.training import trainer_for
from neurodraft.core.formulas.optimizers import OPTIMIZERS
from neurodraft.core.formulas.own_activations import own_activation
from neurodraft.core.network.layers import layered
from neurodraft.core.network.sharing import unshare
from neurodraft.core.training.run import Run, train
from neurodraft.core.training.targets import examples_of


@pytest.mark.parametrize("seed", range(36))
def test_the_trainers_agree_on_any_graph(seed):
    loss, optimizers = list(REFERENCE_LOSSES)[seed % 9], [name for name in OPTIMIZERS if name != "perceptron"]
    output = "sigmoid" if seed % 2 else "softmax"
    network = random_network(seed, hidden=seed % 13, outputs=3, activations=SMOOTH, output=output)
    settings = replace(SGD, optimizer=optimizers[seed % len(optimizers)], loss=loss, seed=seed, rate=0.002)
    settings = replace(settings, batch=(5, 16, 70, 999)[seed % 4], sum=seed % 5 == 0, in_order=seed % 7 == 0)
    settings = replace(settings, momentum=0.5, l1=0.001, l2=0.01, decay_updates=seed % 5 * 4)
    trained_both_ways(examples_for(network, loss), settings)


@pytest.mark.parametrize("lanes", [2, 4, 8])
@pytest.mark.parametrize("sizes", [[2, 9, 1], [37, 5, 41, 3], [70, 16, 2]])
def test_every_vector_width_agrees(monkeypatch, lanes, sizes):
    monkeypatch.setattr(compiled, "host_compiler", lambda: compiler_with(lanes))
    examples = examples_for(layered(sizes, "tanh", "linear"))
    trained_both_ways(examples, SGD)
    trained_both_ways(examples, replace(SGD, batch=70, l2=0.1))


@pytest.mark.parametrize("sizes", [[403, 88, 3], [2, 180, 181, 179, 1]])
def test_a_second_thread_changes_no_bit(sizes):
    examples = examples_for(layered(sizes, "tanh", "linear"))
    settings = replace(SGD, optimizer="adam", batch=64, rate=0.001)
    trained_both_ways(examples, settings)
    found = []
    for two_cores in (False, True):
        trainer = compiled.CompiledTrainer(examples.network, examples, settings, np.arange(150))
        assert trainer.program.layout.halved
        trainer.may_use_two_cores = two_cores
        trainer._work(0, 3000)
        found.append(trainer.snapshot())
    assert np.array_equal(*found)


@pytest.mark.parametrize("column", [0, -1])
def test_an_overflow_in_either_half_is_noticed(column):
    examples = examples_for(layered([400, 88], output_activation="linear"))
    examples.inputs.flags.writeable = True
    examples.inputs[:, column] = 1e200
    trainer = compiled.CompiledTrainer(examples.network, examples, replace(SGD, batch=64), np.arange(150))
    trainer.advance(600)
    assert (trainer.overflowed, trainer.seen) == (True, 0)


@pytest.mark.parametrize("text", ["s * tanh(ln(1 + exp(s)))", "ln(1 + s^2) + atan(s)", "if(s > 0, s, s / 9)"])
def test_the_trainers_agree_on_typed_activations(text):
    trained_both_ways(examples_for(layered([2, 5, 1], "f", own_activations=[own_activation("f", text)])), SGD)


@pytest.mark.parametrize("seed", range(8))
def test_the_trainers_agree_on_dropout(seed):
    tangled = random_network(seed, hidden=12, activations=["tanh", "sigmoid", "elu", "linear"])
    examples = examples_for(tangled if seed % 2 else layered([3, 9, 5, 2], "tanh", "softmax"))
    settings = replace(SGD, dropout=0.3, seed=seed, batch=(3, 16, 70, 999)[seed // 2])
    dropped, whole = (trained_both_ways(examples, each) for each in (settings, replace(settings, dropout=0)))
    assert not np.allclose(to_vector(dropped), to_vector(whole))


def test_dropout_drops_its_share_of_hidden_neurons_independently():
    network, settings = layered([2, 6, 1]), replace(SGD, dropout=0.25)
    masks, hidden = dropout_masks(network, settings, 0, 40_000), network.structure.hidden
    assert set(np.delete(masks, hidden, axis=1).ravel()) == {1}
    assert set(masks[:, hidden].ravel()) == {0, 1 / 0.75}
    assert masks.mean(axis=0) == pytest.approx(1, abs=0.015)
    assert np.corrcoef(np.c_[masks[1:, hidden], masks[:-1, hidden]].T) == pytest.approx(np.eye(12), abs=0.025)
    assert np.array_equal(dropout_masks(network, settings, 77, 5), masks[77:82])
    assert not np.array_equal(dropout_masks(network, replace(settings, seed=1), 77, 5), masks[77:82])


def test_a_dropout_update_worked_by_hand():
    nodes = ["x", Node("h", "hidden", "tanh"), Node("y", "output")]
    project = project_for(build(nodes, [("x", "h", 0.5), ("h", "y", 2)]), [[1]] * 6, [[0.3]] * 6)
    settings = replace(SGD, dropout=0.5, rate=1.0, sum=True)
    run = Run(project, settings=replace(settings, batch=6))
    run.step("batch")
    kept, h = (dropout_masks(project.network, settings, 0, 6)[:, 1] > 0).sum(), math.tanh(0.5)
    error = 2 * (2 * 2 * h - 0.3)
    assert 0 < kept < 6
    wanted = [0.5 - kept * error * 2 * 2 * (1 - h * h), 2 - kept * error * 2 * h]
    assert run.network().weights == pytest.approx(wanted)


@pytest.mark.parametrize("batch", [1, 6])
def test_the_trainers_agree_on_the_perceptron_rule(batch):
    settings = replace(SGD, optimizer="perceptron", loss="half_squared", batch=batch, rate=0.1)
    trained_both_ways(examples_for(layered([5, 3], "step", "step"), "half_squared"), settings)


def test_the_trainers_agree_on_the_loss_and_its_gradient():
    examples = examples_for(layered([3, 5, 4], "tanh", "softmax"), "cross_entropy")
    vector = to_vector(examples.network) + 0.1
    ours, theirs = (
        kind(examples.network, examples, None, np.arange(150)).loss_and_gradient(vector) for kind in TRAINERS
    )
    np.testing.assert_allclose(np.append(*ours), np.append(*theirs), atol=1e-14)


@pytest.mark.parametrize("seed", range(6))
def test_a_shared_parameter_has_the_sum_of_its_gradients_and_stays_shared(seed):
    tangled = random_network(seed, activations=["tanh", "sine"])
    network = with_sharing(tangled if seed % 2 else layered([3, 9, 2], "tanh", "linear", seed), seed)
    apart = examples_for(unshare(network, range(len(network.nodes)), range(len(network.weights))))
    shared, free = examples_for(network), parameters_of(apart.network).entries
    network, vector, rows = shared.network, to_vector(network), np.arange(150)
    parameter_of = parameters_of(network).index[free]
    assert len(vector) < len(free)
    loss, each = trainer_for(apart.network, apart, None, rows).loss_and_gradient(vector[parameter_of])
    for kind in TRAINERS:
        found = kind(network, shared, None, rows).loss_and_gradient(vector)
        np.testing.assert_allclose(np.append(*found), [loss, *np.bincount(parameter_of, each)], atol=1e-13)

    sums, values = trace(network, shared.inputs)
    errors = 2 * (values[:, network.outputs] - shared.targets).T
    by_case = jacobian(network, sums.T, values.T, errors, 0 * errors)
    np.testing.assert_allclose(by_case.mean(axis=1), np.bincount(parameter_of, each), atol=1e-13)

    after = trained_both_ways(shared, replace(SGD, optimizer="adam", l2=0.1))
    assert np.array_equal(np.append(after.weights, after.biases)[free], to_vector(after)[parameter_of])


@pytest.mark.parametrize("kind", TRAINERS)
def test_the_rate_falls_along_a_cosine_and_starts_again(kind):
    project = project_for(build(["x", Node("y", "output")], [("x", "y", 50)]), [[1]], [[0]])
    settings = replace(SGD, loss="absolute", rate=2.0, decay_updates=5)
    trainer = kind(
        project.network, examples_of(project.network, project.samples(), "absolute"), settings, [0]
    )
    weights = [50]
    for update in range(1, 8):
        trainer.advance(update)
        weights.append(trainer.network().weights[0])
    assert -np.diff(weights) == pytest.approx([1 + math.cos(math.pi * n / 5) for n in (0, 1, 2, 3, 4, 0, 1)])


def test_a_falling_rate_rewinds():
    examples = examples_for(layered([2, 3, 1]))
    project = project_for(layered([2, 3, 1]), examples.inputs, examples.targets)
    run = Run(project, settings=replace(SGD, optimizer="adam", decay_updates=150))
    run.step("epoch", 5)
    final = to_vector(run.network())
    run.rewind(2)
    run.step("row", 450)
    assert np.array_equal(to_vector(run.network()), final)


@pytest.mark.parametrize("kind", TRAINERS)
def test_an_overflow_leaves_the_last_finite_weights(kind):
    project = project_for(build(["x", Node("y", "output")], [("x", "y", 1)]), [[1]], [[0]])
    examples = examples_of(project.network, project.samples(), "half_squared")
    trainer = kind(project.network, examples, replace(SGD, rate=17.0), [0])
    trainer.advance(900)
    assert (trainer.overflowed, trainer.seen, trainer.network().weights[0]) == (True, 255, (-16.0) ** 255)


def test_rows_that_do_not_fit_are_refused():
    examples = examples_for(layered([2, 3, 1]))
    for network, rows in ((layered([3, 1]), [0]), (examples.network, []), (examples.network, [150])):
        with pytest.raises(BadInput):
            trainer_for(network, examples, SGD, np.array(rows, int))


def test_numpy_trains_where_machine_code_is_forbidden(monkeypatch):
    def refuse():
        raise PermissionError

    monkeypatch.setattr(compiled, "host_compiler", refuse)
    corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert (
        train(project_for(layered([2, 4, 1]), corners, [[0], [1], [1], [0]], epochs=300)).score.accuracy == 1
    )


def test_a_processor_that_cannot_be_identified_gets_plain_code(monkeypatch):
    def refuse():
        raise RuntimeError

    monkeypatch.setattr("llvmlite.binding.get_host_cpu_features", refuse)
    plain = Compiler()
    monkeypatch.setattr(compiled, "host_compiler", lambda: plain)
    assert plain.lanes == 2
    trained_both_ways(examples_for(layered([2, 5, 1])), SGD)
