"""Seeded data sets to learn from: gates, shapes in the plane, curves, surfaces and digits."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator as Random

from .. import limits
from ..arrays import Floats
from ..errors import BadInput, unknown
from ..formulas.typed import Formula
from ..network.pictures import PictureShape
from . import playground_sets, sequences
from .column import Column, ColumnTask
from .dataset import Dataset
from .formula_rows import formula_rows
from .noise import blurred
from .pixels.columns import pixel_columns
from .pixels.digits import draw_digits
from .recipe import Recipe
from .roles import for_encoder
from .truth import GATES, gate_targets, truth_rows

_Rows = tuple[Floats, Floats]
"""Inputs of shape (rows, inputs), and a target for each row."""
PICTURES = "Pictures"
"""The group of generators whose rows are square pictures. Their own setting is the side."""
SEQUENCES = "Sequences"
"""The group of generators whose rows have a column for each step. Their `make` takes the steps too."""


class OwnSetting(NamedTuple):
    """A generator's own whole-number setting, which `generate` takes by this name."""

    name: str
    min_value: int
    max_value: int
    default: int


class Generator(NamedTuple):
    title: str
    group: str
    task: ColumnTask
    rows: int
    """The default number of rows. 0 leaves it to `make`, as for a truth table."""
    make: Callable[..., _Rows]
    """Takes the random source, the count, the noise and, when it has one, the option."""
    option: OwnSetting | None = None
    curve: Callable[[Floats], Floats] | None = None
    """For one input, the targets without their noise."""


def _gate(gate: str, rng: Random, count: int, noise: float, inputs: int) -> _Rows:
    rows = np.arange(count or 2**inputs) % 2**inputs
    return blurred(rng, truth_rows(inputs)[rows], noise / 2), gate_targets(gate, inputs)[rows]


def _one_hot(rng: Random, count: int, noise: float, inputs: int) -> _Rows:
    places = np.arange(count or inputs) % inputs
    return blurred(rng, np.eye(inputs)[places], noise / 2), (places + 1).astype(float)


def _blobs(rng: Random, count: int, noise: float, classes: int) -> _Rows:
    labels = np.arange(count) % classes
    centres = _polar(0.7, 2 * np.pi * labels / classes + np.pi / 4)
    return blurred(rng, centres, 0.14 * math.sin(math.pi / classes) + noise / 2), labels.astype(float)


def _circle(rng: Random, count: int, noise: float) -> _Rows:
    inner = np.arange(count) % 2
    radii = np.where(inner, 0.5 * np.sqrt(rng.random(count)), rng.uniform(0.7, 1, count))
    return blurred(rng, _polar(radii, rng.uniform(0, 2 * np.pi, count)), noise / 2), inner.astype(float)


def _quadrants(rng: Random, count: int, noise: float) -> _Rows:
    corners = truth_rows(2, signed=True)[np.arange(count) % 4]
    points = corners * rng.uniform(0.05, 1, (count, 2))
    return blurred(rng, points, noise / 2), 1.0 * (corners[:, 0] != corners[:, 1])


def _moons(rng: Random, count: int, noise: float) -> _Rows:
    lower = np.arange(count) % 2
    points = (_polar(1, rng.uniform(0, np.pi, count)) - [0.5, 0.25]) * (1 - 2 * lower)[:, None] / 1.5
    return blurred(rng, points, noise / 2), lower.astype(float)


def _spirals(rng: Random, count: int, noise: float, classes: int) -> _Rows:
    along, labels = np.divmod(np.arange(count), classes)
    radii = 0.1 + 0.9 * along / max(along[-1], 1)
    points = _polar(radii, 2 * np.pi * (1.25 * radii + labels / classes))
    return blurred(rng, points, noise / 4), labels.astype(float)


def _two_spirals(rng: Random, count: int, noise: float) -> _Rows:
    """Follow Lang and Witbrock (1988): 97 points on each arm, three turns in from a radius of 6.5."""
    along, second = np.divmod(np.arange(count), 2)
    steps = along * 96 / max(along[-1], 1)
    points = _polar(6.5 * (104 - steps) / 104, steps * np.pi / 16)[:, ::-1] * (1 - 2 * second)[:, None]
    return blurred(rng, points, noise), 1.0 - second


