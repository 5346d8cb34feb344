"""The Network menu's geometry, proofs and constructions."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...core.errors import quoted
from ...core.geometry.lines import first_layer, threshold_sum
from ...core.network import Network
from ...core.text import short
from ..commands.command import Command, CommandContext, Entry, may_train
from .synthesis_search import SynthesisSearch

if TYPE_CHECKING:
    from ...core.analysis.regions.separability import Separation


def _neurons_with_lines(context: CommandContext) -> list[int]:
    """List the selected neurons that have a line in the regions plot."""
    neurons = context.selection.neurons
    return np.intersect1d(neurons, first_layer(context.session.network)).tolist() if len(neurons) else []


def _flip(context: CommandContext) -> None:
    from ...core.analysis.regions.line_edits import flipped

    def edit(network: Network) -> Network:
        for neuron in neurons:
            network = flipped(network, neuron)
        return network

    neurons = _neurons_with_lines(context)
    context.document.edit_network("Flip line", edit)


def _ask(context: CommandContext) -> None:
    from ...core.analysis.regions.separating_line import separate_output

    session, answer = context.session, context.session.line_answer
    project, question = session.project, answer.question()
    place = next(iter(np.flatnonzero(np.isin(project.network.outputs, session.selection.nodes)).tolist()), 0)

    def done(separation: "Separation") -> None:
        if answer.question() == question:
            answer.give(separation)
            context.workspace.turn_to("regions")
            _tell(context, place, separation)

    session.jobs.start("Looking for a line", partial(separate_output, project, place), done, key=answer)


def _tell(context: CommandContext, place: int, separation: "Separation") -> None:
    from ...core.analysis.regions.pieces import formula_text
    from ...core.analysis.regions.separating_line import apply_line

    session, network = context.session, context.session.network
    output, inputs = int(network.outputs[place]), network.names(network.inputs)
    name = quoted(network.nodes[output].name)
    scope = f" for {name}" * (len(network.outputs) > 1)
    if separation.point is not None:
        where = ", ".join([*map(short, separation.point[:6].tolist()), *["…"] * (len(inputs) > 6)])
        session.tell(
            f"No{scope}. The point ({where}) is a mix of one class's rows, and also a mix of the other's. "
            "A line would have to put it on both sides."
        )
        return
    assert separation.weights is not None
    if not may_train(context):
        session.line_answer.hide()
        session.tell(f"Yes{scope}. Finding the line is part of the exercise.")
        return
    text = f"Yes{scope}."
    if len(inputs) <= 2:
        formula = formula_text(
            [*np.append(separation.weights, 0)[:2], separation.bias], inputs[0], inputs[-1], 6
        )
        text += f" The sum {formula} is positive just where {name} should be on."
    rule = session.live.reading
    level = threshold_sum(network, output, float(rule.thresholds[place]))
    # One of several rivals is on by beating the others, which its own weights cannot ensure.
    if level is None or any(place in group for group in rule.groups):
        session.tell(text)
        return
    if network.structure.is_neuron[network.sources[network.structure.incoming(output)]].any():
        text += " Applying the weights sets those from other neurons to 0."
    line = replace(separation, bias=separation.bias + level)

    def apply() -> None:
        if session.document.edit_network("Apply separating line", lambda n: apply_line(n, output, line)):
            session.line_answer.hide()

    session.tell(text, {"Apply weights": apply})


def _build(search: SynthesisSearch, context: CommandContext) -> None:
    from .synthesis_dialog import SynthDialog

    start = partial(search.start, placed=context.canvas.fit)
    SynthDialog(context.window, context.session, start).open()


def _show_working(context: CommandContext) -> None:
    context.workspace.turn_to("working").setFocus()
    context.session.hint(
        "Right and Left step through the working, + and − set the decimals, and Page Down changes the row."
    )


PANELS: list[Entry] = [
    Command("working", "Show &working", _show_working, ("Ctrl+E",), short="Show working"),
    Command("problems", "Find pro&blems", lambda context: context.workspace.turn_to("problems")),
]


def entries(search: SynthesisSearch) -> list[Entry]:
    return [
        Command("flip_line", "Fli&p the neuron's line", _flip, ("Ctrl+Shift+X",), _neurons_with_lines),
        Command("separable", "Can one straight line &do this?", _ask),
        Command("synth", "Build from a &formula or table…", partial(_build, search), (), may_train),
    ]
