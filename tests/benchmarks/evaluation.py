"""`evaluate` on 512 × 512 points, beside ONNX Runtime in float64 with as many threads.

Both are timed warm: ONNX Runtime with its session made, and Neurodraft with its code compiled. The notes
give the time of Neurodraft's first call, which compiles.
"""

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from timing import medians, seconds

from neurodraft.core import evaluate
from neurodraft.core.network.layers import layered

SHAPES = [2, 4, 2, 1], [2, 8, 8, 1], [2, *[8] * 6, 1], [2, 5, 7, 3, 1], [2, 32, 32, 1]


def onnx_session(network, threads):
    steps, constants, flowing = [], [], "rows"
    matrix = np.zeros((len(network.nodes),) * 2)
    matrix[network.sources, network.targets] = network.weights
    layers = network.structure.layers
    for n, (before, after) in enumerate(zip(layers, layers[1:], strict=False)):  # noqa: RUF007
        constants.append(numpy_helper.from_array(matrix[np.ix_(before, after)], f"w{n}"))
        constants.append(numpy_helper.from_array(network.biases[after], f"b{n}"))
        steps.append(helper.make_node("Gemm", [flowing, f"w{n}", f"b{n}"], [f"s{n}"]))
        steps.append(helper.make_node("Tanh", [f"s{n}"], [flowing := f"y{n}"]))
    ends = [
        [helper.make_tensor_value_info(name, TensorProto.DOUBLE, [None, None])] for name in ("rows", flowing)
    ]
    graph = helper.make_graph(steps, "network", *ends, constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def compare(shape, points):
    network = layered(shape, "tanh", "tanh")
    network = network.with_parameters(biases=np.random.default_rng(0).normal(size=len(network.nodes)))
    session = onnx_session(network, 1)

    def theirs():
        return session.run(None, {"rows": points})[0]

    first = seconds(lambda: evaluate(network, points))
    note = f"One thread each, warm. Our first call takes {first * 1e3:.0f} ms"
    np.testing.assert_allclose(evaluate(network, points), theirs(), rtol=0, atol=1e-13)
    ours, peer = medians(lambda: evaluate(network, points), theirs)
    return f"`evaluate` on 512 × 512, {'-'.join(map(str, shape))}", ours, {"ONNX Runtime": peer}, note


def rows():
    points = np.stack(np.meshgrid(*[np.linspace(-6, 6, 512)] * 2), axis=-1).reshape(-1, 2)
    for shape in SHAPES:
        yield compare(shape, points)
