"""Collecting a table's rows column by column, within the limits, and turning them into a data set."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ... import limits
from ...arrays import Ints, touched_empty
from ...errors import BadInput, Progress
from ...text import counted
from ..column import Column, ColumnType, key
from ..dataset import Dataset
from ..hints import UNNAMED_INDEX
from ..pixels.columns import shape_of
from ..pixels.recognition import with_recognised_pixels
from .cells import Declaration, clean, column_from
from .header import NumberedRow, TableLayout, filled_length, is_comment
from .numbers import Marks, decimal_marks, marks_for
from .options import ReadOptions, Unclear
from .pieces import CELL_BREAK, Piece, is_blank, piece_of, without_rows
from .totals import repeated_headers, total_rows

COLUMNS = limits.Limit(100_000, "data columns")
READING_SHARE = 0.5
"""The part of the progress that splitting the rows takes. Reading their cells takes the rest."""


class Table(NamedTuple):
    data: Dataset
    notes: tuple[str, ...]
    """How the file was read, in short phrases."""
    sheets: tuple[str, ...] = ()
    """A workbook's sheets."""
    sheet: str | None = None
    warnings: tuple[str, ...] = ()
    """Sentences on rows that were left out, for commands that do not show the notes."""
    header: list[str] | None = None
    """The columns' names as they were typed."""
    texts: Sequence[Sequence[Callable[[], str]]] = ()
    """For each column, the text of each of its pieces."""
    guessed_encoding: str = ""
    """What the text was read as, when it is not Unicode and the user named no encoding."""
    of_images: bool = False
    """Whether it was read from a folder of images, which can be read again at another size."""

    def typed_rows(self) -> Iterator[tuple[str, ...]]:
        """Yield the cells of each row of `data` as they were typed."""
        for texts in zip(*self.texts, strict=True):
            yield from zip(*(text().split(CELL_BREAK) for text in texts), strict=True)


