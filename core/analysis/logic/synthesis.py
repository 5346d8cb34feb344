"""Building a step network with small whole-number weights for a truth table."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from ...errors import Progress, no_progress
from ...network import Network, Node
from ...network.edits import Namer
from ...network.layout import tidy
from ...project import Project
from ...text import counted
from .boolean_task import BooleanTask
from .circuit import Circuit, construct, essential
from .circuit_search import CircuitSearch

SECONDS = 10.0


@dataclass(frozen=True, eq=False)
class Synthesis:
    project: Project
    """The network, laid out, with the truth table as its data."""
    proved: bool
    """Whether one hidden layer needs this many neurons, with skip edges but no edges between outputs."""

    @property
    def hidden(self) -> int:
        return len(self.project.network.structure.hidden)

    @property
    def summary(self) -> str:
        if not self.hidden:
            return "No hidden neuron is needed, so this is proved smallest."
        verdict = "proved smallest for one hidden layer" if self.proved else "a smaller network may exist"
        return f"{counted(self.hidden, 'hidden neuron')}: {verdict}."


def synthesize(
    task: BooleanTask,
    seconds: float = SECONDS,
    progress: Progress = no_progress,
    on_better: Callable[[Synthesis], None] = lambda result: None,
) -> Synthesis:
    """Construct a right network, then search for up to `seconds` for one with fewer hidden neurons.

    `on_better` gets the first network and each smaller one, so that a cancelled search loses nothing.
    """
    used, table = essential(task.table)

    def report(circuit: Circuit) -> Synthesis:
        # The construction uses no hidden neuron where it can, so one is the least otherwise.
        result = Synthesis(_project(task, used.tolist(), circuit), len(circuit.hidden) <= 1)
        on_better(result)
        return result

    start = construct(table, progress)
    result = report(start)
    if result.proved or seconds <= 0:
        return result
    search = CircuitSearch(table, start, seconds)
    with closing(search.run(progress)) as circuits:
        for circuit in circuits:
            result = report(circuit)
    return replace(result, proved=result.proved or search.proved)


def _project(task: BooleanTask, used: list[int], circuit: Circuit) -> Project:
    count, size = len(task.inputs), len(circuit.hidden)
    matrix = np.vstack([np.pad(circuit.hidden, ((0, 0), (0, size))), circuit.outputs])
    biases, weights = matrix[:, 0], matrix[:, 1:]
    if task.signed:
        # Twice the sum over 0 and 1, plus 1 so that it is never 0.
        biases = 2 * biases + weights.sum(axis=1) + 1
    namer, activation = Namer([*task.inputs, *task.outputs]), "sign" if task.signed else "step"
    hidden = [Node(namer.for_kind("hidden"), "hidden", activation) for _ in range(size)]
    neurons = [
        node.but(bias=bias + 0.0)
        for node, bias in zip([*hidden, *task.outputs], biases.tolist(), strict=True)
    ]
    targets, columns = weights.nonzero()
    sources = np.array([*used, *range(count, count + size)], np.intp)[columns]
    network = Network.of([*task.inputs, *neurons], sources, count + targets, weights[targets, columns])
    off = [-1.0 if node.activation == "sign" else 0.0 for node in task.outputs]
    return Project(tidy(network), signed=task.signed).with_targets(np.where(task.table == 0, off, task.table))
