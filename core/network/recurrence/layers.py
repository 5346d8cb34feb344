"""Recurrent networks of fully connected layers."""

from collections.abc import Sequence

from ...errors import BadInput
from ..edits import Namer
from ..layer_specs import LayerSpec
from ..layers import layered
from ..model import Network
from ..node import OUTPUT_FIELDS, Node
from ..parts.ports import short_name
from .loops import unroll
from .steps import inputs_of, is_last_only, steps_of


def recurrent_layers(
    ends: Network, hidden: Sequence[LayerSpec], activation: str, count: int, last_only: bool
) -> Network:
    """Put layers between the inputs and the outputs of `ends`, and unroll that over `count` steps.

    Each hidden layer reads its own values of the step before. Without hidden layers, the outputs do that.
    """
    if not all(isinstance(size, int) for size in hidden):
        raise BadInput("The layers of a recurrent network are plain sizes, such as 8.")
    plain = layered([len(ends.inputs), *hidden, len(ends.outputs)], "linear", "linear")
    namer = Namer(ends.nodes)
    middle = (
        n.but(name=namer.like(n.name), activation=activation) for n in plain.nodes_at(plain.structure.hidden)
    )
    nodes = [*ends.nodes_at(ends.inputs), *middle, *ends.nodes_at(ends.outputs)]
    nodes = [node.but(position=model.position) for node, model in zip(nodes, plain.nodes, strict=True)]
    network = ends.rebuilt(nodes, plain.sources, plain.targets, plain.weights, plain.locked)
    layers = plain.structure.layers[1:-1] or [plain.outputs]
    return unroll(network, [(layer, layer) for layer in layers], count, last_only)


def with_recurrent_layers(network: Network, hidden: Sequence[LayerSpec], activation: str) -> Network:
    """Put these layers in place of what an unrolled network's steps hold. It reads the same columns."""
    steps = steps_of(network)
    inputs = [Node(f"x{n + 1}", "input") for n in range(len(inputs_of(network, steps, 1)))]
    last = [node for node in network.nodes_at(steps[-1]) if node.kind == "output"]
    namer = Namer(inputs)
    outputs = [Node(namer.like(short_name(n)), "output", n.activation, bias=0.0, slope=n.slope) for n in last]
    if inputs and outputs:
        ends = Network.of(inputs + outputs, own_activations=network.own_activations)
        result = recurrent_layers(ends, hidden, activation, len(steps), is_last_only(network))
        if (len(result.inputs), len(result.outputs)) == (len(network.inputs), len(network.outputs)):
            return _with_ends_of(network, result)
    raise BadInput("This network has inputs or outputs outside its steps, so its layers cannot be replaced.")


def _with_ends_of(model: Network, network: Network) -> Network:
    nodes = list(network.nodes)
    for index, node in zip(network.inputs.tolist(), model.nodes_at(model.inputs), strict=True):
        nodes[index] = node.but(id=nodes[index].id, position=nodes[index].position)
    for index, node in zip(network.outputs.tolist(), model.nodes_at(model.outputs), strict=True):
        fields = "name", "dated", *OUTPUT_FIELDS
        nodes[index] = nodes[index].but(**{field: getattr(node, field) for field in fields})
    return network.with_nodes(nodes)
