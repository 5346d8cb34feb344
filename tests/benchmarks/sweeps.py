"""128 networks of plain SGD in float64, beside the quicker of one `jax.vmap` and two in two threads.

Both start from the same weights, and must end on the same weights. Only Neurodraft's timed runs also shuffle
the rows, set each run up and build its network. Compiling is not timed.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from epochs import RATE, jax_fit, layers_of
from learning import project_for
from timing import medians

from neurodraft.core.network.layers import layered
from neurodraft.core.network.starts import randomize
from neurodraft.core.training.defaults import resolve
from neurodraft.core.training.many_runs import RunPlan, finished_runs, train_many

NETWORKS = 128
SHAPES = [
    ([2, 3, 1], 4, 4),
    ([2, 4, 2, 1], 250, 10),
    ([2, 8, 8, 1], 250, 10),
    ([2, 12, 1], 256, 32),
    ([2, 24, 24, 1], 200, 20),
]


def with_vmap(starts, x, t, batch, threads):
    import jax

    fit, batches = jax_fit(x, t, batch)
    fit, pool = jax.jit(jax.vmap(fit, (0, None, None))), ThreadPoolExecutor(threads)
    parts = [starts[n::threads] for n in range(threads)]
    parts = [jax.tree.map(lambda *each: jax.numpy.stack(each), *part) for part in parts]
    return lambda epochs: list(
        pool.map(lambda part: jax.block_until_ready(fit(part, batches, epochs)), parts)
    )


def compare(sizes, count, batch):
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (count, sizes[0]))
    t = np.sin(x @ rng.normal(size=(sizes[0], sizes[-1])))
    options = {"optimizer": "sgd", "loss": "half_squared", "rate": RATE, "batch": batch}
    project = project_for(layered(sizes, "tanh", "linear"), x, t, **options)
    samples, settings = project.samples(), resolve(project)
    starts = [randomize(project.network, seed) for seed in range(NETWORKS)]

    def ours(epochs, in_order=False):
        each = [replace(settings, epochs=epochs, in_order=in_order, seed=seed) for seed in range(NETWORKS)]
        return train_many(samples, list(map(RunPlan, starts, each)))

    layers = [layers_of(start, sizes) for start in starts]
    fits = {f"jax.vmap in {n}": with_vmap(layers, x, t, batch, n) for n in (1, 2)}
    theirs = fits["jax.vmap in 1"](3)[0]
    for run, network in enumerate(ours(3, in_order=True)):
        for own, other in zip(layers_of(network, sizes), theirs, strict=True):
            np.testing.assert_allclose(own[0], other[0][run], rtol=0, atol=1e-10)
    epochs = 20_000 // (count // batch) // (4 if sizes[1] > 20 else 1)
    spent = medians(*(lambda fit=fit: fit(epochs) for fit in (ours, *fits.values())), rounds=1)
    times = dict(zip(("ours", *fits), np.array(spent) / epochs, strict=True))
    work = f"An epoch of {NETWORKS} networks {'-'.join(map(str, sizes))}, {count} rows, batch {batch}"
    return (
        work,
        times.pop("ours"),
        times,
        f"Over {epochs:,} epochs, with {medians(lambda: ours(0))[0] * 1e3:.0f} ms of setting up",
    )


def xor_runs(curve_points):
    project = project_for(layered([2, 3, 1]), [[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]])
    samples, settings = project.samples(), replace(resolve(project), epochs=2000)
    plans = [RunPlan(randomize(project.network, seed), settings) for seed in range(400)]
    return medians(lambda: list(finished_runs(samples, plans, curve_points=curve_points)), rounds=3)[0]


def rows():
    note = f"With curves of 50 points, {xor_runs(50) * 1e3:.0f} ms"
    yield "400 runs of XOR, 2,000 epochs of Adam each", xor_runs(0), {}, note
    for shape in SHAPES:
        yield compare(*shape)
