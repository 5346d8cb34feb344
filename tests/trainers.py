"""Training a network with both trainers, which must agree."""

from functools import cache

import numpy as np
from learning import project_for

from neurodraft.core.engine.compiled import trainer as compiled
from neurodraft.core.engine.compiled.compiler import Compiler
from neurodraft.core.engine.numpy_trainer import NumpyTrainer
from neurodraft.core.engine.parameters import to_vector
from neurodraft.core.settings import ResolvedSettings
from neurodraft.core.training.targets import examples_of

SGD = ResolvedSettings("sgd", "squared", 0.01, 0.0, 0.0, 0.0, 3, 7, False, False, 0)
TRAINERS = compiled.CompiledTrainer, NumpyTrainer
compiler_with = cache(Compiler)


def examples_for(network, loss="squared", rows=150):
    inputs = np.random.default_rng(0).uniform(-1, 1, (rows, len(network.inputs)))
    count = len(network.outputs)
    project = project_for(network, inputs, np.eye(max(count, 2))[np.arange(rows) % max(count, 2), :count])
    return examples_of(project.network, project.samples(), loss)


def trained_both_ways(examples, settings):
    """Returns the compiled trainer's network, once the NumPy trainer has agreed."""
    rows, found = np.arange(len(examples.inputs))[:4:-1], []
    for kind in TRAINERS:
        trainer = kind(examples.network, examples, settings, rows)
        trainer.advance(2 * len(rows) + 30)
        assert not trainer.overflowed
        found.append(trainer.network())
    np.testing.assert_allclose(*map(to_vector, found), rtol=1e-8, atol=1e-10)
    assert not np.allclose(to_vector(found[0]), to_vector(examples.network))
    return found[0]
