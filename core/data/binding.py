"""Matching a network's inputs and outputs to the columns of a data set."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ..errors import BadInput, listed, quoted
from ..network import Network, Node
from ..network.pictures import picture_shape
from ..text import counted
from .column import Column, ColumnTask, ColumnType, key
from .dataset import Dataset
from .hints import reasons_to_ignore
from .pixels.columns import pixels_of, shape_of
from .roles import as_both, as_target

Slot = tuple[Node, ...]
"""The nodes that share one column: a single node, or one for each category."""
Matches = dict[Slot, Column]

_OFF_AND_ON = (("false", "true"), ("no", "yes"), ("off", "on"))
_NUMBERED_COLUMN = re.compile(r"column \d+")
"""The name of a column in a file that has no header."""


def bind(
    network: Network, data: Dataset, *, outputs: bool = True, lenient: bool = False
) -> tuple[Network, Dataset]:
    """Give each input and output a column. Return the network, and the data with the roles that follow.

    Without `outputs`, the data needs no targets. When `lenient`, names that do not all match are disregarded.
    """
    usable = [column for column in data.columns if column.role != "ignored"]
    by_position = lenient or not data.named
    in_slots, out_slots = _slots(network, "input"), _slots(network, "output")
    if outputs and not out_slots:
        raise BadInput("The network has no output. Add one.")
    # An output that gives an input back needs no column of its own. It follows that input.
    read: dict[str | None, Slot] = {slot[0].column: slot for slot in in_slots if slot[0].column}
    echoes = [slot for slot in out_slots if slot[0].column in read]
    out_slots = [slot for slot in out_slots if slot[0].column not in read]
    chosen = [column for column in data.having("target") if not (echoes and column.role == "both")]
    echoes, outputs = echoes if outputs else [], outputs and bool(out_slots)

    # A column that the program left out, such as an id, is still there for a node that asks for it.
    offered = [c for c in data.columns if c.serves_as("input") or (c.role == "ignored" and c.reason)]
    ins, complete = _by_name(in_slots, offered)
    if pixels := _by_pixel(network, in_slots, data):
        ins, complete = _by_name(_without(in_slots, pixels), _free(offered, pixels))
        ins = pixels | ins
    if not complete and not by_position and (ins or any(map(_is_built_for_a_name, in_slots))):
        missing = _wanted(_without(in_slots, ins))
        clash = [column.name for column in _by_name(_without(in_slots, ins), chosen)[0].values()]
        note = f" An input cannot read a target ({listed(clash)})." * bool(clash)
        raise _mismatch("input", in_slots, usable, f"There is no column for {listed(missing)}. ", note)
    if outputs and not data.named and not chosen and _moved(out_slots, data):
        complete = False
    ins = ins if complete else {}
    free = _free(usable, ins)
    if not outputs and not complete:
        ins = _in_order(in_slots, data.having("input")) or {}
        complete = bool(ins)

    outs: Matches = {}
    if outputs or not complete:
        outs, found = _by_name(out_slots, chosen or free)
        if chosen and not found:
            outs, found = _by_name(out_slots, free)
            found = found and set(chosen) <= set(outs.values())
        if not (found or chosen) and (known := column_of_classes(network, free)):
            outs, found = {tuple(node for slot in out_slots for node in slot): known}, True
        if found and not complete and not chosen and _is_coordinate(outs, free):
            if not lenient:
                raise _unclear_target(free)
            outs, found = {}, False
        if not found and outs and outputs and not by_position and not chosen:
            missing = _wanted(_without(out_slots, outs))
            raise _mismatch("output", out_slots, usable, f"There is no column for {listed(missing)}. ")
        if not found:
            outs = _targets(out_slots, chosen, free, None if complete else in_slots, outputs)
        elif outputs and len(outs) < len(chosen) and not lenient:
            raise _mismatch("output", out_slots, chosen, columns_are="targets")
    if not complete:
        left = [c for c in free if c.role == "both" or (c.role == "input" and c not in outs.values())]
        unfit = reasons_to_ignore(data, left, list(outs.values()))  # such as an id
        ins = _in_order(in_slots, left) or _in_order(in_slots, [c for c in left if c not in unfit]) or {}
        if not ins:
            taken = [column.name for column in outs.values()] if outputs else []
            note = f" With {listed(taken)} as the target, that leaves {len(left):,}." if taken else ""
            raise _mismatch("input", in_slots, usable, after=note)

    outs = outs if outputs else {}
    roles = {column: replace(column, role="ignored") for column in data.columns}
    roles |= {column: replace(column, role="input", task=None, reason=None) for column in ins.values()}
    column_of = {node.id: column for slot, column in ins.items() for node in slot}
    outs |= {slot: column_of[read[slot[0].column][0].id] for slot in echoes}
    for slot, column in outs.items():
        as_role = as_both if roles[column].serves_as("input") else as_target
        roles[column] = as_role(column, column.task or _built_for(slot, column))
    nodes = [node for slot, column in (ins | outs).items() for node in bound_to(slot, roles[column])]
    return with_changed(network, nodes), replace(data, columns=tuple(roles.values()), truth_table=False)


def column_of_classes(network: Network, columns: list[Column]) -> Column | None:
    """Find the one column that holds the outputs' classes. An imported model does not know its name."""
    outputs = network.nodes_at(network.outputs)
    if any(node.column is not None or node.category is None for node in outputs):
        return None
    known = {key(label) for node in outputs for label in (node.category, node.other) if label is not None}
    fitting = [
        column
        for column in columns
        if not (column.pixel or column.problem)
        and column.holds_classes
        # Numbers such as 0 and 1 turn up in many columns, so all of them must be there.
        and (known.issuperset if column.labels else known.__eq__)(set(map(key, column.categories[0])))
    ]
    return fitting[0] if len(fitting) == 1 else None


