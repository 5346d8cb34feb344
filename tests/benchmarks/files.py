"""Reading tables beside pandas, saving and opening projects, and exact pieces."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import medians

from neurodraft.core import Project, load, save
from neurodraft.core.analysis.regions.pieces import pieces
from neurodraft.core.data.tables import read_table
from neurodraft.core.network.layers import layered
from neurodraft.core.text import exact_each


def write_table(path, values, names):
    with path.open("w") as file:
        print(*names, sep=",", file=file)
        for part in np.array_split(values, 50):
            file.writelines(",".join(row) + "\n" for row in zip(*map(exact_each, part.T), strict=True))
    return path


def bent(sizes):
    """A ReLU network whose lines cross the box from −1 to 1 in general position."""
    network = layered(sizes, "relu", "linear")
    return network.with_parameters(biases=np.random.default_rng(0).normal(0, 0.1, len(network.nodes)))


def _processor_seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def _table(path, values, digits):
    import pandas

    write_table(path, values, [f"x{n}" for n in range(values.shape[1])])
    works = partial(read_table, path), partial(pandas.read_csv, path)
    np.testing.assert_array_equal(np.column_stack([c.values for c in works[0]().columns]), values)
    np.testing.assert_allclose(works[1]().to_numpy(), values, rtol=0, atol=1e-14)
    ours, theirs = medians(*works, rounds=3)
    used = [_processor_seconds(work) for work in works]
    note = f"The goal is 0.33×. Processor time over all threads: ours {used[0]:.2f} s, pandas {used[1]:.2f} s"
    return f"Read a CSV of 1,000,000 × 10, {digits}", ours, {"pandas": theirs}, note


def rows():
    values, network = np.random.default_rng(0).normal(size=(1_000_000, 10)), layered([784, 64, 10], "relu")
    with TemporaryDirectory() as folder:
        yield _table(Path(folder, "table.csv"), values.round(4), "4 decimals")
        yield _table(Path(folder, "table.csv"), values, "17 digits")

        path = Path(folder, "project.ndraft")
        saving, opening = medians(lambda: save(Project(network), path), lambda: load(path))
        np.testing.assert_array_equal(load(path).network.weights, network.weights)
        yield f"Save {len(network.weights):,} edges", saving, {}, "The goal is 0.3 s"
        yield f"Open {len(network.weights):,} edges", opening, {}, "The goal is 0.3 s"

    cut = partial(pieces, bent([2, 32, 32, 1]), (-1, 1, -1, 1))
    yield f"{len(cut()):,} exact pieces of 2-32-32-1", *medians(cut), {}, ""
