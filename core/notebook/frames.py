"""Turning arrays, a pandas DataFrame or a file's name into a data set."""

import logging
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np

from .. import limits
from ..data.column import Column, ColumnType, key
from ..data.dataset import Dataset
from ..data.pixels.columns import shape_of, with_pixels
from ..data.pixels.recognition import with_recognised_pixels
from ..data.reading.cells import Declaration, column_from
from ..data.reading.numbers import Marks
from ..data.reading.pieces import piece_of
from ..data.roles import as_target
from ..data.tables import ReadOptions, open_table
from ..errors import BadInput, quoted
from ..network import Network
from ..network.pictures import PictureShape, picture_shape

LOG = logging.getLogger("neurodraft")
"""Takes the notes that a command would print on standard error."""
_EMPTY = "The data needs at least one row and one column."

Names = str | int | Iterable[str | int]


def dataset_of(data: Any, y: Any = None, expected: Mapping[str, ColumnType] | None = None) -> Dataset:
    """Read `data`, and add `y` as its targets. `expected` gives the types that a network was built for."""
    types: dict[str, ColumnType] = {key(name): wanted for name, wanted in (expected or {}).items()}
    if isinstance(data, str | os.PathLike):
        table = open_table(data, ReadOptions(expected=types))
        note(*table.warnings)
        data = table.data
    elif not isinstance(data, Dataset):
        data = _with_targets(_from_memory(data, "x", types), y, types)
        # As in a file. A network that exists already knows which columns are its pixels.
        return with_recognised_pixels(data) if expected is None and not shape_of(data) else data
    return _with_targets(data, y, types)


def _with_targets(data: Dataset, y: Any, types: Mapping[str, ColumnType]) -> Dataset:
    if y is None:
        return data
    if isinstance(y, str):
        return data.with_columns([as_target(data.find(y))])
    if len(targets := _from_memory(y, "y", types)) != len(data):
        raise BadInput(f"The inputs have {len(data):,} rows, and the targets have {len(targets):,}.")
    inputs = (column for column in data.columns if column.name not in targets.by_name)
    return replace(data, columns=(*inputs, *(replace(column, role="target") for column in targets.columns)))


def as_rows(data: Any, network: Network) -> Any:
    """Put a single row or picture into a list. With several inputs, a flat list can only be one row."""
    if isinstance(data, Mapping):
        return data if any(map(np.ndim, data.values())) else [data]
    is_plain = issubclass(type(data), list | tuple | np.ndarray)
    if not is_plain and getattr(data, "ndim", 0) != 1:  # a Series has 1
        return data
    cells, picture = _array(data), picture_shape(network)
    if picture and tuple(picture) in (cells.shape, (1, *cells.shape)):
        return cells.reshape(1, *picture)
    columns = {node.column or node.name for node in network.nodes_at(network.inputs)}
    if cells.ndim != 1 or len(columns) < 2 or _are_records(data):
        return data
    return [data] if is_plain else [dict(data.items())]


def column_names(table: Dataset, given: Names) -> list[str]:
    """Take one column or several. A whole number is a label, or else a place from 0, as in pandas."""
    names = []
    for name in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        count = len(table.columns)
        if isinstance(name, Integral) and str(name) not in table.by_name:
            if not -count <= int(name) < count:
                raise BadInput(f"There is no column {name}. They are numbered from 0 to {count - 1}.")
            name = table.columns[int(name)].name
        names.append(str(name))
    return names


def note(*sentences: str) -> None:
    for sentence in filter(None, sentences):
        LOG.warning("%s", sentence)


def _from_memory(data: Any, letter: str, types: Mapping[str, ColumnType]) -> Dataset:
    """Read a DataFrame, a Series, a dictionary of columns, or rows. Unnamed columns go by `letter`."""
    if hasattr(data, "toarray"):  # a sparse matrix, as from a one-hot encoder
        limits.CELLS.check(math.prod(data.shape))
        data = data.toarray()
    if _are_records(data):
        data = {name: [row.get(name) for row in data] for name in dict.fromkeys(chain.from_iterable(data))}
    if getattr(data, "name", None) is not None and np.ndim(data) == 1:
        data = {data.name: data}
    if isinstance(data, Mapping) or hasattr(data, "columns"):
        names = list(getattr(data, "columns", data))
        if twice := [name for name in names if names.count(name) > 1]:
            raise BadInput(f"Two columns are called {quoted(str(twice[0]))}. Rename one of them.")
        if names != list(range(len(names))):  # pandas numbers the columns that have no names
            return Dataset(tuple(_column(str(name), data[name], types) for name in names), "Python")
        if isinstance(data, Mapping):
            data = list(zip(*data.values(), strict=False))
    rows = _array(data)
    if rows.ndim == 0 or not rows.size:
        raise BadInput(_EMPTY)
    flat = rows.reshape(len(rows), -1)
    limits.CELLS.check(flat.size)
    names = (
        ["y"] if (letter, flat.shape[1]) == ("y", 1) else [f"{letter}{n + 1}" for n in range(flat.shape[1])]
    )
    columns = (_column(name, cells, types) for name, cells in zip(names, flat.T, strict=True))
    plain = Dataset(tuple(columns), "Python", named=False)
    return with_pixels(plain, PictureShape(*(1, *rows.shape[1:])[-3:])) if rows.ndim in (3, 4) else plain


def _are_records(data: Any) -> bool:
    return isinstance(data, list) and bool(data) and all(isinstance(row, Mapping) for row in data)


def _array(cells: Any) -> np.ndarray:
    try:
        return np.asarray(cells)
    except ValueError:
        raise BadInput("The rows differ in length. Give each the same number of values.") from None


def _column(name: str, given: Any, types: Mapping[str, ColumnType]) -> Column:
    """Take finite numbers as they are. All else is read as the text of a file would be."""
    cells = _array(given)
    if cells.ndim != 1:
        raise BadInput(f"Column {quoted(name)} must be a list with one value for each row.")
    if not len(cells):
        raise BadInput(_EMPTY)
    is_category = str(getattr(given, "dtype", "")) == "category"
    wanted: ColumnType | None = types.get(key(name)) or ("category" if is_category else None)
    if cells.dtype.kind in "iuf" and wanted in (None, "number") and not np.isinf(cells).any():
        return Column(name, cells)
    if cells.dtype.kind == "M":
        cells = np.datetime_as_string(cells, "s")
    texts = ("" if cell is None or str(cell) in ("<NA>", "NaT") else str(cell) for cell in cells.tolist())
    return column_from(name, [piece_of(texts)], Marks(), _place, declared=Declaration(wanted))


def _place(row: int) -> str:
    return f"row {row + 1:,}"