def _is_built_for_a_name(slot: Slot) -> bool:
    """Say whether an input was made for a named column. Another column in its place would be misread."""
    node = slot[0]
    if node.column is None or _NUMBERED_COLUMN.fullmatch(node.column):
        return False
    own_name = node.name == node.column and not re.fullmatch(r"x\d*", node.name)
    return own_name or any(each is not None for each in (node.fill, node.scaling, node.category))


def expected_types(network: Network) -> dict[str, ColumnType]:
    """List the type that each named input column had, so that another file is read in the same way."""
    return {
        node.column: "date" if node.dated else "number" if node.category is None else "category"
        for node in network.nodes_at(network.inputs)
        if node.column is not None and not _NUMBERED_COLUMN.fullmatch(node.column)
    }


def describe_pairing(before: Network, bound: Network) -> list[str]:
    """Write a sentence on which input reads which column, if they were paired by position."""
    pairs = [(before.nodes[index], bound.nodes[index]) for index in bound.inputs.tolist()]
    pairs = [(old, new) for old, new in pairs if new.column is not None]
    if all(
        old.pixel or key(new.column or "") in (key(old.name), key(old.column or "")) for old, new in pairs
    ):
        return []
    readers = {new.column or "": old.name if old.category is None else old.column for old, new in pairs}
    parts = [f"{quoted(name or '')} reads {quoted(column)}" for column, name in readers.items()]
    more = f", and so on for {len(parts) - 20:,} more" * (len(parts) > 20)
    return [f"No input is named like a column, so they go by position: {', '.join(parts[:20])}{more}."]


def _slots(network: Network, kind: str) -> list[Slot]:
    slots: dict[object, list[Node]] = {}
    for node in network.nodes:
        if node.kind == kind:
            alone = node.category is None or node.other is not None
            slots.setdefault(node.id if alone else node.column, []).append(node)
    return [tuple(nodes) for nodes in slots.values()]


def _apart(slots: Iterable[Slot]) -> list[Slot]:
    """Give each node its own slot, for a file that already has a 0/1 column for each category."""
    return [(node.but(category=None, rare=()) if len(slot) > 1 else node,) for slot in slots for node in slot]


