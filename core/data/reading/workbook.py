"""Workbooks: choosing a sheet, and giving its cells to the table reader."""

import io
import re
import zipfile
import zlib
from collections.abc import Generator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING

from ... import limits
from ...errors import BadInput, Progress, listed, quoted
from ...text import exact
from ..column import key
from .grid import READING_SHARE, Grid, Table
from .header import find_layout
from .pieces import JOINT

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SPAN = limits.Limit(3 * limits.CELLS.most, "cells between a sheet's farthest corners")


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(content: bytes, source: str, wanted: str | None, progress: Progress) -> Table:
    from python_calamine import CalamineWorkbook

    with _damage():
        if content.startswith(_ZIP):
            _check_size(content, progress)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = _first_table(book) if wanted is None else _sheet(book, _named(book, wanted))
        if not sheet.height:
            raise BadInput(
                f"The sheet {quoted(sheet.name)} is empty. The sheets are {listed(book.sheet_names)}."
            )
        rows = sheet.iter_rows()
    texts = ([_text(cell) for cell in row] for row in rows)
    records = ((line, cells) for line, cells in enumerate(texts, 1) if any(cells))
    head = list(islice(records, 100))
    grid = Grid(find_layout(head), None)
    records = (record for record in chain(head, records) if record[0] >= grid.layout.start)
    while batch := list(islice(records, grid.batch)):
        progress(READING_SHARE * min(batch[0][0] / sheet.height, 1))
        grid.add_records(batch)
    table = grid.finish(source, [f"sheet {quoted(sheet.name)}"], progress)
    return table._replace(sheets=tuple(book.sheet_names), sheet=sheet.name)


@contextmanager
def _damage() -> Generator[None]:
    from python_calamine import CalamineError

    usual = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)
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


def _check_size(content: bytes, progress: Progress) -> None:
    """The library holds a sheet as one rectangle, and ends the program when that does not fit in memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.FILE_BYTES.check(sum(entry.file_size for entry in archive.infolist()))
        for name in archive.namelist():
            if not re.search(r"worksheets/[^/]+\.xml$", name):
                continue
            letters, last = set(), 0
            with archive.open(name) as sheet:
                while block := sheet.read(1 << 20) + sheet.readline(200):
                    progress(0)
                    if cells := re.findall(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^<>/]{0,200}>', block):
                        letters.update(column for column, _ in cells)
                        last = max(last, *(int(row) for _, row in cells))
            widest = max(letters, key=lambda column: (len(column), column), default=b"")
            _SPAN.check(last * sum((letter - 64) * 26**power for power, letter in enumerate(widest[::-1])))


def _sheet(book: "CalamineWorkbook", name: str) -> "CalamineSheet":
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _named(book: "CalamineWorkbook", wanted: str) -> str:
    names = book.sheet_names
    known = {str(number): name for number, name in enumerate(names, 1)} | {key(name): name for name in names}
    if key(wanted) not in known:
        raise BadInput(f"It has no sheet {quoted(wanted)}. The sheets are {listed(names)}.")
    return known[key(wanted)]


def _first_table(book: "CalamineWorkbook") -> "CalamineSheet":
    """The first sheet with rows and columns, since a cover or notes may come before it."""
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


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return exact(cell)
    return str(cell).upper() if isinstance(cell, bool) else str(cell).replace(JOINT, "")
