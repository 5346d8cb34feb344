"""Rows from a typed formula: its variables are the inputs, and its value is the target."""

import math

import numpy as np

from .. import limits
from ..errors import BadInput, quoted
from ..formulas.typed import Formula
from .column import Column, key
from .dataset import Dataset
from .recipe import Recipe

_CURVE_ROWS, _SURFACE_ROWS = 100, 400


def formula_rows(recipe: Recipe) -> Dataset:
    """Make the rows. One input is spaced evenly, and several are drawn at random.

    A formula that gives only 0 and 1 makes two classes. Noise moves their inputs, and otherwise the target.
    """
    formula, (low, high) = Formula.parse(recipe.formula), recipe.span
    names = formula.variables
    if not names:
        raise BadInput(f"{quoted(formula.text)} has no variable to be an input. Try sin(x), or x1 < x2.")
    if not (low < high and math.isfinite(high - low)):
        raise BadInput(
            f"The range must go from a lower number to a higher one, not from {low:g} to {high:g}."
        )
    count = recipe.rows or (_CURVE_ROWS if len(names) == 1 else _SURFACE_ROWS)
    limits.CELLS.check(count * (len(names) + 1))
    rng = np.random.default_rng(recipe.seed)
    inputs = (
        np.linspace(low, high, count)[None]
        if len(names) == 1
        else rng.uniform(low, high, (len(names), count))
    )
    try:
        targets = formula.checked(dict(zip(names, inputs, strict=True)))
    except BadInput as error:
        raise BadInput(f"{error} The inputs run from {low:g} to {high:g}; another range may help.") from None
    classes = bool(np.isin(targets, (0, 1)).all())
    with np.errstate(all="ignore"):
        if classes:
            inputs = inputs + recipe.noise * (high - low) / 4 * rng.standard_normal(inputs.shape)
        else:
            targets = targets + recipe.noise * rng.standard_normal(count)
    if not (np.isfinite(inputs).all() and np.isfinite(targets).all()):
        raise BadInput("With this noise, the numbers grow too large. Use less.")
    taken = set(map(key, names))
    name = next(name for name in ("y", "z", *(f"y{n}" for n in range(len(names)))) if name not in taken)
    target = Column(name, targets, role="target", task="classes" if classes else "numbers")
    return Dataset((*map(Column, names, inputs), target), formula.text, recipe=recipe)