def _by_name(slots: list[Slot], columns: list[Column]) -> tuple[Matches, bool]:
    """Match slots by the column that they remember, or else by a node's name. Say too whether all match."""
    matches: Matches = {}

    def match(waiting: list[Slot], names: list[str | None]) -> list[Slot]:
        for form in (str, key):
            free = {form(column.name): column for column in reversed(_free(columns, matches))}
            for slot, name in zip(waiting, names, strict=True):
                if name is not None and form(name) in free and slot not in matches:
                    matches[slot] = free[form(name)]
        return [slot for slot in waiting if slot not in matches]

    waiting = _apart(match(slots, [slot[0].column for slot in slots]))
    return matches, not match(waiting, [slot[0].name for slot in waiting])


def _by_pixel(network: Network, slots: list[Slot], data: Dataset) -> Matches:
    """Match the pixels of two pictures by their places, since every source names them in its own way."""
    wanted, given = picture_shape(network), shape_of(data)
    if wanted and given and wanted.size != given.size:
        raise BadInput(
            f"The network reads pictures of {wanted}, and those in the data are {given}. "
            "Use pictures of that size, or make a new network for these."
        )
    columns = {column.pixel: column for column in pixels_of(data)}
    return (
        {slot: columns[slot[0].pixel] for slot in slots if slot[0].pixel}
        if wanted and wanted == given
        else {}
    )


def _in_order(slots: list[Slot], columns: list[Column]) -> Matches | None:
    """Match by position, when the counts agree in one of the ways that they can."""
    nodes = [node for slot in slots for node in slot]
    if len(slots) == len(columns):
        return dict(zip(slots, columns, strict=True))
    if len(nodes) == len(columns):
        text = any(node.category and column.labels for node, column in zip(nodes, columns, strict=True))
        return None if text else dict(zip(_apart(slots), columns, strict=True))
    widths = [len(column.labels) if column.labels and not column.problem else 1 for column in columns]
    if sum(widths) != len(nodes) or any(node.category is not None for node in nodes):
        return None
    queue = iter(nodes)
    return {tuple(next(queue) for _ in range(n)): column for n, column in zip(widths, columns, strict=True)}


def _targets(
    slots: list[Slot], chosen: list[Column], free: list[Column], inputs: list[Slot] | None, needed: bool
) -> Matches:
    """Match outputs to the chosen targets, or else the last columns. `inputs` still need columns too."""
    nodes = tuple(node for slot in slots for node in slot)
    if not nodes or (chosen and not needed):
        return {}
    options: list[Matches] = []
    for arranged in (slots, _apart(slots)):
        columns = chosen or free[-len(arranged) :]
        if len(columns) == len(arranged):
            options.append(dict(zip(arranged, columns, strict=True)))
    last = (chosen or free)[-1:]
    if len(slots) > 1 and len(chosen) < 2 and last and all(node.category is None for node in nodes):
        if has_classes(last[0], len(nodes)) or (not needed and last[0].holds_classes):
            surely = last[0].labels or last[0].task or len(nodes) > 2
            options.insert(0 if surely else len(options), {nodes: last[0]})
        elif needed and last[0].labels and not last[0].problem and not chosen and len(last[0].labels) > 2:
            raise _wrong_class_count(last[0], len(nodes))
    if not options:
        if not needed:
            return {}
        if len(last) == 1 and len(chosen) < 2 and last[0].holds_classes and len(nodes) > 1:
            raise _wrong_class_count(last[0], len(nodes))
        if not last:
            raise _mismatch("output", slots, [], "The data has no column left to be the target. ")
        raise _mismatch("output", slots, chosen or free, columns_are="targets" if chosen else "other columns")
    fitting = (option for option in options if inputs is None or _in_order(inputs, _free(free, option)))
    return next(fitting, options[0])


def _built_for(slot: Slot, column: Column) -> ColumnTask | None:
    """Find the task that these outputs were built for, where the column's values alone suggest the other.

    Classes are split one by one, so another task would mean other test rows.
    """
    if column.labels or not slot[0].column:
        return None
    if slot[0].pixel:
        return "numbers"
    if column.holds_classes:
        return "numbers" if slot[0].scaling and slot[0].category is None else None
    known = {label for node in slot for label in (node.category, node.other) if label is not None}
    return "classes" if known and known.issuperset(column.categories[0]) else None


