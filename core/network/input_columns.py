"""The inputs as a user thinks of them: a number, or all the 0/1 inputs of one category column together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, indices
from ..text import short
from .model import Network
from .node import Node


@dataclass(frozen=True, eq=False)
class InputColumn:
    name: str
    places: Ints
    """Among the network's inputs."""
    labels: tuple[str, ...] = ()
    """The categories. A number has none."""

    def inputs_for(self, values: Floats) -> Floats:
        """Turn numbers, or places in `labels`, into this column's inputs, of shape (values, places)."""
        if len(self.places) == 1:
            return values[:, None]
        return 1.0 * (values[:, None] == np.arange(len(self.places)))

    def value_in(self, row: Floats) -> float:
        """Read this column's number, or its place in `labels`, from a row of all the inputs."""
        return float(row[self.places[0]] if len(self.places) == 1 else row[self.places].argmax())

    def text_in(self, row: Floats) -> str:
        """Write this column's value in a row of all the inputs. A filled gap is a mix of categories."""
        if not self.labels:
            return short(self.value_in(row))
        return "(mixed)" if self.is_mixed_in(row) else self.labels[int(self.value_in(row))]

    def is_mixed_in(self, row: Floats) -> bool:
        """Say whether a row of all the inputs has no single one of this column's categories."""
        own = self.inputs_for(np.array([self.value_in(row)]).round())[0]
        return bool(self.labels) and bool((row[self.places] != own.clip(0, 1)).any())


def category_label(node: Node) -> str:
    """Name the category for which an input is 1."""
    return "(rare)" if node.rare else str(node.category)


def input_columns(network: Network) -> list[InputColumn]:
    """Group the inputs into columns, in their order."""
    return as_columns(network.nodes_at(network.inputs))


def as_columns(nodes: Sequence[Node]) -> list[InputColumn]:
    """Group `nodes` into columns, whose `places` count among these nodes."""
    groups: dict[str | int, list[int]] = {}
    for place, node in enumerate(nodes):
        key = place if node.category is None or node.column is None else node.column
        groups.setdefault(key, []).append(place)
    columns = []
    for name, places in groups.items():
        first = nodes[places[0]]
        if isinstance(name, int):
            columns.append(InputColumn(first.name, indices(places)))
            continue
        labels = [category_label(nodes[place]) for place in places]
        if len(places) == 1:
            labels.insert(0, first.other or "other")
        columns.append(InputColumn(name, indices(places), tuple(labels)))
    return columns
