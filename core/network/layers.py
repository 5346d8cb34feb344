"""Fully connected layers: building them and counting their parameters."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from .. import limits
from ..errors import BadInput, quoted
from ..formulas.activations import Activation
from ..text import counted
from .edits import Namer
from .layout import tidy
from .model import Network
from .node import Node
from .parts.uses import children, wires
from .pictures import PictureShape
from .starts import randomize


def parse_sizes(text: str) -> list[int]:
    """Read layer sizes from `8,8`, `8-8` or `8 8`. An empty text means no layers."""
    if not re.fullmatch(r"\s*([0-9]{1,9}(\s*[-–,;x×\s]\s*[0-9]{1,9})*[\s,]*)?", text):
        raise BadInput(f"{quoted(text)} is not a list of layer sizes. Try 8,8.")
    return [int(size) for size in re.findall(r"\d+", text)]


def pyramid_size(inputs: int, outputs: int) -> int:
    """Suggest the size of one hidden layer, by the rule of thumb √(inputs × outputs)."""
    return max(1, round(math.sqrt(inputs * outputs)))


def layered_parameters(sizes: Sequence[int], biases: bool = True) -> int:
    return sum((before + biases) * after for before, after in pairwise(sizes))


def check_sizes(sizes: Sequence[int]) -> None:
    if min(sizes) < 1:
        raise BadInput("Every layer needs at least one node.")
    limits.NODES.check(sum(sizes))
    limits.EDGES.check(layered_parameters(sizes, biases=False))


def layered(
    sizes: Sequence[int],
    activation: str = "tanh",
    output_activation: str = "sigmoid",
    seed: int = 0,
    biases: bool = True,
    own_activations: Sequence[Activation] = (),
) -> Network:
    """Build a tidy, fully connected network with seeded weights. `sizes` runs from inputs to outputs."""
    check_sizes(sizes)
    namer, bias = Namer(), 0.0 if biases else None
    nodes = [Node(namer.for_kind("input"), "input") for _ in range(sizes[0])]
    hidden = [namer.for_kind("hidden") for _ in range(sum(sizes[1:-1]))]
    outputs = ["y"] if sizes[-1] == 1 else [namer.for_kind("output") for _ in range(sizes[-1])]
    nodes += [Node(name, "hidden", activation, bias=bias) for name in hidden]
    nodes += [Node(name, "output", output_activation, bias=bias) for name in outputs]
    layers = np.split(np.arange(len(nodes)), np.cumsum(sizes[:-1]))
    sources = np.concatenate([np.tile(before, len(after)) for before, after in pairwise(layers)])
    targets = np.concatenate([np.repeat(after, len(before)) for before, after in pairwise(layers)])
    return tidy(randomize(Network.of(nodes, sources, targets, own_activations=own_activations), seed))


def parameter_counts(network: Network) -> tuple[int, int]:
    """Count the weights and the biases. An edge from a bias node counts as a bias, and a shared one once."""
    structure = network.structure
    counted_edges = network.shared.firsts & ~wires(network)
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
    weights, biases = parameter_counts(network)
    return f"{shape}  ·  {counted(weights, 'weight')} + {counted(biases, 'bias', 'biases')}"
