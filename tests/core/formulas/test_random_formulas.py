"""Random formulas give the same values in Python, in Neurodraft and in the exports, and the right slopes."""

import math
import random

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from neurodraft.core.formulas.arithmetic import compute
from neurodraft.core.formulas.derivatives import derivative
from neurodraft.core.formulas.exports import onnx_nodes, python_lines
from neurodraft.core.formulas.printing import as_text
from neurodraft.core.formulas.typed import Formula

PYTHON = {
    name: getattr(math, name)
    for name in ["sqrt", "exp", "log", "sin", "cos", "tan", "atan", "atan2", "tanh", "floor"]
}
PYTHON |= {"sigmoid": lambda x: 1 / (1 + math.exp(-x)), "IF": lambda test, a, b: a if test else b}
FORMS = (
    "#+# #-# #*# #/(2+(#)**2) -# (#) (#)**2 (#)**3 1.5**sin(#) (2+sin(#))**cos(#) sqrt(1+(#)**2) exp(cos(#))"
)
FORMS += (
    " log(1+exp(sin(#))) log(2+cos(#)) tan(tanh(#)) atan(#) atan2(#,0.3+#) tanh(#) abs(#) max(#,#) min(#,#)"
)
FORMS += " sigmoid(sin(#)) #/(1+exp(-sin(#))) (exp(tanh(#))-1) floor(0.37+#) IF(#>0.123,#,#) (-0.71<#<0.93)"
X = np.random.default_rng(0).uniform(-2, 2, 9)


def random_text(rng, depth):
    if not depth:
        return rng.choice(["x", "x", "x", "0.7", "2"])
    first, *rest = rng.choice(FORMS.split()).split("#")
    return first + "".join(random_text(rng, rng.randrange(depth)) + part for part in rest)


def in_python(text, xs):
    return [float(eval(text, PYTHON | {"x": x})) for x in xs.tolist()]


def in_numpy(tree):
    *steps, result = python_lines(tree, "numpy", {"x": "x"})
    exec("\n".join([*steps, f"y = {result}"]), scope := {"np": np, "math": math, "x": X})
    return scope["y"]


def in_onnx(tree):
    nodes, constants = [], []

    def op(operator, *operands, **attributes):
        names = [x if isinstance(x, str) else f"c{len(nodes)}_{n}" for n, x in enumerate(operands)]
        pairs = zip(operands, names, strict=True)
        constants.extend(numpy_helper.from_array(np.array(x), name) for x, name in pairs if x is not name)
        nodes.append(helper.make_node(operator, names, [f"n{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    last = op("Identity", onnx_nodes(tree, op, {"x": "x"}, 1e-12))
    ends = ([helper.make_tensor_value_info(name, TensorProto.DOUBLE, None)] for name in ("x", last))
    graph = helper.make_graph(nodes, "formula", *ends, constants)
    return ReferenceEvaluator(helper.make_model(graph)).run(None, {"x": X})[0]


@pytest.mark.parametrize("seed", range(10))
def test_random_formulas(seed):
    rng = random.Random(seed)
    for _ in range(30):
        text = random_text(rng, 4)
        formula, expected = Formula.parse(text), pytest.approx(in_python(text, X), rel=1e-9, abs=1e-12)
        assert formula.values({"x": X}) == expected, text
        assert in_numpy(formula.arithmetic) == expected, text
        assert in_onnx(formula.arithmetic) == pytest.approx(in_python(text, X), rel=1e-6, abs=1e-7), text
        slopes = (np.array(in_python(text, X + 1e-6)) - in_python(text, X - 1e-6)) / 2e-6
        found = compute(derivative(formula.tree, "x"), {"x": X}) + 0 * X
        assert found == pytest.approx(slopes, rel=1e-4, abs=1e-5), text
        if not {"|", "w"} & set(printed := as_text(formula.tree)):
            assert Formula.parse(printed).values({"x": X}) == expected, text


@pytest.mark.parametrize(
    "text, x, slope",
    [("x / (1 + exp(-x))", -800, 0), ("x * tanh(ln(1 + exp(x)))", 800, 1), ("sqrt(max(x, 0))", -1, 0),
     ("max(0, x)", 0, 0), ("x^2", -3, -6), ("if(x > 0, ln(x), x)", -2, 1)],
)  # fmt: skip
def test_slopes_at_awkward_places(text, x, slope):
    assert compute(derivative(Formula.parse(text).tree, "x"), {"x": np.float64(x)}) == slope
