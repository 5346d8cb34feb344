"""Skipping inputs that are 0 trains as NumPy does."""

from dataclasses import replace

import numpy as np
import pytest

from neurodraft.core import Project
from neurodraft.core.engine.compiled.trainer import CompiledTrainer
from neurodraft.core.engine.loss import Examples
from neurodraft.core.engine.numpy_trainer import NumpyTrainer
from neurodraft.core.network.layers import layered
from neurodraft.core.training.defaults import resolve


@pytest.mark.parametrize(
    "sizes, batch, dropout",
    [([200, 16, 3], 1, 0), ([701, 72, 2], 50, 0), ([900, 20, 2], 70, 0.2), ([160, 24], 7, 0)],
)
def test_mostly_blank_inputs_give_the_same_weights(sizes, batch, dropout):
    rng, network = np.random.default_rng(0), layered(sizes, "tanh", "linear")
    inputs = rng.normal(size=(101, sizes[0])) * (rng.random((101, sizes[0])) < 0.2)
    inputs[3], inputs[:, :9], inputs[4] = 0, 0, 1
    examples = Examples(network, inputs, rng.normal(size=(101, sizes[-1])), "squared")
    settings = replace(resolve(Project(network)), optimizer="sgd", rate=0.002, batch=batch, dropout=dropout)
    trainers = [kind(network, examples, settings, np.arange(101)) for kind in (CompiledTrainer, NumpyTrainer)]
    for trainer in trainers:
        trainer.advance(202)
    compiled, plain = (trainer.network().entry_values() for trainer in trainers)
    assert examples.is_sparse and abs(plain - network.entry_values()).max() > 1e-4
    np.testing.assert_allclose(compiled, plain, rtol=0, atol=1e-12)
