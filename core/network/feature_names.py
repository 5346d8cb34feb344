"""Naming a feature after its formula, and keeping both right when an input is renamed."""

import math
import re
from collections.abc import Iterable, Mapping

from ..formulas.parsing import RANKS
from ..formulas.printing import as_text
from ..formulas.typed import Formula
from .node import Node

_MAX_NAME_LETTERS = 24


def name_for(formula: Formula) -> str:
    """Write a formula as a short name, such as `x1·x2` or `sin x1`. A long one is called `f1`."""
    name = re.sub(r"^(\w+)\((\w+)\)$", r"\1 \2", as_text(formula.tree, str).replace(" × ", "·"))
    if formula.tree.operation == "if" or RANKS.get(formula.tree.operation, math.inf) < RANKS["*"]:
        name = f"({name})"  # the working puts a weight in front of it
    return name if len(name) <= _MAX_NAME_LETTERS else "f1"


def with_renamed_inputs(
    nodes: Iterable[Node], formulas: Mapping[int, Formula], new_names: Mapping[str, str]
) -> list[Node]:
    """Put `new_names` into the features among `nodes`. `formulas` gives theirs by the node's id."""
    nodes = list(nodes)
    taken = {node.name for node in nodes}
    for place, node in enumerate(nodes):
        old = formulas.get(node.id)
        if old and old.text == node.formula and not new_names.keys().isdisjoint(old.variables):
            new = old.renamed(new_names)
            follows = node.name == name_for(old) and name_for(new) not in taken
            nodes[place] = node.but(formula=new.text, name=name_for(new) if follows else node.name)
            taken.add(nodes[place].name)
    return nodes