def _moved(outputs: list[Slot], data: Dataset) -> bool:
    """Say whether the columns of a file without a header have moved, as a missing target shows."""
    return any(slot[0].column is not None and slot[0].column not in data.by_name for slot in outputs)


def _is_coordinate(outs: Matches, free: list[Column]) -> bool:
    """Say whether an output called y has matched the coordinate in columns such as `x, y, class`."""
    pair = [key(column.name) for column in free[:2]] == ["x", "y"] and len(free) > 2
    return pair and [(slot[0].column, column) for slot, column in outs.items()] == [(None, free[1])]


def has_classes(column: Column, count: int) -> bool:
    """Say whether it holds `count` classes. In a table of just that many rows, they need not repeat."""
    if column.labels is None and column.task is None and count == len(column.values) <= 10:
        return len(column.categories[0]) == count and all(map(str.isdigit, column.categories[0]))
    return not column.problem and column.holds_classes and len(column.categories[0]) == count


def bound_to(slot: Slot, column: Column) -> list[Node]:
    """Make the slot's nodes read `column`. Those that need categories and have none are given them."""
    if column.problem:
        raise BadInput(column.problem)
    first = slot[0]
    if first.category is not None or (len(slot) == 1 and not column.labels):
        return [node.but(column=column.name, dated=node.dated or column.dated) for node in slot]
    labels = column.categories[0]
    if len(slot) > 1:
        by_key = {key(label): label for label in labels}
        if len(by_key) == len(labels) and {key(node.name) for node in slot} == set(by_key):
            labels = [by_key[key(node.name)] for node in slot]
        return [n.but(column=column.name, category=label) for n, label in zip(slot, labels, strict=True)]
    for off, on in _OFF_AND_ON:
        if {key(label) for label in labels} <= {off, on}:
            spelt = {key(label): label for label in labels}
            return [first.but(column=column.name, category=spelt.get(on, on), other=spelt.get(off, off))]
    if first.kind == "input":
        return [first.but(column=column.name)]  # `samples` names the cell that is no number
    if len(labels) != 2:
        raise _wrong_class_count(column, 1)
    return [first.but(column=column.name, category=labels[1], other=labels[0])]


def _free(columns: list[Column], matches: Matches) -> list[Column]:
    taken = set(matches.values())
    return [column for column in columns if column not in taken]


def _without(slots: list[Slot], matches: Matches) -> list[Slot]:
    matched = {node.id for slot in matches for node in slot}
    return [slot for slot in slots if any(node.id not in matched for node in slot)]


def _wanted(slots: list[Slot]) -> list[str]:
    return [slot[0].column or slot[0].name for slot in slots]


def with_changed(network: Network, nodes: list[Node]) -> Network:
    """Put each of `nodes` in place of the one that has its id."""
    by_id = {node.id: node for node in nodes}
    changed = tuple(by_id.get(node.id, node) for node in network.nodes)
    return network if changed == network.nodes else network.with_nodes(changed)


def _mismatch(
    kind: str,
    slots: list[Slot],
    columns: list[Column],
    before: str = "",
    after: str = "",
    columns_are: str = "columns",
) -> BadInput:
    have = f", and the data's {columns_are} are {listed(c.name for c in columns)}" if columns else ""
    return BadInput(
        f"{before}The network needs {counted(len(slots), kind + ' column')} ({listed(_wanted(slots))})"
        f"{have}.{after} Rename the nodes or the columns, or choose the targets and the columns to ignore."
    )


def _unclear_target(columns: list[Column]) -> BadInput:
    x, y, last = (quoted(columns[place].name) for place in (0, 1, -1))
    return BadInput(
        f"The output is named like the column {y}, but {x} and {y} look like a point's coordinates. "
        f"Choose the target: {last} to have them both as inputs, or {y} to predict it."
    )


def _wrong_class_count(column: Column, outputs: int) -> BadInput:
    labels = column.categories[0]
    return BadInput(
        f"Column {quoted(column.name)} has {counted(len(labels), 'class', 'classes')} ({listed(labels)}), "
        f"and the network has {counted(outputs, 'output')}. Give it one output for each class, "
        "or choose another target."
    )
