"""Epochs of plain SGD in float64, beside JAX with the whole loop jitted, PyTorch and scikit-learn.

Every library starts from the same weights and takes the same batches, and must end on the same weights.
Only Neurodraft's timed runs also shuffle the rows. Compiling is not timed.
"""

import subprocess
import sys
import time
import warnings
from dataclasses import replace
from itertools import pairwise

import numpy as np
from learning import project_for
from timing import medians

from neurodraft.core.network.layers import layered
from neurodraft.core.training.defaults import resolve
from neurodraft.core.training.many_runs import RunPlan, train_many
from neurodraft.core.training.run import Run

RATE = 0.03
SHAPES = [
    ([2, 4, 2, 1], 250, 10),
    ([2, 8, 8, 1], 250, 10),
    ([2, 8, 8, 8, 8, 8, 8, 1], 250, 10),
    ([3, 7, 5, 2], 250, 10),
    ([5, 12, 3], 250, 10),
    ([2, 32, 32, 1], 250, 10),
    ([784, 64, 10], 1024, 32),
]


def layers_of(network, sizes):
    """Per layer, weights of shape (before, after) and biases."""
    weights = np.split(network.weights, np.cumsum([a * b for a, b in pairwise(sizes)])[:-1])
    biases = np.split(network.biases, np.cumsum(sizes)[:-1])[1:]
    return [(w.reshape(len(b), -1).T.copy(), b.copy()) for w, b in zip(weights, biases, strict=True)]


def jax_fit(x, t, batch):
    """Give the function that trains, and the batches for it."""
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)

    def loss(layers, x, t):
        for w, b in layers[:-1]:
            x = jnp.tanh(x @ w + b)
        return 0.5 * ((x @ layers[-1][0] + layers[-1][1] - t) ** 2).sum() / batch

    def step(layers, rows):
        return jax.tree.map(lambda p, g: p - RATE * g, layers, jax.grad(loss)(layers, *rows)), None

    def fit(layers, batches, epochs):
        return jax.lax.fori_loop(0, epochs, lambda _, now: jax.lax.scan(step, now, batches)[0], layers)

    return fit, tuple(jnp.asarray(table.reshape(-1, batch, table.shape[1])) for table in (x, t))


def with_jax(layers, x, t, batch):
    import jax

    fit, batches = jax_fit(x, t, batch)
    fit, start = jax.jit(fit), jax.tree.map(jax.numpy.asarray, layers)
    return lambda epochs: jax.block_until_ready(fit(start, batches, epochs))


def with_torch(layers, x, t, batch):
    import torch

    batches = list(zip(torch.tensor(x).split(batch), torch.tensor(t).split(batch), strict=True))

    def fit(epochs):
        now = [[torch.tensor(p, requires_grad=True) for p in layer] for layer in layers]
        optimizer = torch.optim.SGD([p for layer in now for p in layer], RATE)
        for values, wanted in batches * epochs:
            for w, b in now[:-1]:
                values = torch.addmm(b, values, w).tanh()
            values = torch.addmm(now[-1][1], values, now[-1][0])
            optimizer.zero_grad()
            (torch.nn.functional.mse_loss(values, wanted, reduction="sum") * (0.5 / batch)).backward()
            optimizer.step()
        return [[p.detach().numpy() for p in layer] for layer in now]

    return fit


def with_scikit_learn(layers, x, t, batch):
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    t = t[:, 0] if t.shape[1] == 1 else t
    model = MLPRegressor(
        hidden_layer_sizes=[len(b) for _, b in layers[:-1]],
        activation="tanh",
        solver="sgd",
        alpha=0,
        batch_size=batch,
        learning_rate_init=RATE,
        momentum=0,
        nesterovs_momentum=False,
        shuffle=False,
        warm_start=True,
        n_iter_no_change=10**9,
    ).partial_fit(x, t)

    def fit(epochs):
        model.coefs_, model.intercepts_ = ([layer[part].copy() for layer in layers] for part in (0, 1))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.set_params(max_iter=epochs).fit(x, t)
        return list(zip(model.coefs_, model.intercepts_, strict=True))

    return fit


PEERS = {"JAX": with_jax, "PyTorch": with_torch, "scikit-learn": with_scikit_learn}


def seconds_per_epoch(fits, rounds=5, seconds=0.1):
    """The best of several rounds, in which the libraries take turns."""

    def timed(fit, epochs):
        began = time.perf_counter()
        fit(epochs)
        return (time.perf_counter() - began) / epochs

    counts = {name: max(int(seconds / timed(fit, 5)), 3) for name, fit in fits.items()}
    times = [{name: timed(fit, counts[name]) for name, fit in fits.items()} for _ in range(rounds)]
    return {name: min(each[name] for each in times) for name in fits}


def compare(sizes, count, batch, peers=PEERS):
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (count, sizes[0])) * min(1, 4 / np.sqrt(sizes[0]))
    t = np.sin(x @ rng.normal(size=(sizes[0], sizes[-1])))
    network = layered(sizes, "tanh", "linear")
    settings = {"optimizer": "sgd", "loss": "half_squared", "rate": RATE, "batch": batch}
    fits = {name: peer(layers_of(network, sizes), x, t, batch) for name, peer in peers.items()}

    run = Run(project_for(network, x, t, in_order=True, **settings), record=False)
    run.step("epoch", 3)
    ours = np.concatenate([p.ravel() for layer in layers_of(run.network(), sizes) for p in layer])
    gap = 0.0
    for name, fit in fits.items():
        theirs = np.concatenate([np.ravel(p) for layer in fit(3) for p in layer])
        np.testing.assert_allclose(theirs, ours, rtol=0, atol=1e-10, err_msg=name)
        gap = max(gap, abs(theirs - ours).max())

    run = Run(project_for(network, x, t, **settings), record=False)
    times = seconds_per_epoch({"ours": lambda epochs: run.step("epoch", epochs), **fits})
    assert not run.diverged
    work = f"An epoch of {'-'.join(map(str, sizes))}, {count:,} rows, batch {batch}"
    return work, times.pop("ours"), times, f"weights agree within {gap:.0e} after 3 epochs"


FIRST_RUN = """
import time
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.training.run import Run
project, began = project_for_data(generate("spirals", 250, 0.1), [8, 8]), time.perf_counter()
Run(project).step("epoch")
print(time.perf_counter() - began)
"""


def many_runs():
    x = np.random.default_rng(0).uniform(-1, 1, (1000, 10))
    project = project_for(layered([10, 16, 1]), x, x[:, :1] * x[:, 1:2] > 0)
    samples, settings = project.samples(), replace(resolve(project), decay_updates=4000)
    folds = [np.flatnonzero(np.arange(1000) % 5 != n % 5) for n in range(35)]
    plans = [RunPlan(project.network, replace(settings, l2=n / 1000), folds[n], 4000) for n in range(35)]
    return medians(lambda: train_many(samples, plans))[0]


def rows():
    first = float(subprocess.check_output([sys.executable, "-c", FIRST_RUN]))
    yield "The first epoch in a new process", first, {}, "Loading LLVM and compiling are included"
    yield "35 runs of 10-16-1, each 4,000 Adam steps on 800 rows", many_runs(), {}, "On every core"
    for shape in SHAPES:
        yield compare(*shape)