def _checkerboard(rng: Random, count: int, noise: float, squares: int) -> _Rows:
    # Small squares need more points each, before their edges can be learnt.
    points = rng.uniform(-1, 1, (count or (400 if squares <= 4 else 60 * squares**2), 2))
    return blurred(rng, points, noise / 4), np.floor((points + 1) * squares / 2).sum(axis=1) % 2


def _function(formula: Callable[..., Floats], inputs: int, rng: Random, count: int, noise: float) -> _Rows:
    points = np.linspace(-1, 1, count)[:, None] if inputs == 1 else rng.uniform(-1, 1, (count, inputs))
    return points, blurred(rng, formula(*points.T), noise)


def _polar(radii: Floats | float, angles: Floats) -> Floats:
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])


def _logic(title: str, gate: str, inputs: int) -> Generator:
    option = OwnSetting("inputs", 1, limits.TRUTH_TABLE_INPUTS.most, inputs)
    return Generator(title, "Logic", "classes", 0, partial(_gate, gate), option)


def _curve(title: str, formula: Callable[[Floats], Floats]) -> Generator:
    return Generator(title, "Curves", "numbers", 100, partial(_function, formula, 1), curve=formula)


def _surface(title: str, formula: Callable[[Floats, Floats], Floats]) -> Generator:
    return Generator(title, "Surfaces", "numbers", 400, partial(_function, formula, 2))


GENERATORS: dict[str, Generator] = {
    **{gate.lower(): _logic(gate, gate, 3 if gate == "Majority" else 2) for gate in GATES},
    "parity": _logic("Parity", "XOR", 3),
    "encoder": Generator("Encoder", "Logic", "classes", 0, _one_hot, OwnSetting("inputs", 2, 32, 8)),
    "blobs": Generator("Blobs", "Shapes", "classes", 200, _blobs, OwnSetting("classes", 2, 6, 2)),
    "circle": Generator("Circle", "Shapes", "classes", 200, _circle),
    "quadrants": Generator("XOR quadrants", "Shapes", "classes", 200, _quadrants),
    "moons": Generator("Moons", "Shapes", "classes", 200, _moons),
    "spirals": Generator("Spirals", "Shapes", "classes", 300, _spirals, OwnSetting("classes", 2, 6, 2)),
    "two-spirals": Generator("Classic two spirals", "Shapes", "classes", 194, _two_spirals),
    "checkerboard": Generator(
        "Checkerboard", "Shapes", "classes", 0, _checkerboard, OwnSetting("squares", 2, 8, 4)
    ),
    "line": _curve("Line", lambda x: 0.8 * x + 0.2),
    "parabola": _curve("Parabola", lambda x: x * x),
    "sine": _curve("Sine wave", lambda x: np.sin(np.pi * x)),
    "absolute": _curve("Absolute value", np.abs),
    "bump": _curve("Bump", lambda x: np.exp(-12 * x * x)),
    "saddle": _surface("Saddle", lambda x, y: x * y),
    "hill": _surface("Hill", lambda x, y: np.exp(-4 * (x * x + y * y))),
    "ripple": _surface("Ripple", lambda x, y: np.cos(2 * np.pi * np.hypot(x, y))),
    "running-parity": Generator("Running parity", SEQUENCES, "classes", 0, sequences.running_parity),
    "binary-addition": Generator("Binary addition", SEQUENCES, "classes", 0, sequences.binary_addition),
    "echo": Generator(
        "Delayed echo", SEQUENCES, "classes", 0, sequences.delayed_echo, OwnSetting("delay", 1, 20, 2)
    ),
    "digits": Generator("Digits", PICTURES, "classes", 5_000, draw_digits, OwnSetting("side", 8, 28, 8)),
    **{
        f"playground-{name}": Generator(f"Playground {title}", "Playground", task, count, make)
        for name, (title, task, count, make) in playground_sets.SETS.items()
    },
}
"""A Playground set is `playground-` and the name that a link gives it. Its classes are ±1."""


