"""Convolutions and poolings in both engines, against the same graph worked edge by edge."""

from dataclasses import replace

import numpy as np
import pytest
from convolutions import random_stack
from trainers import SGD, TRAINERS, compiler_with, examples_for, trained_both_ways

from neurodraft.core import evaluate
from neurodraft.core.engine.compiled import trainer as compiled
from neurodraft.core.engine.compiled import training
from neurodraft.core.engine.compiled.evaluation import evaluation_program
from neurodraft.core.engine.parameters import to_vector
from neurodraft.core.engine.plan import plan_for
from neurodraft.core.engine.training import trainer_for, trainer_for_all
from neurodraft.core.network import edits
from neurodraft.core.network.layer_specs import Convolution, Pooling
from neurodraft.core.network.layers import layered
from neurodraft.core.network.map_layers import map_layers
from neurodraft.core.network.pictures import PictureShape

SMALL = [PictureShape(1, 4, 4), Convolution(2, 3, 1, 1), Pooling(2), Convolution(3, 2, 1, (1, 1, 0, 0)), 2]


def as_plain_graph(network):
    plain = edits.change_nodes(network, network.structure.hidden, pixel=None)
    assert not map_layers(plain)
    return plain


@pytest.mark.parametrize("seed", range(9))
def test_kernels_train_as_their_edges_would_at_every_vector_width(monkeypatch, seed):
    monkeypatch.setattr(compiled, "host_compiler", lambda: compiler_with((2, 4, 8)[seed % 3]))
    network = random_stack(seed)[0]
    network = edits.lock_edges(network, [0], True)
    assert plan_for(network.structure).levels[0].blocks[0].kernels
    settings = replace(SGD, batch=(5, 32)[seed % 2], l2=0.01, dropout=0.2 * (seed > 6))
    trained = trained_both_ways(examples_for(network, rows=40), settings)
    plain = trained_both_ways(examples_for(as_plain_graph(network), rows=40), settings)
    assert to_vector(trained) == pytest.approx(to_vector(plain), abs=1e-10)
    assert trained.weights[0] == network.weights[0]


@pytest.mark.parametrize("dropout", [0, 0.2])
def test_two_memories_agree_with_numpy_and_a_second_thread_changes_no_bit(monkeypatch, dropout):
    monkeypatch.setattr(training, "_WORK_FOR_TWO_MEMORIES", 1)
    network = layered([PictureShape(2, 9, 9), Convolution(8, 3, 1, 1), Pooling(3), 2], "tanh", "linear")
    examples, settings = (
        examples_for(network, rows=75),
        replace(SGD, optimizer="adam", batch=32, dropout=dropout),
    )
    trained_both_ways(examples, settings)
    found = []
    for two_cores in (False, True):
        trainer = compiled.CompiledTrainer(examples.network, examples, settings, np.arange(75))
        assert trainer.program.memories == 2
        trainer.may_use_two_cores = two_cores
        trainer._work(0, 1500)
        found.append(trainer.snapshot())
    assert np.array_equal(*found)
    quick, plain = (kind(examples.network, examples, None, np.arange(75)) for kind in TRAINERS)
    for ours, theirs in zip(
        *(each.loss_and_gradient(to_vector(network)) for each in (quick, plain)), strict=True
    ):
        assert ours == pytest.approx(theirs)


@pytest.mark.parametrize("ties", [False, True])
def test_compiled_evaluation_agrees(ties):
    network, sizes = random_stack(1)
    rows = np.random.default_rng(0).normal(size=(70, sizes[0].size))
    slots = plan_for(network.structure).slots[network.outputs]
    found = evaluation_program(network.structure, ties).run(network, rows, slots)[0]
    assert pytest.approx(evaluate(as_plain_graph(network), rows), abs=1e-12) == found.T


def test_ties_fall_as_on_paper_in_a_convolution():
    network = layered([PictureShape(1, 1, 4), Convolution(1, 3), 1], "step")
    layer = map_layers(network)[1]
    network = edits.set_weights(network, layer.kernel_edges.ravel(), [0.7, 0.1, -0.8])
    for rows in (1, 200_000):
        assert evaluate(network, np.ones((rows, 4)), layer.maps).all()


def test_runs_side_by_side_agree_with_a_run_alone():
    examples, rows = examples_for(layered(SMALL), rows=20), np.arange(20)
    members = [(examples.network, replace(SGD, seed=seed), rows) for seed in range(2)]
    (together := trainer_for_all(examples, members)).advance(40)
    (alone := trainer_for(examples.network, examples, members[1][1], rows)).advance(40)
    assert together.vectors()[:, 1] == pytest.approx(alone.vectors()[:, 0], abs=1e-12)
