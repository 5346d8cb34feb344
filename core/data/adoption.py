"""Finding a column for each input or output that is drawn while data is loaded."""

from ..arrays import Ints
from ..network import Network, Node
from .binding import bound_to, has_classes, with_changed
from .column import Column, Role, key
from .dataset import Dataset


def adopt(network: Network, data: Dataset) -> Network:
    """Bind each input and output that has no column to a column, category or class that no node reads."""
    changed: list[Node] = []
    sides: dict[Role, Ints] = {"input": network.inputs, "target": network.outputs}
    for role, side in sides.items():
        nodes = network.nodes_at(side)
        loose = [node for node in nodes if node.column not in data.by_name]
        if not loose:
            continue
        columns = [column for column in data.having(role) if not column.problem]
        places = _open_places(nodes, columns, len(loose), role == "target")
        names: dict[str, tuple[str, str | None, str | None]] = {}
        for place in reversed(places):
            column, category, other = place
            for name in [column] if category is None or other else [category, f"{column}={category}"]:
                names[key(name)] = place
        given = {}
        for node in loose:
            if (place := names.get(key(node.name))) and place not in given:
                given[place] = node
        named = {node.id for node in given.values()}
        rest = (node for node in loose if node.id not in named)
        given |= dict(zip([place for place in places if place not in given], rest, strict=False))
        for (column, category, other), node in given.items():
            dated = data.by_name[column].dated
            changed.append(node.but(column=column, category=category, other=other, rare=(), dated=dated))
        if role == "target" and len(columns) == 1:
            changed = _one_per_class(nodes, columns[0], changed)
    return with_changed(network, changed)


def _open_places(
    nodes: list[Node], columns: list[Column], most: int, outputs: bool
) -> list[tuple[str, str | None, str | None]]:
    """List each column, category and other that a new node could take."""
    read: dict[str | None, set[str | None]] = {}
    for node in nodes:
        read.setdefault(node.column, set()).update([node.category, node.other or node.category, *node.rare])
    places: list[tuple[str, str | None, str | None]] = []
    for column in columns:
        taken = read.get(column.name, set())
        if None in taken:
            continue
        if not taken and not column.labels:
            places.append((column.name, None, None))
            continue
        labels = column.categories[0][: len(taken) + most + 2]
        if not taken and outputs and len(labels) == 2:
            places.append((column.name, labels[1], labels[0]))
        else:
            places += [(column.name, label, None) for label in labels if label not in taken]
    return places


def _one_per_class(outputs: list[Node], target: Column, changed: list[Node]) -> list[Node]:
    """Give each output one class, once there are as many outputs as the only target has classes."""
    whole = any(node.column == target.name and (node.category is None or node.other) for node in outputs)
    fresh = all(node.column != target.name for node in outputs)
    if len(outputs) < 2 or not (whole or fresh) or not has_classes(target, len(outputs)):
        return changed
    return changed + bound_to(tuple(node.but(category=None, other=None) for node in outputs), target)
