"""The smallest hidden layers that learn each generated data set with the default settings.

"Learn" means 97% of the training rows right, all the rows of a truth table, or an R² of 0.98, for at least
nine of ten seeds.
"""

from .generators import GENERATORS
from .recipe import Recipe

_HARDER = [24, 24]
"""For the hardest tasks, which even this may not learn with the default settings."""
_PARITY = {1: [], 2: [3], 3: [4], 4: [6], 5: [8, 6]}
_HIDDEN: dict[str, list[int] | dict[int, list[int]]] = {
    **{name: [] for name in ("and", "or", "nand", "nor", "majority", "blobs", "line")},
    **dict.fromkeys(("xor", "xnor", "parity"), _PARITY),
    "circle": [3],
    "quadrants": [4],
    "moons": [4],
    "spirals": {2: [6, 4], 3: [6, 6], 4: [8, 8], 5: [12, 8], 6: [12, 12]},
    "two-spirals": _HARDER,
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
    return list(sizes.get(recipe.setting or (option.default if option else 0), _HARDER))
