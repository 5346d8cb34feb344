"""Telling from their names or their values that columns are pixels, and which column is then the label."""

import math
import re
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...network.pictures import PictureShape
from ..column import Column, key
from ..dataset import Dataset
from ..hints import reasons_to_ignore
from .columns import COLOURS, some_rows

Pixels = dict[Column, tuple[int, int, int]]

_PIXEL = r"(?:pixels?|pix|px)[ _.]?"
_IN_GRID = re.compile(
    rf"(?:({'|'.join(COLOURS)}) )?(?:r(\d{{1,5}})c|(\d{{1,5}})x|{_PIXEL}(\d{{1,5}})[_.x])(\d{{1,5}})"
)
"""Names such as r1c1, 1x1 and pixel_0_0."""
_IN_LIST = re.compile(rf"{_PIXEL}\d+")
_CLASS_NAMES = ("label", "class", "digit")
_LABEL_NAMES = (*_CLASS_NAMES, "target", "y")
_MAX_CLASS_NUMBER = 100
_MIN_NAMED_SIDE, _MIN_UNNAMED_SIDE = 3, 8
_MIN_ROWS, _SAMPLE_ROWS = 10, 300
_MAX_OTHERS = 2
"""How many columns, such as an id and a label, may stand around pixels that have no telling names."""


def with_recognised_pixels(data: Dataset) -> Dataset:
    """Mark the columns that are pixels, if there are any, and make their label the target."""
    inputs = data.having("input")
    if len(inputs) < _MIN_NAMED_SIDE**2:
        return data
    rows = some_rows(data, _SAMPLE_ROWS)
    pixels = _by_grid_names(inputs) or _by_list_names(inputs, rows) or _by_values(inputs, rows)
    if not pixels or any(column.type != "number" for column in pixels):
        return data
    others = [column for column in inputs if column not in pixels]
    labels = [c for c in others if key(c.name) in _LABEL_NAMES] or [c for c in others if c.holds_classes]
    targets = [] if data.having("target") else (labels or others)[-1:]
    marked = [replace(column, pixel=pixel) for column, pixel in pixels.items()]
    unfit = reasons_to_ignore(data, [*(c for c in others if c not in targets), *marked[:1]], targets)
    changed = [replace(column, role="ignored", reason=reason) for column, reason in unfit.items()]
    return data.with_columns([*marked, *changed, *(_as_label(column, data.named) for column in targets)])


def _as_label(column: Column, named: bool) -> Column:
    """Make the target. Small whole numbers are classes here, even 26 letters, or digits that occur once."""
    called_label = key(column.name) in _CLASS_NAMES or not named
    numbered = called_label and column.type == "number" and not (column.task or column.holds_classes)
    if numbered and np.isin(column.values[~np.isnan(column.values)], range(_MAX_CLASS_NUMBER + 1)).all():
        column = replace(column, task="classes")
    return replace(column, role="target")


def _by_grid_names(columns: list[Column]) -> Pixels:
    places = {}
    for column in columns:
        if found := _IN_GRID.fullmatch(key(column.name)):
            colour, *numbers = found.groups()
            places[column] = COLOURS.index(colour) if colour else 0, *map(int, filter(None, numbers))
    if not places:
        return {}
    grid = np.array(list(places.values()))
    grid -= grid.min(axis=0)
    shape, pixels = PictureShape(*(grid.max(axis=0) + 1).tolist()), list(map(tuple, grid.tolist()))
    whole = shape.size == len(pixels) == len(set(pixels)) and min(shape[1:]) >= _MIN_NAMED_SIDE
    return dict(zip(places, pixels, strict=True)) if whole else {}


def _by_list_names(columns: list[Column], rows: Ints) -> Pixels:
    named = [column for column in columns if _IN_LIST.fullmatch(key(column.name))]
    if not (shape := _square(len(named), _MIN_NAMED_SIDE)):
        return {}
    named.sort(key=lambda column: int(re.sub(r"\D", "", column.name)[:9]))
    return _likeliest_order(named, _values(named, rows), shape)[0]


def _by_values(columns: list[Column], rows: Ints) -> Pixels:
    """Look for a run of columns in which each value resembles the one a whole line of pixels before it."""
    for others in range(_MAX_OTHERS + 1) if len(rows) >= _MIN_ROWS else ():
        if shape := _square(len(columns) - others, _MIN_UNNAMED_SIDE):
            values = _values(columns, rows)
            # Where nothing tells them apart, the label comes last, as it does in other tables.
            start = max(range(others + 1), key=lambda at: _count_pixel_ends(columns, values, at, shape.size))
            run = slice(start, start + shape.size)
            pixels, resemblance = _likeliest_order(columns[run], values[:, run], shape)
            return pixels if resemblance > 0.15 else {}
    return {}


def _square(count: int, least_side: int) -> PictureShape | None:
    for channels in (1, len(COLOURS)):
        side = math.isqrt(count // channels)
        if channels * side * side == count and side >= least_side:
            return PictureShape(channels, side, side)
    return None


def _values(columns: list[Column], rows: Ints) -> Floats:
    """Take these rows, with each column centred on its mean, and all shrunk alike to sizes of at most 1."""
    values = np.nan_to_num([column.values[rows] for column in columns]).T
    values = values / (abs(values).max() or 1)
    return values - values.mean(axis=0)


def _correlation(first: Floats, second: Floats) -> float:
    return float((first * second).sum() / (math.sqrt((first**2).sum() * (second**2).sum()) or 1))


def _count_pixel_ends(columns: list[Column], values: Floats, start: int, size: int) -> int:
    """Count the ends of a run that look like a picture's corner: mostly blank, or like their neighbour."""
    count = 0
    for end, neighbour in ((start, start + 1), (start + size - 1, start + size - 2)):
        own = values[:, end]
        blank = np.mean(own == np.median(own)) > 0.8
        count += columns[end].labels is None and bool(blank or _correlation(own, values[:, neighbour]) > 0.5)
    return count


def _likeliest_order(columns: list[Column], values: Floats, shape: PictureShape) -> tuple[Pixels, float]:
    """Choose between one channel after another, and each pixel's channels together.

    Return too how much more a pixel resembles the one above it than those half a line away.
    In a sound or a spectrum that is below 0, because there the resemblance only fades.
    """

    def resemblance(step: int) -> float:
        line, half = step * shape.width, step * (shape.width // 2)
        above, aside = (_correlation(values[:, lag:], values[:, :-lag]) for lag in (line, half))
        return above - aside

    step = max((1, shape.channels), key=resemblance)
    pixels = shape.pixels() if step == 1 else sorted(shape.pixels(), key=lambda pixel: pixel[1:])
    return dict(zip(columns, pixels, strict=True)), resemblance(step)
