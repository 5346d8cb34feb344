"""Writing a network as a Python file with a trainable PyTorch module."""

import numpy as np

from ..formulas.operations import TIE, TIE_FLOAT32
from ..project import Project
from .matrix_layers import MatrixForm, MatrixLayer, scaling
from .python_text import (
    activated,
    block,
    definitions,
    feature_code,
    gathered,
    literal,
    module,
    names,
    variable,
)

_JOIN = "torch.cat({}, dim=1)"
_LINEAR = '''def linear(weight, bias=None, kind=nn.Linear):
    """A layer that starts from these numbers."""
    layer = kind(len(weight[0]), len(weight), bias=bias is not None, dtype=torch.float64)
    layer.weight = nn.Parameter(torch.tensor(weight, dtype=torch.float64))
    if bias is not None:
        layer.bias = nn.Parameter(torch.tensor(bias, dtype=torch.float64))
    return layer'''
_HOLD = '''class Held(nn.Module):
    """Keeps the entries that are not free at their first values, whatever the optimizer does."""

    def __init__(self, values, free):
        super().__init__()
        self.register_buffer("values", values.detach().clone())
        self.register_buffer("free", torch.tensor(free, dtype=torch.bool))

    def forward(self, trained):
        return torch.where(self.free, trained, self.values)


def hold(layer, name, free):
    """Train only where `free` is 1. The rest is locked, or absent and so 0."""
    nn.utils.parametrize.register_parametrization(layer, name, Held(getattr(layer, name), free))'''
_PRODUCT = '''class Product(nn.Linear):
    """Neurons that multiply their terms. Where there is no edge there is no factor."""

    def forward(self, x):
        terms = torch.where(self.edges, x[:, None, :] * self.weight, 1.0).prod(dim=2)
        return terms if self.bias is None else terms + self.bias'''
_SETTLED = '''def settled(layer, x, tie, bias_size=0.0):
    """The layer's sums. One that is only rounding error beside its terms is 0, as it is on paper."""
    s, bias = layer(x), x.new_zeros(1) if layer.bias is None else layer.bias
    size = {}x.abs() @ layer.weight.abs().T
    size = size + torch.maximum(bias.abs(), x.new_tensor(bias_size))
    return s - torch.where(s.abs() <= tie * size.clamp(max=torch.finfo(s.dtype).max), s, 0.0).detach()'''
_PREDICT = '''def predict(rows):
    """The outputs with the exported weights, as an array of shape (rows, outputs)."""
    with torch.no_grad():
        return Network()(torch.atleast_2d(torch.as_tensor(rows, dtype=torch.float64))).numpy()'''


def torch_code(project: Project) -> bytes:
    network = project.network
    form, ties = MatrixForm(network), network.structure.has_ties
    setup = ["super().__init__()"]
    forward = ["x = rows.to(self.layer1.weight.dtype)"]
    if ties:
        forward.append(f"tie = {TIE_FLOAT32} if torch.float32 in (rows.dtype, x.dtype) else {TIE}")
    if not np.isnan(fills := network.structure.fills).all():
        setup += _buffers(input_fill=fills)
        forward.append("x = torch.where(x.isnan(), self.input_fill, x)")
    features, joining = feature_code(network, "torch")
    forward += joining
    if scaled := scaling(network, network.structure.input_layer):
        setup += _buffers(input_offset=scaled[0], input_scale=scaled[1])
        forward.append("x = (x - self.input_offset) / self.input_scale")
    for number, layer in enumerate(form.layers, 1):
        name, read = f"self.layer{number}", gathered(layer.reads, _JOIN)
        setup += _layer(name, layer)
        split = layer.biases is not None and (layer.bias_sizes != abs(layer.biases)).any()
        sizes = f", {layer.bias_sizes.tolist()}" if split else ""
        sums = f"settled({name}, {read}, tie{sizes})" if ties else f"{name}({read})"
        forward.append(f"{variable(number)} = {activated(layer, sums, 'torch')}")
    values = gathered(form.outputs, _JOIN)
    if scaled := scaling(network, network.outputs):
        setup += _buffers(output_offset=scaled[0], output_scale=scaled[1])
        values = f"({values} * self.output_scale + self.output_offset)"
    forward.append(f"return {values}.to(torch.result_type(rows, 1.0))")

    products = any(layer.product for layer in form.layers)
    helpers = [_LINEAR, *features, *definitions(form, "torch")]
    helpers += [_HOLD] * any(line.startswith("hold(") for line in setup) + [_PRODUCT] * products
    helpers += [_SETTLED.format("(s - bias).abs() if isinstance(layer, Product) else " * products)] * ties
    members = [
        '"""Takes shape (rows, inputs), and gives shape (rows, outputs) in the same precision."""',
        block("def __init__(self):", setup),
        block("def forward(self, rows):", forward),
    ]
    head = '"""A network made with Neurodraft. Network() is a trainable module."""\n\n'
    head += f"import torch\nfrom torch import nn\n\n{names(network)}"
    return module(head, [*helpers, block("class Network(nn.Module):", ["\n\n".join(members)]), _PREDICT])


def _buffers(**arrays: np.ndarray) -> list[str]:
    return [
        f'self.register_buffer("{name}", torch.tensor({literal(values)}, dtype=torch.float64))'
        for name, values in arrays.items()
    ]


def _layer(name: str, layer: MatrixLayer) -> list[str]:
    arguments, free = [f"weight={literal(layer.weights)},"], {"weight": layer.free}
    if layer.biases is not None:
        arguments.append(f"bias={literal(layer.biases)},")
        free["bias"] = layer.free_biases
    lines = [block(f"{name} = linear(", arguments + ["kind=Product,"] * layer.product), ")"]
    if layer.product:
        lines.append(f'{name}.register_buffer("edges", torch.tensor({literal(layer.present)}))')
    for part, mask in free.items():
        if not mask.any():
            lines.append(f"{name}.{part}.requires_grad_(False)")
        elif not mask.all():
            lines.append(f'hold({name}, "{part}", free={literal(mask.astype(int))})')
    return lines
