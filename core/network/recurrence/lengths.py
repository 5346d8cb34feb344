"""Changing the number of steps of an unrolled network. Its weights stay."""

import re

import numpy as np

from ... import limits
from ...arrays import Ints
from ...errors import BadInput
from .. import edits, layout
from ..model import Network
from ..node import OUTPUT_FIELDS, Node, new_id
from ..parts.draft import Draft
from ..parts.linking import follow_edit
from ..parts.uses import member_of
from .steps import StepRole, by_role, check_steps, inputs_of, is_last_only, step_path, steps_of

_STEP_NUMBER = re.compile(r"\(\d+\)\Z")


def with_steps(network: Network, count: int, last_only: bool | None = None) -> Network:
    """Give an unrolled network `count` steps, with outputs at each or at the last only. None keeps that.

    Whatever read the last step goes on reading the last step.
    """
    if not (steps := steps_of(network)):
        raise BadInput("This network has no steps. Draw a loop in it first, and unroll that.")
    last_only = is_last_only(network) if last_only is None else last_only
    if (count, last_only) == (len(steps), is_last_only(network)):
        return network
    return layout.tidy(follow_edit(network, resized(network, steps, count, last_only)))


def resized(network: Network, steps: list[Ints], count: int, last_only: bool) -> Network:
    """Copy the last of `steps` with its inputs, or remove steps from the end, until there are `count`."""
    check_steps(count)
    added = max(count - len(steps), 0)
    inputs = network.nodes_at(inputs_of(network, steps, len(steps)))
    limits.NODES.check(len(network.nodes) + added * (len(steps[-1]) + len(inputs)))
    limits.EDGES.check(len(network.weights) + added * int(np.isin(network.targets, steps[-1]).sum()))
    if taken := [
        path[0] for n in range(len(steps), count) if (path := step_path(n + 1)) in network.structure.part_uses
    ]:
        raise BadInput(f"A part that is no step is called {taken[0]}. Rename it first.")
    draft, roles = Draft(network), [by_role(network, step) for step in steps]
    last = {node.id: role for role, node in roles[-1].items()}
    _add_steps(draft, roles, inputs, count)
    for source, target in [ends for ends in draft.edges if ends[0] in last]:
        if target in network.structure.index_of and target not in last:
            edge = draft.edges.pop((source, target))
            draft.edges.setdefault((roles[count - 1][last[source]].id, target), edge)
    _place_outputs(draft, roles, len(steps), count, last_only)
    gone = [np.append(steps[t], inputs_of(network, steps, t + 1)) for t in range(count, len(steps))]
    return edits.remove(draft.network(), np.concatenate(gone)) if gone else draft.network()


def _renumbered(text: str, number: int) -> str:
    return f"{_STEP_NUMBER.sub('', text)}({number})"


def _column_in_step(node: Node, number: int) -> str | None:
    return _renumbered(node.column, number) if node.column and _STEP_NUMBER.search(node.column) else None


def _add_steps(draft: Draft, roles: list[dict[StepRole, Node]], inputs: list[Node], count: int) -> None:
    """Add copies of the last step to `draft` and to `roles`. Each reads the one before it."""
    last, before = roles[-1], roles[-2] if len(roles) > 1 else {}
    inside = {node.id for node in last.values()}
    incoming = [
        (ends, edge._replace(place=np.inf)) for ends, edge in draft.edges.items() if ends[1] in inside
    ]
    for number in range(len(roles) + 1, count + 1):
        copy_of = {node.id: roles[-1][role].id for role, node in before.items()}
        for node in inputs:
            names = {"name": _renumbered(node.name, number), "column": _column_in_step(node, number)}
            copy_of[node.id] = draft.add(node.but(id=new_id(), **names))
        roles.append({})
        for role, node in last.items():
            member = member_of(node).with_use(1, name=step_path(number)[0])
            roles[-1][role] = node.but(id=new_id(), member=member)
            copy_of[node.id] = draft.add(roles[-1][role])
        draft.edges |= {(copy_of.get(start, start), copy_of[end]): edge for (start, end), edge in incoming}


def _place_outputs(
    draft: Draft, roles: list[dict[StepRole, Node]], before: int, count: int, last_only: bool
) -> None:
    """Make each step's copies of the outputs real outputs, or else hidden. There were `before` steps."""
    for role, model in roles[before - 1].items():
        if model.kind != "output":
            continue
        for number, node in enumerate((step[role] for step in roles), 1):
            if number > count or (last_only and number < count):
                draft.change(node.id, kind="hidden", **dict.fromkeys(OUTPUT_FIELDS))
            elif number > before or node.kind != "output":
                column = _column_in_step(model, number)
                kept = last_only and model.column is not None and column is None
                draft.change(
                    node.id,
                    **{name: getattr(model, name) for name in OUTPUT_FIELDS if name != "column"},
                    kind="output",
                    name=model.name if kept else _renumbered(role[-1], number),
                    column=model.column if kept else column,
                )
