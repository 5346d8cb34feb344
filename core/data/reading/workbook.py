"""Workbooks: choosing a sheet, and giving its cells to the table reader."""

import io
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING
from xml.etree.ElementTree import ParseError

from ...errors import BadInput, Progress, listed, quoted
from ...text import exact
from ..column import key
from .builder import READING_SHARE, Table, TableBuilder
from .cells import UNCALCULATED
from .header import NumberedRow, find_layout
from .options import ReadOptions
from .pieces import CELL_BREAK
from .xlsx_checks import check_size, uncalculated

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_Range = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of the first and the last of some merged cells, counting from 0."""


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(content: bytes, source: str, options: ReadOptions, progress: Progress) -> Table:
    from python_calamine import CalamineWorkbook

    with _damage():
        if content.startswith(_ZIP):
            check_size(content, progress)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = _first_table(book) if options.sheet is None else _sheet(book, _named(book, options.sheet))
        if not sheet.height:
            raise BadInput(
                f"The sheet {quoted(sheet.name)} is empty. The sheets are {listed(book.sheet_names)}."
            )
        formulas = uncalculated(content, sheet.name, progress) if content.startswith(_ZIP) else {}
        merged = sheet.merged_cell_ranges
    records = _records(sheet, merged, formulas, options.decimal or ".")
    head = list(islice((record for record in records if record[0] >= (options.header or 1)), 100))
    builder = TableBuilder(find_layout(head, header_line=options.header), None, options)
    records = _filled_across((r for r in chain(head, records) if r[0] >= builder.layout.start), merged)
    last = sheet.total_height + 1
    while batch := list(islice(records, builder.batch)):
        progress(READING_SHARE * min(batch[0][0] / last, 1))
        builder.add_records(batch)
    table = builder.finish(source, [f"sheet {quoted(sheet.name)}"], progress)
    return table._replace(sheets=tuple(book.sheet_names), sheet=sheet.name)


def _records(
    sheet: "CalamineSheet", merged: list[_Range], formulas: dict[int, list[int]], decimal: str
) -> Iterator[NumberedRow]:
    """Yield the rows that hold anything. A cell that is merged downwards fills each of its rows."""
    width = max([(sheet.end or (0, 0))[1], *map(max, formulas.values())]) + 1
    start = (sheet.start or (0, 0))[1]
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in merged:
        starts.setdefault(top, []).append((left, bottom))
    running: dict[int, tuple[int, str]] = {}
    for row, values in enumerate(sheet.iter_rows(preserve_errors=True)):
        cells = [""] * start + [_text(value, decimal) for value in values]
        cells = cells[:width] + [""] * (width - len(cells))
        for column in formulas.get(row, ()):
            cells[column] = UNCALCULATED
        running |= {left: (bottom, cells[left]) for left, bottom in starts.get(row, ()) if left < width}
        if any(cells):
            for column, (bottom, text) in running.items():
                cells[column] = text if row <= bottom else cells[column]
            yield row + 1, cells


def _filled_across(records: Iterator[NumberedRow], merged: list[_Range]) -> Iterator[NumberedRow]:
    """Give a cell that is merged sideways to each of its columns, unless it is alone, as a heading is."""
    waiting = sorted((span for span in merged if span[1][1] > span[0][1]), reverse=True)
    running: list[_Range] = []
    for line, cells in records:
        while waiting and waiting[-1][0][0] < line:
            running.append(waiting.pop())
        running = [span for span in running if span[1][0] + 1 >= line]
        if running and sum(map(bool, cells)) > 1:
            for (_, left), (_, right) in running:
                cells[left : right + 1] = cells[left : left + 1] * len(cells[left : right + 1])
        yield line, cells


@contextmanager
def _damage() -> Generator[None]:
    from python_calamine import CalamineError

    usual = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)
    usual += (KeyError, ParseError)
    try:
        yield
    except BaseException as error:
        # A panic in the library's Rust code is of a class that cannot be imported.
        if not isinstance(error, usual) and type(error).__name__ != "PanicException":
            raise
        raise BadInput(
            f"It is not a workbook that can be read ({error}). "
            "Save it again as xlsx or CSV, with no password."
        ) from None


def _sheet(book: "CalamineWorkbook", name: str) -> "CalamineSheet":
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        raise BadInput("OpenDocument sheets cannot be read. Save it as xlsx or CSV.") from None


def _named(book: "CalamineWorkbook", wanted: str) -> str:
    names = book.sheet_names
    known = {str(number): name for number, name in enumerate(names, 1)} | {key(name): name for name in names}
    if key(wanted) not in known:
        raise BadInput(f"It has no sheet {quoted(wanted)}. The sheets are {listed(names)}.")
    return known[key(wanted)]


def _first_table(book: "CalamineWorkbook") -> "CalamineSheet":
    """Return the first sheet with rows and columns, since a cover or notes may come before it."""
    from python_calamine import SheetVisibleEnum

    fallback = None
    for entry in sorted(book.sheets_metadata, key=lambda entry: entry.visible != SheetVisibleEnum.Visible):
        sheet = _sheet(book, entry.name)
        if sheet.height > 1 and sheet.width > 1:
            return sheet
        fallback = fallback or (sheet if sheet.height else None)
    if fallback is None:
        raise BadInput("All its sheets are empty.")
    return fallback


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return exact(cell).replace(".", decimal)
    if isinstance(cell, bool):
        return str(cell).upper()
    text = str(getattr(cell, "value", cell))  # an error, such as #N/A, has its text in `value`
    return text.replace(CELL_BREAK, "")
