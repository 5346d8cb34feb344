"""Writing a network as a Python file that needs only NumPy."""

import numpy as np

from ..compute.ties import TIE
from ..project import Project
from .python_text import activated, block, definitions, gathered, literal, module, names, variable
from .stages import Program, Stage, scaling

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
    program, ties = Program(network), network.structure.has_ties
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
    if scaled := scaling(network, network.inputs):
        constants.append(_arrays({"INPUT_OFFSET": scaled[0], "INPUT_SCALE": scaled[1]}))
        body.append("x = (x - INPUT_OFFSET) / INPUT_SCALE")
    for number, stage in enumerate(program.stages, 1):
        arrays = _stage_arrays(stage, number, ties)
        constants.append(f"# Layer {number}: one row of weights for each neuron\n{_arrays(arrays)}")
        read = gathered(stage.reads, _JOIN)
        if stage.product or ties:
            sums = f"{'product' if stage.product else 'dense'}({read}, {', '.join(arrays)})"
        else:
            sums = f"{read} @ W{number}.T" + ("" if stage.biases is None else f" + B{number}")
        body.append(f"{variable(number)} = {activated(stage, sums, 'numpy')}")
    values = gathered(program.outputs, _JOIN)
    if scaled := scaling(network, network.outputs):
        constants.append(_arrays({"OUTPUT_OFFSET": scaled[0], "OUTPUT_SCALE": scaled[1]}))
        values += " * OUTPUT_SCALE + OUTPUT_OFFSET"

    functions = definitions(program, "numpy") + ([_SETTLE, _DENSE] if ties else [])
    if any(stage.product for stage in program.stages):
        functions.append(
            _PRODUCT.format("settle(terms + bias, abs(terms) + abs(bias))" if ties else "terms + bias")
        )
    imports = "import math\n\n" * any("math." in function for function in functions) + "import numpy as np"
    head = "\n\n".join(['"""A network made with Neurodraft. Call predict(rows)."""', imports, *constants])
    return module(head, [*functions, block("def predict(rows):", [*body, f"return {values}"])])


def _stage_arrays(stage: Stage, number: int, ties: bool) -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {f"W{number}": stage.weights}
    if stage.product:
        arrays[f"EDGES{number}"] = stage.present
    if stage.biases is not None:
        arrays[f"B{number}"] = stage.biases
        if ties and (stage.bias_sizes != abs(stage.biases)).any():
            arrays[f"B{number}_SIZE"] = stage.bias_sizes
    return arrays


def _arrays(arrays: dict[str, np.ndarray]) -> str:
    return "\n".join(f"{name} = np.array({literal(values)})" for name, values in arrays.items())
