"""Pure edits of a data set: adding and erasing points, and typing or pasting cells."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..arrays import Ints, indices
from ..errors import BadInput, quoted
from ..text import counted, exact, parse_number
from .column import Column, in_one_array, key
from .dataset import Dataset
from .dates import parse_date
from .reading.cells import clean, with_type
from .reading.numbers import Marks, decimal_marks, is_missing, is_number, marks_for, number
from .reading.pieces import piece_of

Cell = str | float | None
"""A number, text as the user typed it, or a missing value."""
CellsByColumn = Mapping[str, Cell | Sequence[Cell] | np.ndarray]
"""A column's name → a cell for each row, or one cell for them all."""


def add_points(data: Dataset, cells: CellsByColumn) -> Dataset:
    """Add rows at the end. A column that `cells` leaves out has missing values in them."""
    count = max((len(_listed(given)) for given in cells.values()), default=1)
    return _grown(data, count, cells)


def erase_points(data: Dataset, rows: ArrayLike) -> Dataset:
    kept = np.ones(len(data), bool)
    kept[indices(rows)] = False
    if kept.all():
        return data
    shorter = (_tidied(replace(_with_fixed_task(c), values=c.values[kept])) for c in data.columns)
    columns = in_one_array(shorter, len(data.columns), int(kept.sum()))
    erased = (*data.erased, *data.row_ids[~kept].tolist())
    return Dataset(columns, data.source, data.named, erased=erased, drawn=data.drawn)


def set_cell(data: Dataset, row: int, column: str, cell: Cell) -> Dataset:
    return set_cells(data, [row], {column: cell})


def set_cells(data: Dataset, rows: ArrayLike, cells: CellsByColumn) -> Dataset:
    """Set cells. Text for a numeric column is read as a number, and empty text is a missing value."""
    rows = indices(rows)
    changed = [_set(data.find(name), rows, _listed(given)) for name, given in cells.items()]
    if any(column.role != "target" or column.labels for column in changed):
        data = replace(data, truth_table=False, image_size=None)
    return data.with_columns(changed)


def paste(data: Dataset, text: str, row: int | None = None, column: int = 0) -> Dataset:
    """Paste a block from a spreadsheet, with its top left at `row` and `column`. Rows are added as needed.

    Without a `row` it goes below the data. When its first line names columns, its cells go to those.
    """
    from .reading.delimited import split_cells
    from .tables import plain_lines

    text = plain_lines(text)
    # One column of a spreadsheet has no tabs, and its commas and spaces separate nothing.
    separator, block = split_cells(text, row is not None or column > 0)
    by_key = {key(c.name): c for c in data.columns}
    heads = [key(clean(cell)) for cell in block[0]] if block else []
    if heads and len(set(heads)) == len(heads) and all(h in by_key and not is_number(h) for h in heads):
        columns, block = [by_key[head] for head in heads], block[1:]
    else:
        columns = data.columns[column:]
    if not block:
        raise BadInput("There are no cells to paste.")
    width = max(map(len, block))
    if width > len(columns):
        raise BadInput(
            f"The pasted rows have {counted(width, 'cell')}, and there is room for {len(columns):,}. "
            "Paste further to the left, or paste them as new data."
        )
    given = [[cells[place] if place < len(cells) else "" for cells in block] for place in range(width)]
    proofs = [decimal_marks([piece_of(cells)]) for cells in given]
    in_block, pasted = set().union(*proofs), {}
    for target, cells, own in zip(columns, given, proofs, strict=False):
        marks = marks_for(own, in_block, separator)
        pasted[target.name] = (
            cells if target.labels or target.dated else [_pasted(cell, marks) for cell in cells]
        )
    row = len(data) if row is None else row
    return set_cells(_grown(data, row + len(block) - len(data), {}), row + np.arange(len(block)), pasted)


def _pasted(cell: str, marks: Marks) -> Cell:
    value = number(cell, marks)
    if value is None and is_number(cell):
        raise BadInput(
            f"{quoted(cell)} is ambiguous. Paste it with no thousands separator, and a decimal point."
        )
    return cell if value is None else value


