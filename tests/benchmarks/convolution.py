"""Epochs of convolutional networks, with plain SGD in float64 and a batch of 32, beside JAX and PyTorch.

Every library starts from the same weights and takes the same batches, and must end on the same weights.
JAX has the whole loop jitted. It runs with its own convolution, and also as a matrix product of patches.
"""

from functools import partial

import numpy as np
from epochs import RATE, seconds_per_epoch
from learning import project_for
from timing import medians

from neurodraft.core import evaluate
from neurodraft.core.network.layer_specs import Convolution, parse_layers
from neurodraft.core.network.layers import layered
from neurodraft.core.network.map_layers import map_layers
from neurodraft.core.network.pictures import PictureShape
from neurodraft.core.training.run import Run

BATCH = 32
LENET = "conv:6:5:1:2,pool:2,conv:16:5,pool:2,120,84"
NETWORKS = [
    (8, "conv:4:3,pool:2", 1024),
    (8, "conv:8:3:1:1,pool:2,conv:16:3,32", 1024),
    (16, "conv:8:3,pool:2", 512),
    (16, "conv:8:3:1:1,pool:2,conv:16:3:1:1,pool:2,32", 256),
    (28, LENET, 128),
]


def lenet():
    return layered([PictureShape(1, 28, 28), *parse_layers(LENET), 10], "relu", "softmax")


def parameters_of(network):
    """Per layer, its weights and biases in PyTorch's shapes. A pooling has none."""
    found, layers = map_layers(network), []
    for number, neurons in enumerate(network.structure.layers[1:], 1):
        if number not in found:
            weights = network.weights[np.isin(network.targets, neurons)].reshape(len(neurons), -1)
            layers.append([weights, network.biases[neurons]])
        elif found[number].is_convolution:
            layers.append([found[number].kernels(network), found[number].biases(network)])
        else:
            layers.append([])
    return layers


def with_jax(specs, layers, x, t, as_product):
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)

    def convolve(x, w, padding):
        if not as_product:
            order = "NHWC", "OIHW", "NHWC"
            return jax.lax.conv_general_dilated(
                x, w, (1, 1), [(padding, padding)] * 2, dimension_numbers=order
            )
        x, size = jnp.pad(x, [(0, 0), (padding, padding), (padding, padding), (0, 0)]), w.shape[-1]
        side = x.shape[1] - size + 1
        patches = jnp.concatenate([x[:, i : i + side, j : j + side] for i, j in np.ndindex(size, size)], -1)
        return patches @ w.transpose(2, 3, 1, 0).reshape(-1, len(w))

    def loss(layers, x, t):
        for number, (spec, layer) in enumerate(zip(specs, layers, strict=True), 1):
            if isinstance(spec, Convolution):
                x = jax.nn.relu(convolve(x, layer[0], spec.padding) + layer[1])
            elif isinstance(spec, int):
                x = (x.transpose(0, 3, 1, 2).reshape(BATCH, -1) if x.ndim == 4 else x) @ layer[0].T + layer[1]
                x = jax.nn.relu(x) if number < len(specs) else x
            else:
                x = x.reshape(BATCH, x.shape[1] // 2, 2, x.shape[2] // 2, 2, -1).max(axis=(2, 4))
        return -(t * jax.nn.log_softmax(x)).sum() / BATCH

    def step(layers, rows):
        return jax.tree.map(lambda p, g: p - RATE * g, layers, jax.grad(loss)(layers, *rows)), None

    @jax.jit
    def fit(layers, batches, epochs):
        return jax.lax.fori_loop(0, epochs, lambda _, now: jax.lax.scan(step, now, batches)[0], layers)

    batches = [jnp.asarray(table.reshape(-1, BATCH, *table.shape[1:])) for table in (x[..., None], t)]
    start = jax.tree.map(jnp.asarray, layers)
    return lambda epochs: jax.block_until_ready(fit(start, batches, epochs))


def with_torch(specs, layers, x, t):
    import torch
    from torch.nn import functional

    batches = list(
        zip(torch.tensor(x[:, None]).split(BATCH), torch.tensor(t.argmax(1)).split(BATCH), strict=True)
    )

    def fit(epochs):
        now = [[torch.tensor(p, requires_grad=True) for p in layer] for layer in layers]
        optimizer = torch.optim.SGD([p for layer in now for p in layer], RATE)
        for values, wanted in batches * epochs:
            for spec, layer in zip(specs[:-1], now, strict=False):
                if isinstance(spec, Convolution):
                    values = functional.conv2d(values, *layer, padding=spec.padding).relu()
                elif isinstance(spec, int):
                    values = functional.linear(values.flatten(1), *layer).relu()
                else:
                    values = functional.max_pool2d(values, 2)
            optimizer.zero_grad()
            functional.cross_entropy(functional.linear(values.flatten(1), *now[-1]), wanted).backward()
            optimizer.step()
        return [[p.detach().numpy() for p in layer] for layer in now]

    return fit


PEERS = {
    "JAX": partial(with_jax, as_product=False),
    "JAX on patches": partial(with_jax, as_product=True),
    "PyTorch": with_torch,
}


def compare(side, hidden, count, peers=PEERS):
    rng, specs = np.random.default_rng(0), [*parse_layers(hidden), 10]
    x, t = rng.random((count, side, side)), np.eye(10)[np.arange(count) % 10]
    network = layered([PictureShape(1, side, side), *specs], "relu", "softmax")
    settings = {"optimizer": "sgd", "loss": "cross_entropy", "rate": RATE, "batch": BATCH}
    fits = {name: peer(specs, parameters_of(network), x, t) for name, peer in peers.items()}

    def flat(layers):
        return np.concatenate([np.ravel(p) for layer in layers for p in layer])

    run = Run(project_for(network, x.reshape(count, -1), t, in_order=True, **settings), record=False)
    run.step("epoch")
    gap = max(
        (abs(flat(fit(1)) - flat(parameters_of(run.network()))).max() for fit in fits.values()), default=0
    )
    assert gap < 1e-10, gap

    run = Run(project_for(network, x.reshape(count, -1), t, **settings), record=False)
    times = seconds_per_epoch({"ours": lambda epochs: run.step("epoch", epochs), **fits}, rounds=3)
    assert not run.diverged
    work = f"An epoch of {hidden} on {count:,} pictures of {side}×{side}"
    return work, times.pop("ours"), times, f"weights agree within {gap:.0e} after an epoch"


def rows():
    for network in NETWORKS:
        yield compare(*network)
    for count in (1, 10_000):
        pictures = np.random.default_rng(0).random((count, 784))
        yield (
            f"LeNet-5's outputs for {count:,} of 28×28",
            medians(partial(evaluate, lenet(), pictures), rounds=3)[0],
            {},
            "",
        )
