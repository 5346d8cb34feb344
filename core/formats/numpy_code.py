"""Writing a network as a Python file that needs only NumPy."""

import numpy as np

from ..formulas.operations import TIE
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
    operand,
    variable,
)

_SETTLE = f'''def settle(s, size):
    """A sum that is only rounding error beside the size of its terms is 0, as it is on paper."""
    return np.where(abs(s) <= {TIE} * np.minimum(size, np.finfo(float).max), 0.0, s)'''
_DENSE = """def dense(x, weights, bias=0.0, bias_size=0.0):
    return settle(x @ weights.T + bias, abs(x) @ abs(weights).T + np.maximum(abs(bias), bias_size))"""
_COMBINING = {
    "product": '''def product(x, weights, edges, bias=0.0):
    """Neurons that multiply their terms. Where there is no edge there is no factor."""
    terms = np.where(edges, x[:, None, :] * weights, 1.0).prod(axis=2)
    return {}''',
    "max": '''def largest(x, weights, edges, bias=0.0):
    """Neurons that take the largest of their terms. Where there is no edge there is no term."""
    terms = np.where(edges, x[:, None, :] * weights, -np.inf).max(axis=2)
    return {}''',
}
_PATCHES = '''def patches(x, size, stride=(1, 1), padding=((0, 0), (0, 0)), fill=0.0):
    """Cut pictures into patches: (rows, channels, down, across, patch height, patch width)."""
    x = np.pad(x, [(0, 0), (0, 0), *padding], constant_values=fill)
    return np.lib.stride_tricks.sliding_window_view(x, size, axis=(2, 3))[:, :, :: stride[0], :: stride[1]]'''
_CONVOLVE = '''def convolve(x, kernels, bias=0.0, **window):
    """Slide each filter's kernel over the pictures, which makes one feature map for each filter."""
    cut = patches(x, kernels.shape[2:], **window)
    return np.einsum("rcyxij,fcij->rfyx", cut, kernels, optimize=True) + np.reshape(bias, (-1, 1, 1))'''


def numpy_code(project: Project) -> bytes:
    network = project.network
    form, ties = MatrixForm(network), network.structure.has_ties
    constants = [names(network)]
    body = [
        '"""The outputs, of shape (rows, outputs), for inputs of shape (rows, inputs)."""',
        "x = np.atleast_2d(np.asarray(rows, dtype=float))",
        "if x.shape[1:] != (len(INPUTS),):",
        '    raise ValueError(f"Expected the shape (rows, {len(INPUTS)}), not {x.shape}")',
    ]
    if not np.isnan(fills := network.structure.fills).all():
        constants.append(_arrays({"INPUT_FILL": fills}) + "  # for missing values")
        body.append("x = np.where(np.isnan(x), INPUT_FILL, x)")
    features, joining = feature_code(network, "numpy")
    body += joining
    if scaled := scaling(network, network.structure.input_layer):
        constants.append(_arrays({"INPUT_OFFSET": scaled[0], "INPUT_SCALE": scaled[1]}))
        body.append("x = (x - INPUT_OFFSET) / INPUT_SCALE")
    for number, layer in enumerate(form.layers, 1):
        arrays = _layer_arrays(layer, number, ties)
        if arrays:
            each = "one kernel for each filter" if layer.sliding else "one row of weights for each neuron"
            constants.append(f"# Layer {number}: {each}\n{_arrays(arrays)}")
        sums = _sums(layer, operand(form, layer, "numpy"), list(arrays), ties)
        body.append(f"{variable(number)} = {activated(layer, sums, 'numpy')}")
    values = gathered(form, form.outputs, "numpy")
    if scaled := scaling(network, network.outputs):
        constants.append(_arrays({"OUTPUT_OFFSET": scaled[0], "OUTPUT_SCALE": scaled[1]}))
        values += " * OUTPUT_SCALE + OUTPUT_OFFSET"

    functions = features + definitions(form, "numpy") + ([_SETTLE, _DENSE] if ties else [])
    for combine in sorted({layer.combine for layer in form.layers if not layer.sliding} - {"sum"}):
        sums = "settle(terms + bias, abs(terms) + abs(bias))" if ties else "terms + bias"
        functions.append(_COMBINING[combine].format(sums))
    slidings = [layer.sliding for layer in form.layers if layer.sliding]
    functions += [_PATCHES] * bool(slidings) + [_CONVOLVE] * any(not each.is_pooling for each in slidings)
    imports = "import math\n\n" * any("math." in function for function in functions) + "import numpy as np"
    head = "\n\n".join(['"""A network made with Neurodraft. Call predict(rows)."""', imports, *constants])
    return module(head, [*functions, block("def predict(rows):", [*body, f"return {values}"])])


def _sums(layer: MatrixLayer, read: str, arrays: list[str], ties: bool) -> str:
    """Write a layer's sums. `arrays` are the names of its numbers."""
    if not layer.sliding:
        if layer.combine == "sum" and not ties:
            return " + ".join([f"{read} @ {arrays[0]}.T", *arrays[1:]])
        function = {"sum": "dense", "product": "product", "max": "largest"}[layer.combine]
        return f"{function}({', '.join([read, *arrays])})"
    patches = layer.sliding.patches
    window = f", stride={patches.stride}" * (patches.stride != (1, 1))
    window += f", padding={tuple((each.before, each.after) for each in patches)}" * any(patches.padding)
    if layer.combine == "max":
        window += ", fill=-np.inf" * any(patches.padding)
        return f"patches({read}, {patches.size}{window}).max(axis=(4, 5))"
    if layer.sliding.is_pooling:
        call = f"patches({{}}, {patches.size}{window}).mean(axis=(4, 5))"
    else:
        call = f"convolve({{}}{window})"
    sums, sizes = (call.format(", ".join(map(form.format, [read, *arrays]))) for form in ("{}", "abs({})"))
    return f"settle({sums}, {sizes})" if ties else sums


def _layer_arrays(layer: MatrixLayer, number: int, ties: bool) -> dict[str, np.ndarray]:
    if layer.sliding and layer.sliding.is_pooling:
        return {}
    arrays: dict[str, np.ndarray] = {f"W{number}": layer.weights}
    if layer.combine != "sum":
        arrays[f"EDGES{number}"] = layer.present
    if layer.biases is not None:
        arrays[f"B{number}"] = layer.biases
        if ties and layer.combine == "sum" and (layer.bias_sizes != abs(layer.biases)).any():
            arrays[f"B{number}_SIZE"] = layer.bias_sizes
    return arrays


def _arrays(arrays: dict[str, np.ndarray]) -> str:
    return "\n".join(f"{name} = np.array({literal(values)})" for name, values in arrays.items())
