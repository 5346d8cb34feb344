"""Whether a step is done, judged by what the network computes on the lesson's own data."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...answers import right_rows
from ...arrays import Floats
from ...data.samples import Samples
from ...engine.evaluation import evaluate
from ...errors import BadInput
from ...experiments.variables import key_of, phrase_of
from ...experiments.variants import fits
from ...formulas.activations import ACTIVATIONS
from ...formulas.losses import LOSSES
from ...formulas.optimizers import OPTIMIZERS
from ...network import Network
from ...network.layers import parameter_counts
from ...network.map_layers import map_layers, ordinary_neurons
from ...network.recurrence.steps import steps_of
from ...project import Project
from ...text import counted, short
from ...training.defaults import resolve
from ...training.scores import score
from .recipes import Attempt, given
from .schema import Goal, NumberRows, Range


class Finding(NamedTuple):
    met: bool
    text: str
    """How things stand, for the learner. It may be empty."""


def judge(goal: Goal, attempt: Attempt, reference: Project) -> list[Finding]:
    """Check each part of the goal, on the data and loss of `reference`, which the learner cannot change."""
    try:
        return [
            *_form(goal, attempt.project.network),
            *_settings(goal, attempt.project),
            # Another number of steps brings other inputs, so the step's own data no longer fits.
            *(() if goal.steps else _behaviour(goal, attempt, reference)),
            *_experiment(goal, attempt.project, reference),
            *_replies(goal, attempt),
        ]
    except BadInput as error:
        return [Finding(False, str(error))]


def passes(findings: list[Finding]) -> bool:
    return all(finding.met for finding in findings)


def _within(wanted: Range, name: str, value: float) -> Finding:
    """State the goal, and then how things stand."""
    ends = ("at least", wanted.least), ("at most", wanted.most)
    aim = " and ".join(f"{word} {short(end)}" for word, end in ends if math.isfinite(end))
    return Finding(value in wanted, f"{name} {aim} (now {short(value)})")


def _form(goal: Goal, network: Network) -> Iterator[Finding]:
    structure = network.structure
    if goal.activation:
        used = {network.nodes[node].activation for node in ordinary_neurons(network).tolist()}
        yield Finding(used == {goal.activation}, f"Activation set to {ACTIVATIONS[goal.activation].title}")
    if goal.bias:
        as_node, as_number = bool(structure.is_bias_edge.any()), bool(structure.has_own_bias.any())
        yield {
            "none": Finding(not (as_node or as_number), "No bias"),
            "node": Finding(as_node, "An edge from a bias node"),
            "own": Finding(as_number and not as_node, "The bias is the neuron's own number"),
        }[goal.bias]
    for signs in goal.kernel_signs:
        yield _kernel_finding(network, signs)
    if goal.parameters:
        yield _within(goal.parameters, "Parameters", sum(parameter_counts(network)))
    if goal.steps:
        yield _within(goal.steps, "Steps", len(steps_of(network)) or 1)


def _kernel_finding(network: Network, signs: NumberRows) -> Finding:
    first = map_layers(network).get(1)
    kernels = first.kernels(network)[:, 0] if first and first.is_convolution else []
    rows = " / ".join("".join("−0+"[int(np.sign(weight)) + 1] for weight in row) for row in signs)
    met = any(np.sign(kernel).tolist() == signs for kernel in kernels)
    return Finding(met, f"A kernel like {rows}")


def _settings(goal: Goal, project: Project) -> Iterator[Finding]:
    if not goal.training:
        return
    samples = project.samples()
    chosen = resolve(project, samples)
    for name, wanted in given(goal.training).items():
        table = {"optimizer": OPTIMIZERS, "loss": LOSSES}.get(name, {})
        shown = short(wanted) if isinstance(wanted, float) else wanted
        text = table[wanted].title if isinstance(wanted, str) and wanted in table else shown
        wanted = int(samples.training.sum()) if wanted == "all" else wanted
        found = getattr(chosen, name, getattr(project.training, name))
        yield Finding(found == wanted, f"{name.capitalize().replace('_', ' ')} set to {text}")


def _behaviour(goal: Goal, attempt: Attempt, reference: Project) -> Iterator[Finding]:
    network = attempt.project.network
    ends = len(reference.network.inputs), len(reference.network.outputs)
    if (len(network.inputs), len(network.outputs)) != ends:
        raise BadInput(
            f"This step needs {counted(ends[0], 'input')} and {counted(ends[1], 'output')}. "
            "Undo, or restart the step."
        )
    if not ends[1]:
        raise BadInput("This step's set-up gives the network no output.")
    for reply in goal.gives:
        value = float(evaluate(network, [reply.at])[0, 0])
        at = ", ".join(map(short, reply.at))
        met = abs(value - reply.value) <= reply.within
        aim = "near " * (reply.within > 1e-6) + short(reply.value)
        yield Finding(met, f"Output {aim} for the input {at} (now {short(value)})")
    if goal.at_probe:
        value = float(evaluate(network, [attempt.probe]).max()) if attempt.probe else math.nan
        yield _within(goal.at_probe, "Output" if ends[1] == 1 else "Largest output", value)
    if goal.says and attempt.probe:
        winner = network.nodes[network.outputs[evaluate(network, [attempt.probe]).argmax()]]
        said = winner.category or winner.name
        yield Finding(winner.category == goal.says, f"The network says {goal.says} (now {said})")
    elif goal.says:
        yield Finding(False, "")
    if goal.hidden_computes or goal.right or goal.loss or goal.error or goal.test_error:
        yield from _fit(goal, network, reference)


def _fit(goal: Goal, network: Network, reference: Project) -> Iterator[Finding]:
    samples = reference.samples()
    loss = (goal.training and goal.training.loss) or resolve(reference, samples).loss
    for wanted in goal.hidden_computes:
        yield _hidden_finding(evaluate(network, samples.inputs, network.structure.hidden_neurons), wanted)
    if goal.right:
        right = right_rows(network, samples.inputs, samples.targets, samples.reading(network, loss))
        count, total = 0 if right is None else int(right[samples.training].sum()), int(samples.training.sum())
        needed = math.ceil(max(goal.right.least, 0) * total - 1e-9)
        aim = f"At least {needed:,} of {total:,} rows" if needed < total else "Every row"
        if goal.right.most < 1:
            aim = f"From {needed:,} to {math.floor(goal.right.most * total + 1e-9):,} of {total:,} rows"
        yield Finding(
            count / total in goal.right, f"{aim} right (now {count:,}{f' of {total:,}' * (needed == total)})"
        )
    if goal.loss:
        yield _within(goal.loss, "Loss", score(network, samples, loss).loss)
    if goal.error:
        yield _within(goal.error, "Typical miss", typical_miss(network, samples))
    if goal.test_error:
        yield _within(goal.test_error, "Typical miss on test rows", typical_miss(network, samples, test=True))


def _hidden_finding(values: Floats, wanted: list[float]) -> Finding:
    met = len(values) == len(wanted) and bool((abs(values.T - wanted) < 0.1).all(axis=1).any())
    return Finding(met, f"A hidden neuron gives {', '.join(map(short, wanted))}")


def typical_miss(network: Network, samples: Samples, test: bool = False) -> float:
    """Compute the RMSE, in the data's own units."""
    rows = samples.test if test else samples.training
    if not rows.any():
        return math.nan
    with np.errstate(all="ignore"):
        return float(np.sqrt(np.mean((evaluate(network, samples.inputs[rows]) - samples.targets[rows]) ** 2)))


def _experiment(goal: Goal, project: Project, reference: Project) -> Iterator[Finding]:
    if goal.varies:
        found, names = project.experiment, " and ".join(phrase_of(name) for name in goal.varies)
        whole = found and len(found.runs) == found.sweep.run_count and fits(found, reference)
        varied = {key_of(each.name) for each in found.sweep.varied} if found and whole else set()
        yield Finding(varied >= set(map(key_of, goal.varies)), f"A finished experiment that varies {names}")


def _replies(goal: Goal, attempt: Attempt) -> Iterator[Finding]:
    if goal.answer is not None:
        met = attempt.answer is not None and math.isclose(attempt.answer, goal.answer, abs_tol=1e-9)
        wrong = "" if met or attempt.answer is None else f"It is not {short(attempt.answer, 6)}. Try again."
        yield Finding(met, wrong)
    if goal.proof:
        yield Finding(attempt.proof, "A proof that no straight line can do it")