class TableBuilder:
    def __init__(self, layout: TableLayout, separator: str | None, options: ReadOptions) -> None:
        """Start an empty table. A workbook has no `separator`."""
        COLUMNS.check(layout.width)
        self.layout, self._separator, self._options = layout, separator, options
        self._pieces: list[list[Piece]] = [[] for _ in range(layout.width)]
        self._lines: list[Ints] = []
        self._rows = self._comments = 0

    @property
    def batch(self) -> int:
        """How many rows to add at once: enough to be quick, and few enough to let the window run."""
        return max(20_000 // self.layout.width, 50)

    def check_size(self, rows: int) -> None:
        limits.ROWS.check(rows)
        limits.CELLS.check(rows * self.layout.min_cells)

    def add_pieces(self, columns: Iterable[Piece], lines: Ints) -> None:
        self._rows += len(lines)
        self.check_size(self._rows)
        self._lines.append(lines)
        for pieces, piece in zip(self._pieces, columns, strict=True):
            pieces.append(piece)

    def add_records(self, records: Iterable[NumberedRow]) -> None:
        """Add rows, leaving out empty ones and comments, and forgiving stray separators."""
        width, lines, rows = self.layout.width, [], []
        for line, cells in records:
            if not "".join(cells).strip():
                continue
            if is_comment(cells, width):
                self._comments += 1
            else:
                lines.append(line)
                rows.append(cells if len(cells) == width else self._fitted(line, cells))
        if rows:
            self.add_pieces(map(piece_of, zip(*rows, strict=True)), np.array(lines))

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        width, min_cells = self.layout.width, self.layout.min_cells
        if self._separator == "\t" and filled_length(cells) > width:  # tabs that only line the columns up
            present = [cell for cell in cells if cell.strip()]
            cells = present if len(present) == min_cells else cells
        if len(cells) >= min_cells and filled_length(cells) <= width:
            return cells[:width] + [""] * (width - len(cells))
        found = len(cells) if len(cells) < min_cells else filled_length(cells)
        advice = "Add the missing cells, with NA where there is no value, or delete the line."
        if found > width:
            advice = "Give every column a name, and put quotes around a cell that holds the separator"
            advice += ", such as a number with a decimal comma." if self._separator == "," else "."
        if near_top := line <= self.layout.start + 1:
            advice += " Or choose the header's line, in the preview or with --header."
        raise (Unclear if near_top else BadInput)(
            f"Line {line:,} has {counted(found, 'cell')}, and the table has {counted(min_cells, 'column')}. "
            + advice
        )

    def finish(
        self, source: str, notes: list[str], progress: Progress, declared: list[Declaration] | None = None
    ) -> Table:
        """Read the cells. A format with `declared` columns is written by programs, so every row is data."""
        if not self._rows:
            raise BadInput("It has a header, and no rows of data.")
        lines, header = np.concatenate(self._lines), self.layout.header
        typed = [*(header or []), *[""] * self.layout.width]
        kept = [
            (head, pieces)
            for head, pieces in zip(typed, self._pieces, strict=False)
            if clean(head) or not all(map(is_blank, pieces))
        ]
        typed, self._pieces = [head for head, _ in kept], [pieces for _, pieces in kept]
        heads = [" ".join(clean(head).splitlines()) for head in typed]
        indexes = _index_columns(heads) if header else 0
        names = _names(heads, indexes)
        declarations = self._declarations(names, declared or [Declaration()] * len(names))
        columns, found = self._columns(names, declarations, lines, progress)

        warnings = []
        for what in ("the header again", "a total") if declared is None else ():
            extra = total_rows(columns) if what == "a total" else repeated_headers(columns, typed)
            if 0 < len(extra) < len(lines):
                where = ", ".join(f"{line:,}" for line in lines[extra[:5]]) + "…" * (len(extra) > 5)
                notes.append(f"{self._line_word}{'s' * (len(extra) > 1)} {where} left out as {what}")
                warnings.append(f"{notes[-1].capitalize()}.")
                lines = np.delete(lines, extra)
                self._pieces = [without_rows(pieces, extra) for pieces in self._pieces]
                columns, found = self._columns(names, declarations, lines, lambda _: progress(1))

        notes += found[:8]
        if self.layout.titles:
            notes.append(f"{counted(self.layout.titles, 'line')} of title or units left out")
        if self._comments:
            notes.append(f"{counted(self._comments, 'comment')} among the rows left out")
        notes.append("a header" if header else "no header")
        columns[:indexes] = [replace(c, role="ignored", reason=UNNAMED_INDEX) for c in columns[:indexes]]
        progress(1)
        data = with_recognised_pixels(Dataset(tuple(columns), source, header is not None, lines))
        if shape := shape_of(data):
            notes.append(f"pictures of {shape}")
        texts = [[piece.text for piece in pieces] for pieces in self._pieces]
        return Table(
            data, tuple(notes), warnings=tuple(warnings), header=typed if header else None, texts=texts
        )

    @property
    def _line_word(self) -> str:
        return "row" if self._separator is None else "line"

    def _declarations(self, names: list[str], in_file: list[Declaration]) -> list[Declaration]:
        """Put the user's types first, then a network's, and then those that the file declares."""
        options = self._options
        expected: dict[str, ColumnType] = {key(name): wanted for name, wanted in options.expected.items()}
        chosen: dict[str, ColumnType] = {}
        if options.types:
            empty = Dataset(tuple(Column(name, np.empty(0)) for name in names))
            chosen = {empty.find(name).name: wanted for name, wanted in options.types.items()}
        result = []
        for name, own in zip(names, in_file, strict=True):
            wanted = chosen.get(name) or expected.get(key(name)) or own.type
            numeric = (chosen.get(name) or own.type) == wanted == "number"
            labels = own.labels if wanted == own.type and name not in chosen else None
            result.append(
                Declaration(wanted, options.dates or own.date_order, labels, "numbers" if numeric else None)
            )
        return result

    def _columns(
        self, names: list[str], declarations: list[Declaration], lines: Ints, progress: Progress
    ) -> tuple[list[Column], list[str]]:
        """Return the columns, and notes on how they were read."""
        proofs, decimal = [], self._options.decimal
        for pieces in self._pieces:
            progress(READING_SHARE)
            proofs.append({decimal} if decimal else decimal_marks(pieces))
        in_file, columns, notes = set().union(*proofs), [], []
        if "," in in_file:
            commas = any("," in piece.marks for pieces in self._pieces for piece in pieces)
            notes.append("decimal commas" if commas else "points between thousands")

        # In one array, the columns can serve as a network's inputs without a copy.
        room = touched_empty(len(names), len(lines))

        def place(row: int) -> str:
            return f"{self._line_word} {lines[row]:,}"

        for done, (name, pieces, declared) in enumerate(zip(names, self._pieces, declarations, strict=True)):

            def advance(share: float, done: int = done) -> None:
                progress(READING_SHARE + (1 - READING_SHARE) * (done + share) / len(names))

            marks = marks_for(proofs[done], in_file, self._separator, pieces)
            marks = Marks("thousands", "decimal") if decimal == "," else marks
            column = column_from(name, pieces, marks, place, advance, declared, notes.append, room[done])
            columns.append(replace(column, task=declared.task) if declared.task else column)
        return columns, notes


def _index_columns(heads: list[str]) -> int:
    """Count the columns of row numbers at the start. pandas adds one each time that it saves a table."""
    count = int(not heads[0])
    while count < len(heads) and re.fullmatch(r"Unnamed: 0(\.\d+)?|\.\.\.1", heads[count]):
        count += 1
    return count if count < len(heads) else 0


def _names(heads: list[str], indexes: int) -> list[str]:
    """Give each column its own name. Equal ones are all numbered, so that none passes for the only one."""
    names = [
        head or ("index" if place < indexes and "index" not in heads else f"column {place + 1}")
        for place, head in enumerate(heads)
    ]
    uses, taken, last = Counter(names), set(names), Counter[str]()
    for place, name in enumerate(list(names)):
        while uses[name] > 1 and names[place] in taken:
            last[name] += 1
            names[place] = f"{name} ({last[name]})"
        taken.add(names[place])
    return names
