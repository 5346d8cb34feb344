"""Every other feature of the Python API, at a usual size and at ten times that, so that growth shows."""

import io
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from files import bent, write_table
from learning import project_for
from models import foreign_onnx
from timing import medians, seconds

from neurodraft.core import Network, Node, Project, evaluate, load, save
from neurodraft.core.analysis.logic.boolean_task import task_of_formula
from neurodraft.core.analysis.logic.synthesis import synthesize
from neurodraft.core.analysis.problems import find_problems
from neurodraft.core.analysis.regions.pieces import pieces
from neurodraft.core.analysis.working.sheet import sheet_for_row
from neurodraft.core.analysis.working.writing import written
from neurodraft.core.formats.convert import EXPORTS, open_any
from neurodraft.core.formulas.activations import ACTIVATIONS
from neurodraft.core.formulas.losses import LOSSES
from neurodraft.core.formulas.optimizers import OPTIMIZERS
from neurodraft.core.network import edits
from neurodraft.core.network.layers import layered
from neurodraft.core.network.layout import tidy
from neurodraft.core.training.run import Run
from neurodraft.designer.cli.main import main


def points(count, width=2):
    return np.random.default_rng(0).uniform(-1, 1, (count, width))


def irregular(neurons):
    """Each neuron reads four earlier nodes at random. One in ten multiplies."""
    rng, nodes, edges = np.random.default_rng(0), [Node("x1", "input"), Node("x2", "input")], []
    for n in range(neurons):
        edges += [(source, len(nodes)) for source in rng.permutation(len(nodes))[:4]]
        kind, activation = "hidden" if n < neurons - 1 else "output", ("tanh", "relu", "sigmoid")[n % 3]
        nodes.append(Node(f"h{n}", kind, activation, "product" if n % 10 == 5 else "sum", 0.1))
    return Network.of(nodes, *zip(*edges, strict=True), rng.uniform(-1, 1, len(edges)))


def dense(edges):
    width = round((edges / 4) ** 0.5) - 1
    return layered([2, *[width] * 5, 1])


def with_data(network, count=250, **settings):
    x = points(count)
    inside = x[:, :1] * x[:, 1:] > 0
    return project_for(network, x, np.hstack([inside, ~inside])[:, : len(network.outputs)], **settings)


def evaluating(network, count):
    return partial(evaluate, network, points(count))


def training(network, count, **settings):
    run = Run(with_data(network, count, batch=10, rate=0.001, **settings), record=False)

    def work():
        run.step("epoch", 10)
        assert not run.diverged

    return work


def with_activation(name):
    return layered([2, 8, 8, 2], "tanh", name) if name == "softmax" else layered([2, 8, 8, 1], name)


def computing():
    for name, activation in ACTIVATIONS.items():
        yield f"Evaluate 2-8-8, {name}, {{:,}} rows", 26_000, partial(evaluating, with_activation(name))
        if not activation.jumps:
            yield f"Ten epochs, {name}, {{:,}} rows", 250, partial(training, with_activation(name))
    for loss in LOSSES:
        network = layered([2, 8, 8, 2], "tanh", "softmax" if loss == "cross_entropy" else "linear")
        yield f"Ten epochs, {loss} loss, {{:,}} rows", 250, partial(training, network, loss=loss)
    for name in OPTIMIZERS:
        network = layered([2, 1], "step", "step") if name == "perceptron" else layered([2, 8, 8, 1])
        yield f"Ten epochs, {name}, {{:,}} rows", 250, partial(training, network, optimizer=name)
    yield "Evaluate 10,000 rows, irregular, {:,} neurons", 400, lambda n: evaluating(irregular(n), 10_000)
    yield "Evaluate one row, irregular, {:,} neurons", 400, lambda n: evaluating(irregular(n), 1)
    yield "Evaluate one row, {:,} edges", 49_000, lambda n: evaluating(dense(n), 1)
    yield "Ten epochs, irregular, {:,} neurons", 400, lambda n: training(irregular(n), 250)


def editing():
    yield "Layout, {:,} edges", 49_000, lambda n: partial(tidy, dense(n))
    yield "Layout, irregular, {:,} neurons", 400, lambda n: partial(tidy, irregular(n))
    yield "Layout, a chain of {:,} neurons", 400, lambda n: partial(tidy, layered([1] * n))
    yield "Paste {:,} edges", 24_000, lambda n: partial(edits.insert, dense(n), dense(n))
    yield "Paste, irregular, {:,} neurons", 200, lambda n: partial(edits.insert, irregular(n), irregular(n))
    yield "Delete from a chain of {:,} neurons", 400, lambda n: partial(edits.remove, layered([1] * n), [0])


def analysing():
    def working(edges):
        project = with_data(dense(edges))
        return lambda: list(written(sheet_for_row(project, 1, 4), "text"))

    def synthesis(rows):
        task = task_of_formula(" or ".join(f"(x{n} and not x{n + 1})" for n in range(rows.bit_length() - 2)))
        return partial(synthesize, task, 0.1)

    def cutting(count):
        return partial(pieces, bent([2, round((count * 2.2) ** 0.5), 1]), (-1, 1, -1, 1))

    yield "About {:,} exact pieces", 400, cutting
    yield "Synthesis with 0.1 s to search, about {:,} rows", 16, synthesis
    yield "The working, all written out, {:,} edges", 500, working
    yield "Find problems, {:,} edges", 5000, lambda n: partial(find_problems, with_data(dense(n)))
    yield "Find problems, {:,} rows", 10_000, lambda n: partial(find_problems, with_data(dense(200), n))


def exchanging(folder):
    def opening(project):
        save(project, path := folder / "project.ndraft")
        return partial(load, path)

    def printing(count):
        save(Project(layered([2, 8, 8, 1])), network := folder / "network.ndraft")
        data = write_table(folder / "rows.csv", points(count), ["x1", "x2"])

        def work():
            with redirect_stdout(io.StringIO()) as printed:
                assert main(["eval", str(network), str(data)]) == 0
            assert printed.getvalue().count("\n") == count + 1

        return work

    def writing(form, make, size):
        return partial(form.content, Project(make(size)))

    def importing(make, size):
        return partial(open_any, foreign_onnx(make(size), folder / "model.onnx"))

    for name, form in EXPORTS.items():
        edges, neurons = (150, 14) if name == "tikz" else (49_000, 400)
        yield f"Write {form.title}, {{:,}} edges", edges, partial(writing, form, dense)
        yield f"Write {form.title}, irregular, {{:,}} neurons", neurons, partial(writing, form, irregular)
    for shape, size, make in (("{:,} edges", 49_000, dense), ("irregular, {:,} neurons", 400, irregular)):
        yield f"Open a project, {shape}", size, lambda n, m=make: opening(Project(m(n)))
        yield f"Import ONNX, {shape}", size, partial(importing, make)
    yield "Open a project with {:,} rows", 100_000, lambda n: opening(with_data(dense(200), n))
    yield "`eval` to CSV, {:,} rows", 100_000, printing


def _timed(work):
    first = seconds(work)
    return first if first > 2 else medians(work, rounds=1 if first > 0.3 else 5)[0]


def rows():
    with TemporaryDirectory() as folder:
        for title, size, prepare in (*computing(), *editing(), *analysing(), *exchanging(Path(folder))):
            usual, larger = (_timed(prepare(count)) for count in (size, 10 * size))
            yield (
                title.format(size),
                usual,
                {},
                f"Ten times the size takes {larger / usual:.1f} times as long",
            )
