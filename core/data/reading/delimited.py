"""Text tables: finding the separator, and splitting the lines a chunk at a time."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import chain, islice, repeat

import numpy as np

from ... import limits
from ...errors import BadInput, Progress, no_progress
from .builder import COLUMNS, READING_SHARE, Table, TableBuilder
from .even_lines import NumberBlock, cut_columns, joined_columns
from .header import NumberedRow, filled_length, find_layout, is_comment, refuse_lone_decimals, usual_length
from .numbers import is_number
from .options import ReadOptions
from .pieces import CELL_BREAK

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
"""In order of preference: a file with semicolons often has commas in its cells, and seldom the reverse."""
_CHUNK = 250_000
_CHUNK_PER_COLUMN = 500
_ROWS_OF_A_PIECE = 4_000
_SAMPLE_LINES = 100
_SAMPLE_LETTERS = 50_000
_LEADING_LINES = limits.Limit(50_000, "empty lines and comments above the table")
_LONGEST_LINE = limits.Limit(50 * COLUMNS.most, "characters in one line")


def read_delimited(text: str, source: str, options: ReadOptions, progress: Progress) -> Table:
    sample = _sample(text, options.header or 1)
    if told := re.fullmatch(r'"?sep=([^\w"])"?[,;\s]*', sample[0], re.IGNORECASE):  # Excel's hint
        sample[0] = ""
    separator = told[1] if told else _separator(sample)
    if separator == "," and options.decimal == "," and _is_one_column(sample):
        separator = ";"
    head = _head(sample, separator)
    layout = find_layout(head, separator == " ", options.header)
    if separator == "," and not options.decimal:
        refuse_lone_decimals(head, layout)
    builder = TableBuilder(layout, separator, options)

    offset = sum(len(line) + 1 for line in islice(_lines(text), layout.start - 1))
    _add_rows(builder, text, offset, separator, progress)
    kind = f"text separated by {SEPARATORS.get(separator, separator)}" if layout.width > 1 else "one column"
    return builder.finish(source, [kind], progress)


def _add_rows(builder: TableBuilder, text: str, offset: int, separator: str, progress: Progress) -> None:
    line, width = builder.layout.start, builder.layout.width
    refuse_early = cache(lambda: _refuse_early(text, offset, builder, separator))
    blocks: list[NumberBlock] = []

    def add_blocks(at_least: int = 1) -> None:
        if (rows := sum(block.values.shape[1] for block in blocks)) >= at_least:
            builder.add_pieces(joined_columns(blocks), np.arange(line - rows, line))
            blocks.clear()

    try:
        for span in _spans(text, offset, width):
            progress(READING_SHARE * span.start / len(text))
            found = cut_columns(partial(text.__getitem__, span), separator, width)
            if not found and separator == " ":
                found = cut_columns(partial(_single_spaced_lines, text, span), " ", width)
            rows, cells = found or (0, [])
            if isinstance(cells, NumberBlock):
                blocks.append(cells)
                line += rows
                add_blocks(_ROWS_OF_A_PIECE)
                continue
            add_blocks()
            if found:
                builder.add_pieces(cells, line + np.arange(rows))
                line += rows
                continue
            refuse_early()
            chunk = text[span]
            runs_on = '"' in chunk  # a quoted cell may go on in the next chunk
            parts = chunks_of(text, span.start, progress) if runs_on else [chunk]
            records = _records(chain.from_iterable(p.split("\n") for p in parts), separator, line, width)
            while batch := list(islice(records, builder.batch)):
                builder.add_records(batch)
            if runs_on:
                return
            line += chunk.count("\n") + 1
        add_blocks()
    except BadInput:
        refuse_early()  # which knows the whole count
        raise


def _single_spaced_lines(text: str, span: slice) -> str:
    return "\n".join(map(_single_spaced, text[span].split("\n")))


def _single_spaced(line: str) -> str:
    return " ".join(line.split())


def split_cells(text: str, tabs_only: bool) -> tuple[str, list[list[str]]]:
    """Return a small text's separator and its rows, with no search for a header."""
    separator = "\t" if "\t" in text or tabs_only else _separator(_sample(text))
    lines = text.rstrip("\n").split("\n") if text.strip() else []
    return separator, [cells or [""] for _, cells in _records(lines, separator)]


def chunks_of(text: str, offset: int, progress: Progress) -> Iterator[str]:
    """Yield runs of whole lines from `offset`, without the line break between one run and the next."""
    for span in _spans(text, offset):
        progress(READING_SHARE * span.start / len(text))
        yield text[span]


def _spans(text: str, offset: int, width: int = 1) -> Iterator[slice]:
    tail = text[-_SAMPLE_LETTERS:]  # empty lines at the end would make the last chunk uneven
    stop = len(text) - len(tail) + len(tail.rstrip("\n"))
    while offset < stop:
        end = text.find("\n", offset + max(_CHUNK, _CHUNK_PER_COLUMN * width), stop)
        end = stop if end < 0 else end
        yield slice(offset, end)
        offset = end + 1