def _listed(given: Cell | Sequence[Cell] | np.ndarray) -> list[Cell]:
    if isinstance(given, np.ndarray):
        return given.reshape(-1).tolist()
    return list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given]


def _grown(data: Dataset, count: int, cells: CellsByColumn) -> Dataset:
    """Add `count` rows that hold these cells. It makes one column at a time, to spare memory."""
    if count <= 0:
        return data
    limits.ROWS.check(len(data) + count)
    rows, given = len(data) + np.arange(count), {data.find(name): own for name, own in cells.items()}

    def longer(column: Column) -> Column:
        grown = replace(_with_fixed_task(column), values=np.append(column.values, np.full(count, np.nan)))
        return _set(grown, rows, _listed(given[column])) if column in given else grown

    columns = in_one_array(map(longer, data.columns), len(data.columns), len(data) + count)
    return Dataset(columns, data.source, data.named, erased=data.erased, drawn=data.drawn)


def _with_fixed_task(column: Column) -> Column:
    """Keep classes as classes when a lone point of a new one is added, or all but one are erased."""
    inferred = column.role == "target" and not column.task and column.labels is None
    repeats = inferred and column.holds_classes and len(column.values) > len(column.categories[0])
    return replace(column, task="classes") if repeats else column


def _set(column: Column, rows: Ints, cells: list[Cell]) -> Column:
    cells = [None if _is_gap(cell) else cell for cell in cells]
    # An empty column becomes whatever is first put into it.
    words = any(isinstance(cell, str) and not _is_typed_number(cell) for cell in cells)
    starts_text = words and column.task != "numbers" and np.isnan(column.values).all()
    values = column.values.copy()
    if column.dated and column.labels is None:
        values[rows] = [
            parse_date(cell) if isinstance(cell, str) else _number(cell, column) for cell in cells
        ]
        return replace(column, values=values)
    if column.labels is None and not starts_text:
        values[rows] = [_number(cell, column) for cell in cells]
        return replace(column, values=values)
    texts = [
        None if cell is None else clean(cell) if isinstance(cell, str) else exact(cell) for cell in cells
    ]
    # Labels that differ only in letter case are one, as they are in a file.
    known = set(column.labels or ())
    spellings = {key(label): label for label in column.labels or ()}
    texts = [t if t is None or t in known else spellings.setdefault(key(t), t) for t in texts]
    merged = Column.of_text(column.name, [*(column.labels or ()), *texts])
    count = len(column.labels or ())
    values = np.append(merged.values[:count], np.nan)[np.nan_to_num(values, nan=-1).astype(np.intp)]
    values[rows] = merged.values[count:]
    return _tidied(replace(column, values=values, labels=merged.labels))


def _is_gap(cell: Cell) -> bool:
    return cell is None or (is_missing(cell) if isinstance(cell, str) else math.isnan(cell))


def _is_typed_number(text: str) -> bool:
    try:
        parse_number(text)
    except BadInput:
        return False
    return True


def _number(cell: Cell, column: Column) -> float:
    try:
        value = math.nan if cell is None else parse_number(cell) if isinstance(cell, str) else float(cell)
    except BadInput as error:
        raise BadInput(f"Column {quoted(column.name)} holds numbers. {error}") from None
    if math.isinf(value):
        raise BadInput(f"Column {quoted(column.name)} can hold only finite numbers.")
    return value


def _tidied(column: Column) -> Column:
    """Drop labels that no cell has. Read a column with a faulty cell again, since that may be gone."""
    if column.labels is None:
        return column
    places = np.nan_to_num(column.values, nan=-1).astype(np.intp)
    present = np.unique(places[places >= 0])
    values = np.where(places < 0, np.nan, np.searchsorted(present, places))
    tidy = replace(column, values=values, labels=tuple(column.labels[p] for p in present.tolist()) or None)
    if not column.problem:
        return tidy
    return replace(with_type(replace(tidy, problem=None, dated=False), column.type), task=column.task)
