"""Networks for tests, and a plain evaluator that shares no code with the product."""

import math
import random

import numpy as np

from neurodraft.core import Network, Node
from neurodraft.core.network import Labels
from neurodraft.core.network.layout import tidy

REFERENCE = {
    "step": lambda s: float(s >= 0),
    "step_strict": lambda s: float(s > 0),
    "sign": lambda s: 1.0 if s >= 0 else -1.0,
    "linear": lambda s: s,
    "sigmoid": lambda s: (1 + math.tanh(s / 2)) / 2,
    "tanh": math.tanh,
    "relu": lambda s: max(s, 0),
    "leaky_relu": lambda s: max(s, 0.01 * s),
    "gelu": lambda s: s * math.erfc(-s / math.sqrt(2)) / 2,
    "elu": lambda s: s if s > 0 else math.exp(s) - 1,
    "silu": lambda s: s * (1 + math.tanh(s / 2)) / 2,
    "softplus": lambda s: s if s > 40 else math.log(1 + math.exp(s)),
    "sine": math.sin,
    "square": lambda s: s**2,
    "gaussian": lambda s: math.exp(-(s**2)),
}
SMOOTH = [name for name in REFERENCE if name not in ("step", "step_strict", "sign")]


def build(nodes, edges=()):
    """Nodes are `Node`s or the names of inputs. Edges are (from, to, weight[, locked])."""
    nodes = [Node(node, "input") if isinstance(node, str) else node for node in nodes]
    index = {node.name: place for place, node in enumerate(nodes)}
    ends = [[index[edge[end]] for edge in edges] for end in (0, 1)]
    return tidy(
        Network.of(nodes, *ends, [edge[2] for edge in edges], [edge[3:] == (True,) for edge in edges])
    )


def xor():
    neurons = [
        Node("or", "hidden", "step", bias=-0.5),
        Node("and", "hidden", "step", bias=-1.5),
        Node("y", "output", "step", bias=-0.5),
    ]
    edges = [(x, h, 1) for h in ("or", "and") for x in ("x1", "x2")] + [("or", "y", 1), ("and", "y", -1)]
    return build(["x1", "x2", *neurons], edges)


def random_network(seed, inputs=3, hidden=8, outputs=2, activations=REFERENCE, output=None, products=True):
    """Skip edges, a bias node, locks, products, maxima and outputs that feed others, in shuffled order."""
    rng = random.Random(seed)
    nodes = [Node(f"x{i}", "input") for i in range(inputs)] + [Node("b", "bias", value=rng.uniform(-2, 2))]
    edges = []
    for i in range(hidden + outputs):
        kind = "hidden" if i < hidden else "output"
        activation = output if output and kind == "output" else rng.choice(list(activations))
        bias = rng.choice([None, rng.uniform(-1, 1), rng.uniform(-1, 1)])
        draw = rng.random() if products else 0.5
        combine = "product" if draw < 0.2 else "max" if draw > 0.85 else "sum"
        node = Node(f"{kind[0]}{i}", kind, activation, combine, bias, bias is not None and rng.random() < 0.2)
        feeders = [other for other in nodes if other.activation != "softmax"]
        for source in rng.sample(feeders, rng.randint(1, min(4, len(feeders)))):
            edges.append((source.name, node.name, rng.uniform(-1, 1), rng.random() < 0.15))
        nodes.append(node)
    rng.shuffle(nodes)
    rng.shuffle(edges)
    return build(nodes, edges)


def with_sharing(network, seed):
    """Share about half of the weights among three labels, and half of the biases among two."""
    rng = random.Random(seed)
    labels = Labels.of(rng.choice(["k", "u", "v", None, None, None]) for _ in network.weights)
    nodes = [
        n if n.bias is None else n.but(bias_shared=rng.choice(["k", "c", None, None])) for n in network.nodes
    ]
    return network.rebuilt(nodes, network.sources, network.targets, network.weights, network.locked, labels)


def reference_values(network, row):
    """Every node's value inside the network, by recursion over single numbers."""
    given = dict(zip(network.inputs.tolist(), row, strict=True))
    edges = list(
        zip(network.sources.tolist(), network.targets.tolist(), network.weights.tolist(), strict=True)
    )
    known = {}

    def total(index):
        node = network.nodes[index]
        terms = [weight * value(source) for source, target, weight in edges if target == index]
        combine = {"sum": math.fsum, "product": math.prod, "max": max}[node.combine]
        return (combine(terms) if terms else 0) + (node.bias or 0)

    def value(index):
        node = network.nodes[index]
        if node.kind == "input":
            return (given[index] - node.scaling.offset) / node.scaling.scale if node.scaling else given[index]
        if node.kind == "bias":
            return node.value
        if node.activation == "softmax":
            group = [place for place, other in enumerate(network.nodes) if other.activation == "softmax"]
            return 1 / sum(math.exp(total(place) - total(index)) for place in group)
        if index not in known:
            known[index] = REFERENCE[node.activation](total(index))
        return known[index]

    return [value(index) for index in range(len(network.nodes))]


def edge(network, source, target):
    ends = network.index(source), network.index(target)
    return int(np.flatnonzero((network.sources == ends[0]) & (network.targets == ends[1]))[0])