def _lines(text: str) -> Iterator[str]:
    for chunk in chunks_of(text, 0, no_progress):
        yield from chunk.split("\n")


def _is_one_column(sample: list[str]) -> bool:
    """Tell whether the commas can all be decimal ones, with no header of several names above them."""
    lines = [line for line in sample if line.strip()]
    return bool(lines) and all(map(is_number, lines[1:])) and ("," not in lines[0] or is_number(lines[0]))


def _sample(text: str, first: int = 1) -> list[str]:
    """Return the first lines. Those above line `first` come back empty."""
    lines, rows, size = [], 0, 0
    for line in _lines(text):
        line = line if len(lines) + 1 >= first else ""
        _LONGEST_LINE.check(len(line))
        lines.append(line)
        if line.strip(" \t,;") and not is_comment([line], -1):
            rows, size = rows + 1, size + len(line)
        if rows >= _SAMPLE_LINES or (rows >= 8 and size > _SAMPLE_LETTERS):
            break
        _LEADING_LINES.check(len(lines) if not rows else 0)
        if len(lines) > 2 * _LEADING_LINES.most:
            break
    return lines or [""]


def _head(sample: list[str], separator: str) -> list[NumberedRow]:
    head = []
    with suppress(BadInput):  # the sample may end inside a quoted cell; a real fault is met again later
        for record in _records(sample, separator):
            COLUMNS.check(len(record[1]) - 1)
            head.append(record)
    if not any(filled_length(cells) for _, cells in head):
        for _, cells in _records(sample, separator):
            COLUMNS.check(len(cells))
    return head


def _separator(sample: list[str]) -> str:
    """Choose the one that gives the most rows of one width, or a comma when none splits them."""
    sample = [line for line in sample if not is_comment([line], -1)] or sample
    found: dict[str, tuple[float, float, list[list[str]]]] = {}
    for separator in SEPARATORS:
        rows = []
        with suppress(BadInput):
            rows.extend(cells for _, cells in _records(sample, separator) if filled_length(cells))
        later = rows[len(rows) // 2 :]
        if later and (width := usual_length([len(cells) for cells in later])) > 1:
            shares = [sum(len(cells) == width for cells in part) / len(part) for part in (later, rows)]
            found[separator] = shares[0], shares[1], later
    spaces = found.pop(" ", None)
    if not found:
        return " " if spaces and (spaces[1] == 1 or _share(spaces[2], r"^[-+−.0-9]", True) > 0.5) else ","
    best = max(found, key=lambda separator: found[separator][1])
    if spaces and _share(spaces[2], r"[,;|]", False) <= 0.5:
        run_together = _share(found[best][2], r"[0-9]\s+[-+−.0-9]", False) > 0.5 and best in "\t,"
        aligned = best == "\t" and spaces[1] == 1 and spaces[0] > found[best][0]
        if aligned or (run_together and spaces[0] >= found[best][0] and spaces[1] >= found[best][1]):
            return " " if aligned or best == "," or _share(spaces[2], r"^[^-+−.0-9]", False) == 0 else best
    return best


def _share(rows: list[list[str]], pattern: str, numbers: bool) -> float:
    """Return the share of rows in which `pattern` is found in a cell that is, or is not, a number."""
    search = re.compile(pattern).search
    return sum(any(search(c) and is_number(c) == numbers for c in cells[:50]) for cells in rows) / len(rows)


def _records(lines: Iterable[str], separator: str, first: int = 1, width: int = -1) -> Iterator[NumberedRow]:
    def prepared() -> Iterator[str]:
        for line in lines:
            if separator == " ":
                line = _single_spaced(line)
            if line[:1] == "#" and line.count('"') % 2 and is_comment(line.split(separator), width):
                line = ""  # a lone quotation mark in a comment opens no cell
            yield line + "\n"
        yield CELL_BREAK  # ends up inside a cell whose quotation mark is never closed

    reader, line = csv.reader(prepared(), delimiter=separator, skipinitialspace=True), first
    with suppress(csv.Error):
        for cells in reader:
            if cells and CELL_BREAK in cells[-1]:
                if cells == [CELL_BREAK]:
                    return
                break
            yield line, cells
            line = first + reader.line_num
    raise BadInput(
        f"Line {line:,} has a quotation mark that is never closed, or a cell of more than "
        f"{csv.field_size_limit():,} characters."
    )


def _refuse_early(text: str, offset: int, builder: TableBuilder, separator: str) -> None:
    """Refuse too many rows by counting them, which is far quicker than reading them."""
    try:
        builder.check_size(sum(chunk.count("\n") + 1 for chunk in chunks_of(text, offset, no_progress)))
    except BadInput:
        rows, blank = 0, separator + ' \t\xa0"'
        for chunk in chunks_of(text, offset, no_progress):
            lines = chunk.split("\n")
            if '"' in chunk and any(line.count('"') % 2 for line in lines):
                return  # lines are not rows here, so the builder will count them
            rows += sum(line[:1] not in "#%/" for line in map(str.lstrip, lines, repeat(blank)))
        builder.check_size(rows)
