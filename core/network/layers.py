"""Networks of layers: building them and counting their parameters."""

import math
from collections.abc import Sequence

import numpy as np

from .. import limits
from ..arrays import Bools
from ..errors import BadInput, quoted
from ..formulas.activations import Activation
from ..text import counted
from .edits import Namer
from .layer_specs import LayerSpec, edge_count, layer_shapes, parameter_count, parse_layers, shape_after
from .layout import tidy
from .map_layers import is_pooling
from .model import Network
from .node import Node
from .parts.uses import children, wires
from .pictures import PictureShape
from .recurrence.steps import steps_of
from .stack import Stack

Sizes = Sequence[LayerSpec | PictureShape]
"""A network's layers: the number of inputs or their picture's shape, the hidden layers, and the outputs."""


def parse_sizes(text: str) -> list[int]:
    """Read layer sizes from `8,8`, `8-8` or `8 8`. An empty text means no layers."""
    sizes = [layer for layer in parse_layers(text) if isinstance(layer, int)]
    if ":" in text:
        raise BadInput(f"{quoted(text)} is not a list of numbers. Try 8,8.")
    return sizes


def pyramid_size(inputs: int, outputs: int) -> int:
    """Suggest the size of one hidden layer, by the rule of thumb √(inputs × outputs)."""
    return max(1, round(math.sqrt(inputs * outputs)))


def _steps(sizes: Sizes) -> list[tuple[PictureShape, LayerSpec]]:
    """Pair each layer after the inputs with the shape of what it reads."""
    first, specs = sizes[0], [each for each in sizes[1:] if not isinstance(each, PictureShape)]
    if not (
        isinstance(first, int | PictureShape) and isinstance(sizes[-1], int) and len(specs) == len(sizes) - 1
    ):
        raise BadInput(
            "Give the inputs as a number or a picture, then the hidden layers, then a number of outputs."
        )
    return list(zip(layer_shapes(first, specs), specs, strict=False))


def layered_parameters(sizes: Sizes, biases: bool = True) -> int:
    return sum(parameter_count(shape, spec, biases) for shape, spec in _steps(sizes))


def check_sizes(sizes: Sizes) -> None:
    steps = _steps(sizes)
    limits.NODES.check(steps[0][0].size + sum(shape_after(*step).size for step in steps))
    limits.EDGES.check(sum(edge_count(*step) for step in steps))


def layered(
    sizes: Sizes,
    activation: str = "tanh",
    output_activation: str = "sigmoid",
    seed: int = 0,
    biases: bool = True,
    own_activations: Sequence[Activation] = (),
) -> Network:
    """Build a tidy network with seeded weights. A layer that is given as a number is fully connected."""
    check_sizes(sizes)
    steps, namer, bias = _steps(sizes), Namer(), 0.0 if biases else None
    shape, count = steps[0][0], shape_after(*steps[-1]).size
    pixels = shape.pixels() if isinstance(sizes[0], PictureShape) else [None] * shape.size
    inputs = [Node(namer.for_kind("input"), "input", pixel=pixel) for pixel in pixels]
    names = ["y"] if count == 1 else [namer.for_kind("output") for _ in range(count)]
    outputs = [Node(name, "output", output_activation, bias=bias) for name in names]
    stack = Stack(Network.of(inputs, own_activations=own_activations))
    layer = np.arange(shape.size).reshape(shape)
    for _, spec in steps[:-1]:
        layer = stack.add_layer(layer, spec, Node("", "hidden", activation, bias=bias))
    stack.join(layer, stack.add(outputs), count)
    return tidy(stack.network(seed))


def fixed_edges(network: Network) -> Bools:
    """Mark the edges whose weight is part of the design, and never learnt: parts' wires, and poolings."""
    return wires(network) | is_pooling(network)[network.targets]


def parameter_counts(network: Network) -> tuple[int, int]:
    """Count the weights and the biases. An edge from a bias node counts as a bias, and a shared one once."""
    structure = network.structure
    counted_edges = network.shared.firsts & ~fixed_edges(network)
    weights = int((counted_edges & ~structure.is_bias_edge).sum())
    biases = int((structure.bias_shared.firsts & structure.has_own_bias).sum())
    return weights, int(counted_edges.sum()) - weights + biases


def describe(network: Network) -> str:
    """Describe the size of a network, such as `2-2-1  ·  6 weights + 3 biases`."""
    sizes = [
        str(
            len(layer)
            if (picture := network.structure.picture_of(layer)) is None
            else PictureShape(*picture.shape)
        )
        for layer in network.structure.layers
    ]
    shape = "-".join(sizes if len(sizes) <= 10 else [*sizes[:5], "…", *sizes[-2:]])
    if network.structure.has_parts:  # its layers would be those of the ports
        counts = {"input": network.inputs, "part": children(network, ()), "output": network.outputs}
        shape = ", ".join(counted(len(items), noun) for noun, items in counts.items())
        shape = counted(len(steps), "step") if (steps := steps_of(network)) else shape
    weights, biases = parameter_counts(network)
    return f"{shape}  ·  {counted(weights, 'weight')} + {counted(biases, 'bias', 'biases')}"
