"""The smallest hidden layers that learn each generated data set with the default settings.

"Learn" means 97% of the training rows right, all the rows of a small truth table, or an R² of 0.98, for at
least nine of ten seeds.
"""

from typing import NamedTuple

import numpy as np

from .dataset import Dataset
from .fine_detail import MOST_INPUTS, has_fine_detail, rows_to_look_at
from .generators import GENERATORS
from .recipe import Recipe
from .split import is_whole_truth_table


class HardTask(NamedTuple):
    """The hidden layers for a task on which tanh neurons would stall at a constant answer."""

    sizes: list[int]
    activation: str


FINE_DETAIL = HardTask([24, 24, 24], "silu")
_LARGE_TABLE, _HUGE_TABLE = HardTask([24, 24], "relu"), HardTask([48, 48], "relu")
_SMALL_PARITY = {1: [], 2: [3], 3: [4], 4: [6], 5: [8, 6]}
_PARITY = _SMALL_PARITY | dict.fromkeys(range(6, 12), _LARGE_TABLE.sizes)
_HIDDEN: dict[str, list[int] | dict[int, list[int]]] = {
    **{name: [] for name in ("and", "or", "nand", "nor", "majority", "blobs", "line")},
    **dict.fromkeys(("xor", "xnor", "parity"), _PARITY),
    "circle": [3],
    "quadrants": [4],
    "moons": [4],
    "spirals": {2: [6, 4], 3: [6, 6], 4: [8, 8], 5: [12, 8], 6: [12, 12]},
    "two-spirals": FINE_DETAIL.sizes,
    "checkerboard": {2: [5], 3: [6, 6], 4: [12, 12]},
    "parabola": [2],
    "sine": [2],
    "absolute": [2],
    "bump": [2],
    "saddle": [4],
    "hill": [6],
    "ripple": [12, 8],
    "playground-circle": [3],
    "playground-xor": [4],
    "playground-gauss": [],
    "playground-spiral": [8, 8],
    "playground-reg-plane": [],
    "playground-reg-gauss": [12, 12],
}
"""A generator's name → the sizes, or for each value of its own setting the sizes."""


def smallest_hidden(recipe: Recipe) -> list[int] | None:
    """Return the sizes of the hidden layers, or None for a formula."""
    sizes = _HIDDEN.get(recipe.name)
    if not isinstance(sizes, dict):
        return None if sizes is None else list(sizes)
    generator = GENERATORS[recipe.name]
    hard = _HUGE_TABLE if generator.group == "Logic" else FINE_DETAIL
    return list(
        sizes.get(recipe.setting or (generator.option.default if generator.option else 0), hard.sizes)
    )


def hard_task(data: Dataset) -> HardTask | None:
    """Say which kind of hard task this is, if the target changes so often that it is one."""
    if data.recipe and (sizes := smallest_hidden(data.recipe)) is not None:
        return next((task for task in (FINE_DETAIL, _LARGE_TABLE, _HUGE_TABLE) if task.sizes == sizes), None)
    if (inputs := len(data.having("input"))) > max(_SMALL_PARITY) and is_whole_truth_table(data):
        return _LARGE_TABLE if inputs in _PARITY else _HUGE_TABLE
    return FINE_DETAIL if _has_fine_detail(data) else None


def _has_fine_detail(data: Dataset) -> bool:
    inputs, targets = data.having("input"), data.having("target")
    if not targets or not 0 < len(inputs) <= MOST_INPUTS or any(column.labels for column in inputs):
        return False
    rows, wanted = rows_to_look_at(np.flatnonzero(data.usable_rows())), []
    for column in targets:
        values = column.values[rows]
        wanted.append(values[:, None] == np.unique(values) if column.holds_classes else values)
    return has_fine_detail(np.column_stack([c.values[rows] for c in inputs]), np.column_stack(wanted) + 0.0)
