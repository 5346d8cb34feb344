"""Random convolutional networks, and their outputs by plain loops over pictures."""

import random

import numpy as np

from neurodraft.core import BadInput
from neurodraft.core.network.layer_specs import Convolution, Pooling
from neurodraft.core.network.layers import layered
from neurodraft.core.network.pictures import PictureShape


def random_stack(seed, activation="tanh"):
    """Return a network and its sizes, with any channels, strides and padding, and biases that are not 0."""
    rng = random.Random(seed)

    def sides():
        size = rng.randint(1, 3), rng.randint(1, 3)
        return size, (rng.randint(1, 2), rng.randint(1, 3)), tuple(rng.randrange(n) for n in size * 2)

    while True:
        (size, stride, padding), kind = sides(), rng.choice(["max", "mean"])
        sizes = [PictureShape(rng.randint(1, 3), rng.randint(6, 9), rng.randint(7, 12))]
        sizes += [Convolution(rng.randint(1, 7), *sides()), Pooling(size, kind, stride, padding)]
        sizes += [Convolution(rng.randint(1, 5), *sides())] * (seed % 2) + [2]
        try:
            network = layered(sizes, activation, "linear", seed)
        except BadInput:
            continue
        # A patch that never lies wholly on its picture is the same as a smaller one.
        shapes = [network.structure.picture_of(layer).shape for layer in network.structure.layers[:-1]]
        if min(min(shape[1:]) for shape in shapes) >= 3:
            biases = np.random.default_rng(seed).uniform(-1, 1, len(network.nodes))
            return network.with_parameters(biases=biases), sizes


def reference_outputs(network, sizes, rows):
    """Take the kernels from the order of the labels, and not from the product's recognition."""
    weights = iter(
        network.weights[[network.shared.codes.tolist().index(n) for n in range(len(network.shared.names))]]
    )
    biases = iter({node.bias_shared: node.bias for node in network.nodes if node.bias_shared}.values())
    x = rows.reshape(len(rows), *sizes[0])
    for spec in sizes[1:-1]:
        (height, width), (down, across), (top, left, bottom, right) = spec.size, spec.stride, spec.padding
        kind = getattr(spec, "kind", "conv")
        x = np.pad(
            x, [(0, 0), (0, 0), (top, bottom), (left, right)], constant_values=-np.inf if kind == "max" else 0
        )
        patches = np.array(
            [
                [x[..., i : i + height, j : j + width] for j in range(0, x.shape[3] - width + 1, across)]
                for i in range(0, x.shape[2] - height + 1, down)
            ]
        )
        if kind == "conv":
            shape = spec.filters, x.shape[1], height, width
            kernels = np.fromiter(weights, float, np.prod(shape)).reshape(shape)
            sums = np.einsum("ijrchw,fchw->ijrf", patches, kernels) + np.fromiter(biases, float, spec.filters)
            x = np.tanh(sums).transpose(2, 3, 0, 1)
        else:
            x = getattr(patches, kind)(axis=(4, 5)).transpose(2, 3, 0, 1)
    last = network.weights[np.isin(network.targets, network.outputs)].reshape(sizes[-1], -1)
    return x.reshape(len(rows), -1) @ last.T + network.biases[network.outputs]
