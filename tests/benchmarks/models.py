"""ONNX models in and out, from Python and as a whole command."""

import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from commands import NEURODRAFT
from convolution import lenet
from timing import medians

from neurodraft.core import Project, evaluate
from neurodraft.core.formats.convert import export, open_any
from neurodraft.core.network.layers import layered


def foreign_onnx(network, path):
    """Without our own copy of the project, so that the graph is read as another program's would be."""
    export(Project(network), path)
    model = onnx.load(path)
    del model.metadata_props[:]
    onnx.save(model, path)
    return path


def measure(name, network, folder):
    model = foreign_onnx(network, Path(folder, "model.onnx"))
    project, probes = open_any(model), np.random.default_rng(0).random((10, 784))
    np.testing.assert_allclose(evaluate(project.network, probes), evaluate(network, probes), atol=1e-5)
    command = [NEURODRAFT, "convert", model, Path(folder, "model.ndraft")]
    for title, work in {
        f"Import {name} from ONNX": partial(open_any, model),
        f"Export {name} to ONNX": partial(export, project, Path(folder, "again.onnx")),
        f"`convert` {name} from ONNX, the whole command": partial(subprocess.check_output, command),
    }.items():
        yield title, *medians(work, rounds=2), {}, ""


def rows():
    with TemporaryDirectory() as folder:
        yield from measure("784-64-10", layered([784, 64, 10], "relu", "softmax"), folder)
        yield from measure("784-640-10", layered([784, 640, 10], "relu", "softmax"), folder)
        yield from measure("LeNet-5", lenet(), folder)
