"""The canvas's own share of a frame while it shows folded layers, and the time to write their figures."""

from functools import partial

import numpy as np
from timing import medians, seconds
from windows import row, window_on

from neurodraft.core import Project
from neurodraft.core.network.layer_specs import Convolution, Pooling
from neurodraft.core.network.layers import layered
from neurodraft.core.network.pictures import PictureShape
from neurodraft.designer.figures import output, views


def networks():
    picture = PictureShape(1, 28, 28)
    yield "28×28-64-10", layered([picture, 64, 10], "relu", "softmax")
    maps = Convolution(6, 5, padding=2), Pooling(), Convolution(16, 5), Pooling()
    yield "LeNet-5", layered([picture, *maps, 120, 84, 10], "relu", "softmax")
    yield "5-50-50-50-5", layered([5, 50, 50, 50, 5])
    yield "28×28-1250-10", layered([picture, 1250, 10], "relu", "softmax")
    yield "19000-50-10", layered([19_000, 50, 10])


def painted(ui, change, count=40):
    """Time the canvas alone: the other panels have their own benchmarks."""
    times = []
    for number in range(count):
        change(number)
        ui.settle()
        times.append(seconds(lambda: (ui.canvas.redraw(), ui.canvas.repaint())))
    return times


def measure(name, ui):
    rng, network, session = np.random.default_rng(0), ui.network, ui.session
    hidden = network.structure.hidden
    for work, change in {
        "A new probe": lambda _: session.live.set_probe(rng.random(len(network.inputs))),
        "New weights": lambda n: ui.document.edit_network(
            "Set", lambda old: old.with_parameters(network.weights * (1 + n / 50))
        ),
        "Pointing": lambda n: setattr(ui.canvas, "hovered_node", int(hidden[n])),
    }.items():
        yield row(f"{work} on the folded canvas, {name}", painted(ui, change))
    ui.canvas.hovered_node = None
    session.folds.fold_all(False)
    yield row(f"Panning the unfolded canvas, {name}", painted(ui, lambda n: ui.canvas.pan((-1) ** n, 0), 10))
    for look in ("Folded", "Unfolded"):
        session.folds.fold_all(look == "Folded")
        for suffix, write in output.FORMATS.items():
            make = partial(views.make, session, "network", write)
            yield f"{look} {suffix} of {name}", *medians(make, rounds=1), {}, f"{len(make()) / 1000:.0f} kB"


def rows():
    for name, network in networks():
        with window_on(Project(network)) as ui:
            yield from measure(name, ui)
