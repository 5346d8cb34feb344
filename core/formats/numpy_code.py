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
    variable,
)

_JOIN = "np.hstack({})"
_SETTLE = f'''def settle(s, size):
    """A sum that is only rounding error beside the size of its terms is 0, as it is on paper."""
    return np.where(abs(s) <= {TIE} * np.minimum(size, np.finfo(float).max), 0.0, s)'''
_DENSE = """def dense(x, weights, bias=0.0, bias_size=0.0):
    return settle(x @ weights.T + bias, abs(x) @ abs(weights).T + np.maximum(abs(bias), bias_size))"""
_PRODUCT = '''def product(x, weights, edges, bias=0.0):
    """Neurons that multiply their terms. Where there is no edge there is no factor."""
    terms = np.where(edges, x[:, None, :] * weights, 1.0).prod(axis=2)
    return {}'''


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
        constants.append(f"# Layer {number}: one row of weights for each neuron\n{_arrays(arrays)}")
        read = gathered(layer.reads, _JOIN)
        if layer.product or ties:
            sums = f"{'product' if layer.product else 'dense'}({read}, {', '.join(arrays)})"
        else:
            sums = f"{read} @ W{number}.T" + ("" if layer.biases is None else f" + B{number}")
        body.append(f"{variable(number)} = {activated(layer, sums, 'numpy')}")
    values = gathered(form.outputs, _JOIN)
    if scaled := scaling(network, network.outputs):
        constants.append(_arrays({"OUTPUT_OFFSET": scaled[0], "OUTPUT_SCALE": scaled[1]}))
        values += " * OUTPUT_SCALE + OUTPUT_OFFSET"

    functions = features + definitions(form, "numpy") + ([_SETTLE, _DENSE] if ties else [])
    if any(layer.product for layer in form.layers):
        functions.append(
            _PRODUCT.format("settle(terms + bias, abs(terms) + abs(bias))" if ties else "terms + bias")
        )
    imports = "import math\n\n" * any("math." in function for function in functions) + "import numpy as np"
    head = "\n\n".join(['"""A network made with Neurodraft. Call predict(rows)."""', imports, *constants])
    return module(head, [*functions, block("def predict(rows):", [*body, f"return {values}"])])


def _layer_arrays(layer: MatrixLayer, number: int, ties: bool) -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {f"W{number}": layer.weights}
    if layer.product:
        arrays[f"EDGES{number}"] = layer.present
    if layer.biases is not None:
        arrays[f"B{number}"] = layer.biases
        if ties and (layer.bias_sizes != abs(layer.biases)).any():
            arrays[f"B{number}_SIZE"] = layer.bias_sizes
    return arrays


def _arrays(arrays: dict[str, np.ndarray]) -> str:
    return "\n".join(f"{name} = np.array({literal(values)})" for name, values in arrays.items())
