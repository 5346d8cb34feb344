"""Writing a network as a Python file with a trainable PyTorch module."""

import numpy as np

from ..formulas.operations import TIE, TIE_FLOAT32
from ..project import Project
from .matrix_layers import MatrixForm, MatrixLayer, Sliding, scaling
from .python_text import (
    activated,
    block,
    definitions,
    feature_code,
    gathered,
    literal,
    module,
    names,
    operand,
    variable,
)
from .torch_sharing import SHARE, SharedParameters

_STARTING = '''def starting_from(layer, weight, bias):
    """Give a layer these numbers."""
    layer.weight = nn.Parameter(torch.tensor(weight, dtype=torch.float64))
    layer.bias = None if bias is None else nn.Parameter(torch.tensor(bias, dtype=torch.float64))
    return layer'''
_LINEAR = """def linear(weight, bias=None, kind=nn.Linear):
    return starting_from(kind(len(weight[0]), len(weight)), weight, bias)"""
_CONVOLUTION = """def convolution(weight, bias=None, **window):
    filters, channels, *size = torch.tensor(weight).shape
    return starting_from(nn.Conv2d(channels, filters, size, **window), weight, bias)"""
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
_COMBINING = {
    "product": '''class Product(nn.Linear):
    """Neurons that multiply their terms. Where there is no edge there is no factor."""

    def forward(self, x):
        terms = torch.where(self.edges, x[:, None, :] * self.weight, 1.0).prod(dim=2)
        return terms if self.bias is None else terms + self.bias''',
    "max": '''class Max(nn.Linear):
    """Neurons that take the largest of their terms. Where there is no edge there is no term."""

    def forward(self, x):
        terms = torch.where(self.edges, x[:, None, :] * self.weight, -torch.inf).max(dim=2).values
        return terms if self.bias is None else terms + self.bias''',
}
_SETTLED = '''def settled(layer, x, tie, bias_size=0.0):
    """The layer's sums. One that is only rounding error beside its terms is 0, as it is on paper."""
    s, bias = layer(x), getattr(layer, "bias", None)
    bias = x.new_zeros(1) if bias is None else bias.view(-1, *[1] * (s.dim() - 2))
    if hasattr(layer, "edges"):
        size = (s - bias).abs()
    elif isinstance(layer, nn.Linear):
        size = x.abs() @ layer.weight.abs().T
    elif isinstance(layer, nn.Conv2d):
        size = nn.functional.conv2d(x.abs(), layer.weight.abs(), None, layer.stride, layer.padding)
    else:
        size = layer(x.abs())
    size = size + torch.maximum(bias.abs(), x.new_tensor(bias_size))
    return s - torch.where(s.abs() <= tie * size.clamp(max=torch.finfo(s.dtype).max), s, 0.0).detach()'''
_PREDICT = '''def predict(rows):
    """The outputs with the exported weights, as an array of shape (rows, outputs)."""
    with torch.no_grad():
        return Network()(torch.atleast_2d(torch.as_tensor(rows, dtype=torch.float64))).numpy()'''


def torch_code(project: Project) -> bytes:
    network = project.network
    form, ties = MatrixForm(network), network.structure.has_ties
    setup, shared = ["super().__init__()"], SharedParameters(form)
    weighted = [
        n for n, layer in enumerate(form.layers, 1) if not (layer.sliding and layer.sliding.is_pooling)
    ]
    forward = [f"x = rows.to({f'self.layer{weighted[0]}.weight.dtype' if weighted else 'torch.float64'})"]
    if shared.labels:
        setup.append(f"self.shared_labels = {literal(shared.labels)}")
        setup.append(
            f"self.shared = nn.Parameter(torch.tensor({literal(shared.values)}, dtype=torch.float64))"
        )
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
        name, read = f"self.layer{number}", operand(form, layer, "torch")
        setup += _layer(name, layer, shared)
        if layer.sliding and not _pads_itself(layer.sliding):
            (top, left, bottom, right), fill = layer.sliding.patches.padding, ", value=-torch.inf"
            read = f"nn.functional.pad({read}, {left, right, top, bottom}{fill * (layer.combine == 'max')})"
        split = layer.biases is not None and (layer.bias_sizes != abs(layer.biases)).any()
        sizes = f", {layer.bias_sizes.tolist()}" if split else ""
        can_tie = ties and not (layer.sliding and layer.combine == "max")  # a pooled maximum is exact
        sums = f"settled({name}, {read}, tie{sizes})" if can_tie else f"{name}({read})"
        forward.append(f"{variable(number)} = {activated(layer, sums, 'torch')}")
    values = gathered(form, form.outputs, "torch")
    if scaled := scaling(network, network.outputs):
        setup += _buffers(output_offset=scaled[0], output_scale=scaled[1])
        values = f"({values} * self.output_scale + self.output_offset)"
    forward.append(f"return {values}.to(torch.result_type(rows, 1.0))")

    helpers = [_STARTING, *features, *definitions(form, "torch")]
    calls = {" = linear(": _LINEAR, " = convolution(": _CONVOLUTION, "hold(self": _HOLD, "share(self": SHARE}
    helpers += [helper for call, helper in calls.items() if any(call in line for line in setup)]
    combines = {layer.combine for layer in form.layers if not layer.sliding}
    helpers += [helper for combine, helper in _COMBINING.items() if combine in combines] + [_SETTLED] * ties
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


def _pads_itself(sliding: Sliding) -> bool:
    """Tell whether PyTorch's module takes this padding: the same on both sides, and small for a pooling."""
    return all(
        each.before == each.after and not (sliding.is_pooling and 2 * each.before > each.size)
        for each in sliding.patches
    )


def _window(sliding: Sliding) -> str:
    patches = sliding.patches
    pads = any(patches.padding) and _pads_itself(sliding)
    return f"stride={patches.stride}" + f", padding={patches.padding[:2]}" * pads


def _layer(name: str, layer: MatrixLayer, shared: SharedParameters) -> list[str]:
    sliding = layer.sliding
    if sliding and sliding.is_pooling:
        pool = "MaxPool2d" if layer.combine == "max" else "AvgPool2d"
        return [f"{name} = nn.{pool}({sliding.patches.size}, {_window(sliding)})"]
    parts = {"weight": shared.weights_of(layer)}
    if layer.biases is not None:
        parts["bias"] = shared.biases_of(layer)
    arguments = [f"{part}={literal(values)}," for part, (values, _, _) in parts.items()]
    arguments += [f"{_window(sliding)},"] if sliding else []
    arguments += [f"kind={layer.combine.title()},"] * (layer.combine != "sum")
    lines = [block(f"{name} = {'convolution' if sliding else 'linear'}(", arguments), ")"]
    if layer.combine != "sum":
        lines.append(f'{name}.register_buffer("edges", torch.tensor({literal(layer.present)}))')
    for part, (_, free, uses) in parts.items():
        if not free.any():
            lines.append(f"{name}.{part}.requires_grad_(False)")
        elif not free.all():
            lines.append(f'hold({name}, "{part}", free={literal(free.astype(int))})')
        if uses:
            lines.append(f'share({name}, "{part}", self.shared, uses={literal(uses)})')
    return lines
