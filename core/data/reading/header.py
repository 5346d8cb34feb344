"""Finding where a table starts among a file's first records: past any title, and with or without a header."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from ...errors import BadInput, quoted
from ..dates import is_date
from .numbers import Marks, is_missing, is_number, number
from .options import Unclear
from .units import is_quantity

NumberedRow = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


_UNIT = re.compile(r"[-(\[].*|[mck]?[mgls]|min|h|%|°[CF]?|Hz|Pa|years|days")
_NO_NAME = re.compile(
    r"unknown|unk|missing|none|nil|tbd|not [a-z]+|no data|[<>~≤≥≈] ?[0-9.,]+|[0-9.,]+[+*?]", re.IGNORECASE
)
"""What people type in place of a number, and seldom as a column's name."""
_LONG_COUNT = 32
"""This many cells that count up by one are the numbers of columns, and no data."""


class TableLayout(NamedTuple):
    header: list[str] | None
    start: int
    """The first line that may hold data."""
    width: int
    min_cells: int
    """How many cells a row must have. Those between this and `width` come from trailing separators."""
    titles: int = 0


def is_comment(cells: list[str], width: int) -> bool:
    """Tell a comment from a row of `width` cells that just begins like one, as `#f00` or `# of rooms` do."""
    first = cells[0].lstrip()
    if not first.startswith(("#", "%", "//")) or is_missing(first):
        return False
    return len(cells) != width or (first.lstrip("#%/")[:1] == " " and first[1:5].lower() != " of ")


def filled_length(cells: list[str]) -> int:
    """Count the cells up to the last one that is not blank."""
    length = len(cells)
    while length and not cells[length - 1].strip():
        length -= 1
    return length


def usual_length(lengths: list[int]) -> int:
    """Return the most common length, and of those the greatest."""
    return max((uses, length) for length, uses in Counter(lengths).items())[1]


