"""The smallest hidden layers that learn each generated data set with the default settings.

"Learn" means 97% of the training rows right, all the rows of a truth table, or an R² of 0.98, for at least
nine of ten seeds.
"""

from .dataset import Dataset
from .generators import GENERATORS
from .recipe import Recipe
from .split import is_whole_truth_table

HARD_SIZES = [24, 24]
"""For the hardest tasks. Even these sizes learn only most of a large checkerboard or parity."""
_PARITY = {1: [], 2: [3], 3: [4], 4: [6], 5: [8, 6]}
_HIDDEN: dict[str, list[int] | dict[int, list[int]]] = {
    **{name: [] for name in ("and", "or", "nand", "nor", "majority", "blobs", "line")},
    **dict.fromkeys(("xor", "xnor", "parity"), _PARITY),
    "circle": [3],
    "quadrants": [4],
    "moons": [4],
    "spirals": {2: [6, 4], 3: [6, 6], 4: [8, 8], 5: [12, 8], 6: [12, 12]},
    "two-spirals": HARD_SIZES,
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
    option = GENERATORS[recipe.name].option
    return list(sizes.get(recipe.setting or (option.default if option else 0), HARD_SIZES))


def is_hard(data: Dataset) -> bool:
    """Tell whether the class changes so often that tanh neurons would stall at a constant answer."""
    if data.recipe:
        return smallest_hidden(data.recipe) == HARD_SIZES
    return len(data.having("input")) > max(_PARITY) and is_whole_truth_table(data)
