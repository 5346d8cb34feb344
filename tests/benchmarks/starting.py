"""From a new process until the first paint, and the memory that it then holds."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import medians

from neurodraft.core import Project
from neurodraft.core.formats.convert import export
from neurodraft.core.network.layers import layered

_LEAVE = """
import os, resource
from PySide6.QtCore import QTimer
def leave():
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, flush=True)
    os._exit(0)
def leave_after_painting(kind, ready=lambda widget: True):
    paint = kind.paintEvent
    def painting(widget, event):
        paint(widget, event)
        if ready(widget):
            QTimer.singleShot(0, leave)
    kind.paintEvent = painting
"""
BARE = f"""{_LEAVE}
import pyqtgraph
leave_after_painting(pyqtgraph.PlotWidget)
window = pyqtgraph.plot([0, 1])
pyqtgraph.exec()
"""
OURS = f"""{_LEAVE}
from neurodraft.designer.canvas.view import Canvas
from neurodraft.designer.cli.main import main
leave_after_painting(Canvas, lambda canvas: canvas.session.network.nodes)
main()
"""


def start(script, *words):
    """Returns the most megabytes that it held."""
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"NEURODRAFT_HOME": home}
        return int(subprocess.check_output([sys.executable, "-c", script, *words], env=environment))


def rows():
    ours, bare = medians(lambda: start(OURS), lambda: start(BARE), rounds=7)
    yield "Start until XOR is drawn", ours, {"a bare pyqtgraph window": bare}, f"holds {start(OURS)} MB"
    with tempfile.TemporaryDirectory() as folder:
        export(Project(layered([784, 64, 10], "relu", "softmax")), model := Path(folder, "model.onnx"))
        import onnx

        foreign = onnx.load(model)
        del foreign.metadata_props[:]  # so that the graph itself is read, as another program's would be
        onnx.save(foreign, model)
        (ours,) = medians(lambda: start(OURS, model), rounds=3)
    yield "Start until a 784-64-10 ONNX model is on the canvas", ours, {}, ""