def find_layout(
    records: list[NumberedRow], spaced: bool = False, header_line: int | None = None
) -> TableLayout:
    """Find the header and the first row. `header_line` is the user's choice, with 0 for no header.

    `spaced` says that spaces separate the cells, so that the words of a title look like cells too.
    """
    records = [record for record in records if filled_length(record[1])]
    rows = [record for record in records if not is_comment(record[1], -1)] or records
    if header_line and header_line not in dict(records):
        raise BadInput(f"Line {header_line:,} is empty or past the end, so it cannot be the header.")
    if not rows:
        raise BadInput("It holds no data.")
    # Titles come first, so the later rows show best what the table is like.
    later = [cells for _, cells in rows[len(rows) // 2 :]]
    width = usual_length([len(cells) for cells in later])
    body = [cells for _, cells in rows[1:] or rows if len(cells) == width] or later
    table = _SampleRows(body, [cells for cells in later if len(cells) == width], width)
    rows = [record for record in records if not is_comment(record[1], width)] or records

    best = _likely_header(rows, table) if header_line is None else None
    if header_line:
        cells = dict(records)[header_line]
        best = header_line, _commented_header([cells], table, spaced) or cells
    if best is None:
        start = next((line for line, cells in rows if not table.is_title(cells)), rows[0][0])
        titles = sum(line < start for line, _ in rows)
        above = [cells for line, cells in records if line < start and header_line is None]
        return TableLayout(_commented_header(above, table, spaced), start, width, table.min_cells, titles)

    line, header = best[0], list(best[1])
    titles = sum(earlier < line for earlier, _ in rows)
    start = next((after for after, _ in records if after > line), line + "".join(header).count("\n") + 1)
    below = [record for record in rows if record[0] > line][:2]
    if len(below) == 2 and table.is_units(below[0][1]):
        start, titles = below[1][0], titles + 1
    if len(header) < table.min_cells:
        names = [cells[0].strip() for after, cells in rows if after >= start]
        distinct = len(set(names)) == len(names) and all(n.isdigit() or not is_number(n) for n in names)
        if len(header) != table.min_cells - 1 or not distinct:
            if spaced:
                return TableLayout(None, start, width, table.min_cells, titles + 1)
            return TableLayout(
                header, start, len(header), filled_length(header), titles
            )  # the first row will be refused
        header.insert(0, "")  # R names its rows, and not their column
    min_cells = max(table.min_cells, filled_length(header))
    return TableLayout(header, start, max(width, min_cells), min_cells, titles)


def _likely_header(rows: list[NumberedRow], table: "_SampleRows") -> NumberedRow | None:
    first = next((place for place, (_, cells) in enumerate(rows) if table.is_data(cells)), len(rows))
    if not table.numeric:
        first = next((place for place, (_, cells) in enumerate(rows) if table.is_full(cells)), 0) + 1
    above = [record for record in rows[:first] if table.is_header(record[1])]
    if first < len(rows) and table.is_numbered_header(rows[first][1]):
        above.append(rows[first])
    top = max((table.rank(cells) for _, cells in above), default=None)
    best = [record for record in above if table.rank(record[1]) == top]
    # A line just below a header gives units, or is a faulty row, which must be reported.
    if len(best) == 2 and best[1][0] == best[0][0] + 1 and best[0][1] != best[1][1]:
        labelled = any(cell.strip().endswith(":") or is_date(cell) for cell in best[0][1])
        return best[labelled]
    return best[-1] if best else None


def _commented_header(above: list[list[str]], table: "_SampleRows", spaced: bool) -> list[str] | None:
    """Return the last comment when it names the columns, as `numpy.savetxt` has it."""
    if not above or not is_comment(above[-1], -1) or table.width < 2:
        return None
    first, *rest = above[-1]
    # In `% fat` and in `# rooms,# floors`, the sign is part of the name.
    named = not spaced and (first.lstrip()[0] == "%" or any(cell.lstrip()[:1] in ("#", "%") for cell in rest))
    name = first if named else first.lstrip("#%/ ")
    cells = [name, *rest] if name else rest
    return cells if len(cells) == table.width and table.is_header(cells) else None


class _SampleRows:
    """What a sample of rows says about the columns, and so about any one row."""

    def __init__(self, body: list[list[str]], later: list[list[str]], width: int) -> None:
        self.width = width
        self.min_cells = usual_length([filled_length(cells) for cells in later])
        self._columns = [
            [cells[place].strip() for cells in body if place < len(cells) and not is_missing(cells[place])]
            for place in range(width)
        ]
        self._used = sum(any(cells[place].strip() for cells in later) for place in range(width))
        self.numeric: dict[int, Callable[[str], bool]] = {}
        """The place of each column of numbers, quantities or dates → the test for its cells."""
        for place, cells in enumerate(self._columns):
            for test in (is_number, is_quantity, is_date):
                if cells and 2 * sum(map(test, cells[-20:])) >= len(cells[-20:]):
                    self.numeric[place] = test
                    break
        self._rows = body

    def _over_numbers(self, cells: list[str]) -> tuple[int, int]:
        """Count the cells in numeric columns that are text, and those that fit."""
        present = [place for place in self.numeric if place < len(cells) and not is_missing(cells[place])]
        numbers = sum(self.numeric[place](cells[place]) for place in present)
        return len(present) - numbers, numbers

    def _known_labels(self, cells: list[str]) -> list[bool]:
        """Tell for each cell in a column of text whether the rows of data have it too."""
        rows = [row for row in self._rows if self.is_data(row)]
        return [
            any(row[place].strip().casefold() == cell.strip().casefold() for row in rows)
            for place, cell in enumerate(cells[: self.width])
            if place not in self.numeric and not is_missing(cell)
        ]

    def _is_faulty_row(self, cells: list[str]) -> bool:
        """Tell whether a line with text in place of numbers is a row of data all the same."""
        known, (texts, numbers) = self._known_labels(cells), self._over_numbers(cells)
        stand_ins = sum(bool(_NO_NAME.fullmatch(cells[p].strip())) for p in self.numeric if p < len(cells))
        return stand_ins == texts > 0 or (bool(known) and all(known) and (texts == 1 or numbers > 0))

    def is_full(self, cells: list[str]) -> bool:
        return 2 * sum(bool(cell.strip()) for cell in cells) > self._used

    def is_data(self, cells: list[str]) -> bool:
        texts, numbers = self._over_numbers(cells)
        return numbers > 0 and not texts and len(cells) >= self.min_cells and self.is_full(cells)

    def is_title(self, cells: list[str]) -> bool:
        """Tell a title from a faulty row above the data, which is reported and never dropped."""
        present = [cell for cell in cells if cell.strip()]
        if is_missing(present[0]) or is_number(present[0]):
            return False
        if any(present[0].strip() in column[1:] for column in self._columns[:1]):
            return False
        return not self.is_full(cells) or len(cells) < self.min_cells

    def is_header(self, cells: list[str]) -> bool:
        beside_index = len(cells) == 2 and not cells[0].strip()
        half = (
            1 < len(cells) == filled_length(cells) == self.width / 2
        )  # as when decimal commas split every cell
        if not (self.is_full(cells) or beside_index or half):
            return False
        if not self.numeric:
            pairs = zip(cells, self._columns, strict=False)
            return len(self._columns[0]) < 2 or not any(cell.strip() in column for cell, column in pairs)
        texts, numbers = self._over_numbers(cells)
        if not texts + numbers:
            return beside_index and not is_missing(cells[1]) and cells[1].strip() not in self._columns[-1]
        if texts > 0 and self.is_numbered_header(cells):
            return True
        return texts > numbers and not self._is_faulty_row(cells)

    def is_units(self, cells: list[str]) -> bool:
        """Look for text in every numeric column, and nothing that belongs to a row of data."""
        texts, numbers = self._over_numbers(cells)
        needed = max(sum(test is not is_date for test in self.numeric.values()), 2)
        return texts >= needed and not (
            numbers or any(self._known_labels(cells)) or self._is_faulty_row(cells)
        )

    def is_numbered_header(self, cells: list[str]) -> bool:
        """Look for columns called 0, 1, 2, as pandas leaves them, or by years, unlike the data below."""
        heads = [p for p in self.numeric if p < len(cells) and is_number(cells[p])]
        if len(heads) < 2 or not all(cells[p].strip().isdecimal() and len(cells[p]) < 9 for p in heads):
            return False
        counts = [int(cells[p].strip()) for p in heads]
        if any(after != before + 1 for before, after in pairwise(counts)):
            return False
        if self._over_numbers(cells)[0] and len(heads) > 2:
            return True
        if counts[0] < 2 and len(heads) >= _LONG_COUNT and len(self._rows) > 1:  # as above a table of pixels
            return all(row[: len(cells)] != cells for row in self._rows)
        indexed = not cells[0].strip() and self._columns[0][:2] == ["0", "1"]
        if counts[0] == 0 and indexed:
            return True
        if not 1800 < counts[0] < 2200 and (counts[0] != 0 or len(cells) < 3):
            return False
        foreign = 0
        for place, head in zip(heads, counts, strict=True):
            values = [number(cell, Marks()) or 0.0 for cell in self._columns[place]]
            if head < 1800:
                foreign += len(values) > 4 and 2 * sum(not v.is_integer() for v in values) > len(values)
            else:
                foreign += all(abs(value - head) > 200 for value in values if value != head)
        return foreign >= max(len(heads) - 1, 2)

    def rank(self, cells: list[str]) -> tuple[bool, bool, bool, int]:
        present = [cell.strip() for cell in cells if cell.strip()]
        units = all(_UNIT.fullmatch(cell) for cell in present)
        fits = filled_length(cells) <= self.width and len(cells) >= self.min_cells - 1
        return (
            fits,
            not units,
            not self._over_numbers(cells)[1] or self.is_numbered_header(cells),
            len(set(present)),
        )


def refuse_lone_decimals(records: list[NumberedRow], layout: TableLayout) -> None:
    """Refuse one column with decimal commas, which looks just like a title above two whole numbers."""
    above = [cells for line, cells in records if line < layout.start and filled_length(cells)]
    rows = [cells for line, cells in records if line >= layout.start and filled_length(cells)]
    whole = all(len(c) <= 2 and c[0].lstrip("-−").isdigit() and c[-1].lstrip("-−").isdigit() for c in rows)
    if above and len(above[-1]) == 1 and above[-1][0].isidentifier() and layout.width == 2 and whole and rows:
        example = ",".join(max(rows, key=len))
        raise Unclear(
            f"{quoted(example)} is ambiguous: it may be one number with a decimal comma, or two cells. "
            "Choose the decimal mark in the preview, or with --decimal."
        )