def generate(
    name: str, count: int | None = None, noise: float = 0.0, seed: int = 0, **options: int
) -> Dataset:
    """Make the input columns and then the target. `noise` is from 0 to 1; `options` are the set's own."""
    return make_data(_named_recipe(name, options).but(rows=count, noise=noise, seed=seed))


def recipe_for(text: str, **options: int) -> Recipe:
    """Take `text` for a generator's name if it looks like one, and otherwise for a formula."""
    name = text.strip().lower()
    if re.fullmatch(r"[a-z]{3,}", name) or (
        re.fullmatch(r"[a-z-]+", name) and get_close_matches(name, GENERATORS, cutoff=0.8)
    ):
        return _named_recipe(name, options)
    if options:
        raise BadInput(f"A formula has no setting for {', '.join(options)}.")
    return Recipe(formula=text)


def _named_recipe(name: str, options: dict[str, int]) -> Recipe:
    title, option, options = _generator(name).title, _generator(name).option, dict(options)
    steps = options.pop("steps", None) if makes_sequences(name) else None
    if others := [each for each in options if not option or each != option.name]:
        raise BadInput(f"{title} has no setting for {', '.join(others)}.")
    return Recipe(name, setting=next(iter(options.values()), None), steps=steps)


def makes_sequences(name: str) -> bool:
    return name in GENERATORS and GENERATORS[name].group == SEQUENCES


def _generator(name: str) -> Generator:
    if name not in GENERATORS:
        raise BadInput(unknown("data set", name, GENERATORS))
    return GENERATORS[name]


def make_data(recipe: Recipe) -> Dataset:
    """Make the rows of a generator or of a formula. They keep the recipe."""
    if recipe.rows is not None and recipe.rows < 1:
        raise BadInput("A data set needs at least one row.")
    if not 0 <= recipe.noise <= (1 if recipe.name else math.inf):
        raise BadInput(
            f"The noise must be {'from 0 to 1' if recipe.name else '0 or more'}, not {recipe.noise}."
        )
    if recipe.seed < 0:
        raise BadInput(f"The seed must be 0 or more, not {recipe.seed}.")
    limits.ROWS.check(recipe.rows or 0)
    if not recipe.name:
        return formula_rows(recipe)
    title, group, task, usual, make, option, _ = _generator(recipe.name)
    own = [option.default if recipe.setting is None else recipe.setting] if option else []
    if option and not option.min_value <= own[0] <= option.max_value:
        raise BadInput(f"{title} takes {option.min_value} to {option.max_value} {option.name}, not {own[0]}.")
    make = partial(make, np.random.default_rng(recipe.seed), recipe.rows or usual, recipe.noise)
    if group == SEQUENCES:
        steps = max(sequences.USUAL_STEPS, sum(own) + 2) if recipe.steps is None else recipe.steps
        return Dataset(sequences.sequence_columns(*make(steps, *own)), title, recipe=recipe)
    points, targets = make(*own)
    if group == PICTURES:
        inputs, name = pixel_columns(points, PictureShape(1, own[0], own[0])), "digit"
    else:
        inputs, name = [Column(f"x{number}", values) for number, values in enumerate(points.T, 1)], "y"
    data = Dataset((*inputs, Column(name, targets, role="target", task=task)), title, recipe=recipe)
    return for_encoder(data) if recipe.name == "encoder" else data


def true_curve(data: Dataset) -> Callable[[Floats], Floats] | None:
    """Return the function that gave the targets, for generated data with one input and a numeric target."""
    if data.recipe is None or [column.role for column in data.columns] != ["input", "target"]:
        return None
    if data.recipe.name:
        return GENERATORS[data.recipe.name].curve if data.recipe.name in GENERATORS else None
    with suppress(BadInput):  # a project file may have been edited by hand
        formula = Formula.parse(data.recipe.formula)
        if len(formula.variables) == 1 and not data.columns[1].holds_classes:
            return lambda inputs: formula.values({formula.variables[0]: inputs})
    return None
