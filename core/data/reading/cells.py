"""One column's cells as numbers, categories or dates, and the message when a cell does not fit."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Bools, Floats, Ints
from ...errors import Progress, listed, no_progress, quoted
from ...text import inert
from ..column import Column, ColumnTask, ColumnType, key
from ..dates import DATE_ORDERS, DateOrder, is_date, likely_orders, read_date
from .numbers import Marks, decimal_marks, is_missing, is_number, marks_for, number, plain_numbers
from .pieces import CELL_BREAK, Piece, piece_of
from .units import is_quantity, share_a_unit, split_unit, unit_key

UNCALCULATED = "=(not calculated)"
"""Stands for a workbook's formula that was saved without its result."""

_INVISIBLE = str.maketrans({"\xa0": " ", "\u202f": " ", "\ufeff": None, "\u200b": None})
_SAMPLE_ROWS = 2_000
_NAMES = ("Na", "Nan", "Null")
"""Among categories these are more likely names, such as that of sodium, than missing values."""


class Declaration(NamedTuple):
    """What the user or the file says about a column. None leaves it to the reader."""

    type: ColumnType | None = None
    date_order: DateOrder | None = None
    labels: frozenset[str] | None = None
    """The only categories allowed, as an ARFF file lists them."""
    task: ColumnTask | None = None


_UNDECLARED = Declaration()


def clean(cell: str) -> str:
    """Remove the spaces around a cell, and the apostrophe that kept a spreadsheet from running it."""
    text = (
        cell.strip() if cell.isascii() else unicodedata.normalize("NFC", cell.translate(_INVISIBLE).strip())
    )
    return text[1:].strip() if text[:1] == "'" and inert(text[1:]) == text else text


def column_from(
    name: str,
    pieces: list[Piece],
    marks: Marks,
    place: Callable[[int], str],
    progress: Progress = no_progress,
    declared: Declaration = _UNDECLARED,
    note: Callable[[str], object] = lambda _: None,
    room: Floats | None = None,
) -> Column:
    """Read a column. One with a faulty cell stays text and has a `problem`, so that the cell can be seen.

    `place` says where a row is. `note` is told about choices that the user may want to check.
    Plain numbers are put into `room`.
    """
    parts: list[NDArray[np.float64 | np.uint16]] = [np.empty(0)]
    share = 0.0
    for done, piece in enumerate(pieces if declared.type in (None, "number") else ()):
        progress(share := done / len(pieces))
        if (values := plain_numbers(piece, marks)) is None:
            break
        parts.append(values)
    if len(parts) > len(pieces):
        values = np.concatenate(parts, out=room).astype(float, copy=False)
        values.flags.writeable = False
        return Column(name, values)

    places: dict[str, int] = defaultdict(count().__next__)
    rows = []
    for piece in pieces:
        progress(share)
        rows.append(np.fromiter(map(places.__getitem__, piece.text().split(CELL_BREAK)), np.intp))
    cells = _Cells(name, list(places), np.concatenate(rows), place, lambda _: progress(share), note)
    return cells.read(declared, marks)


def with_type(column: Column, wanted: ColumnType) -> Column:
    """Return the column read again as another type. Where a cell does not fit, it has a `problem`."""
    if column.type == wanted:
        return column
    labels, places = column.categories
    rows = np.nan_to_num(places, nan=len(labels)).astype(np.intp)
    cells = _Cells(
        column.name, [*labels, ""], rows, lambda row: f"row {row + 1:,}", no_progress, lambda _: None
    )
    fresh = cells.read(Declaration(wanted), marks_for(decimal_marks([piece_of(labels)]), set(), ","))
    return replace(fresh, role=column.role, reason=column.reason, pixel=column.pixel)


@dataclass
class _Cells:
    """A column as its different texts, so that each is read only once."""

    name: str
    texts: list[str]
    rows: Ints
    """For each row, the place of its text."""
    place: Callable[[int], str]
    progress: Progress
    note: Callable[[str], object]

    def read(self, declared: Declaration, marks: Marks) -> Column:
        self.texts = [clean(text) for text in self._each()]
        if declared.labels is not None:
            return self._declared_categories(declared.labels)
        self.texts = ["" if is_missing(text) and text not in _NAMES else text for text in self._each()]
        if UNCALCULATED in self.texts:
            return self._faulty(
                np.array([text == UNCALCULATED for text in self.texts]),
                lambda _: (
                    "its formula was never calculated, so the workbook holds no value for it. "
                    "Open the workbook in a spreadsheet program, let it calculate, and save it."
                ),
            )
        kind = declared.type or self._likely_type()
        if kind == "category":
            return self._categories()
        self.texts = ["" if text in _NAMES else text for text in self.texts]
        return self._dates(declared.date_order) if kind == "date" else self._numbers(marks)

    def _each(self) -> Iterator[str]:
        for start in range(0, len(self.texts), 5_000):
            self.progress(0)
            yield from self.texts[start : start + 5_000]

    def _counts(self) -> list[int]:
        return np.bincount(self.rows, minlength=len(self.texts)).tolist()

    def _likely_type(self) -> ColumnType:
        present = self.rows[np.array([bool(text) for text in self.texts])[self.rows]]
        sample = Counter(self.texts[at] for at in present[:: len(present) // _SAMPLE_ROWS + 1].tolist())

        def most_are(test: Callable[[str], bool]) -> bool:
            return 2 * sum(uses for text, uses in sample.items() if test(text)) >= sample.total()

        if any(text not in _NAMES for text in sample):
            sample = Counter({text: uses for text, uses in sample.items() if text not in _NAMES})
        if most_are(lambda text: is_number(text) or is_quantity(text)):
            return "category" if _are_codes(sample) else "number"
        return "number" if share_a_unit(list(sample)) else "date" if most_are(is_date) else "category"

    def _with_labels(self, labels: Sequence[str]) -> Column:
        column = Column.of_text(self.name, [label or None for label in labels])
        return Column(self.name, column.values[self.rows], column.labels)

    def _faulty(self, faulty: Bools, fault: Callable[[str], str]) -> Column:
        row = int(faulty[self.rows].argmax())
        problem = f"Column {quoted(self.name)}, {self.place(row)}: {fault(self.texts[self.rows[row]])}"
        return replace(self._with_labels(self.texts), problem=problem)

    def _categories(self) -> Column:
        """Make one label of spellings that differ only in case, spacing or a full stop, and of 1 and 1.0."""
        if all(re.fullmatch(r"-?[0-9]+(?:\.0{1,2})?|", text) for text in self._each()):
            self.texts = [text.partition(".")[0] for text in self.texts]
        forms = [_label_key(text) for text in self._each()]
        if len(set(forms)) == len(forms):
            return self._with_labels(self.texts)
        uses = Counter[str]()
        for text, times in zip(self._each(), self._counts(), strict=True):
            uses[text] += times
        commonest = {_label_key(text): text for text, _ in reversed(uses.most_common())}
        return self._with_labels([commonest[form] for form in forms])

    def _declared_categories(self, labels: frozenset[str]) -> Column:
        spelling = {key(label): label for label in sorted(labels)} | {label: label for label in labels}
        self.texts = [
            spelling.get(text) or spelling.get(key(text)) or ("" if is_missing(text) else text)
            for text in self._each()
        ]
        faulty = np.array([bool(text) and text not in labels for text in self.texts])
        if faulty.any():
            known = listed(sorted(labels))
            return self._faulty(faulty, lambda text: f"{quoted(text)} is not among the declared {known}.")
        return self._with_labels(self.texts)

    def _numbers(self, marks: Marks) -> Column:
        parts = [split_unit(text) for text in self._each()]
        units = Counter[str]()
        for (text, unit), times in zip(parts, self._counts(), strict=True):
            units[unit_key(unit)] += times * bool(text)
        usual = units.most_common(1)[0][0]
        read = [
            number(t, marks) if unit_key(u) == usual else None
            for _, (t, u) in zip(self._each(), parts, strict=True)
        ]
        values = np.array(read, float)
        faulty = ~np.isfinite(values) & np.array([bool(text) for text in self.texts])
        signs = [sign for sign in "$€£¥₹₽" if any(sign in text for text in self.texts)]
        if len(signs) > 1 and not faulty.any():
            other = np.array([signs[1] in text for text in self.texts])
            return self._faulty(
                other,
                lambda text: (
                    f"{quoted(text)} is not in {signs[0]}, as other cells are. Convert them to one currency."
                ),
            )
        shown = next((unit for _, unit in parts if unit and unit_key(unit) == usual), "")
        if faulty.any():
            return self._faulty(faulty, lambda text: self._number_fault(text, shown, marks))
        if shown:
            self.note(f"{quoted(self.name)} in {quoted(shown)}")
        return Column(self.name, values[self.rows])

    def _number_fault(self, text: str, usual_unit: str, marks: Marks) -> str:
        digits, unit = split_unit(text)
        if is_number(digits) and unit_key(unit) != unit_key(usual_unit):
            others = f"is in {quoted(usual_unit)}" if usual_unit else "has no unit"
            return f"{quoted(text)} is not like most of the column, which {others}. {self._ways_out()}"
        if number(digits, marks) is not None:
            return f"{quoted(text)} is not a finite number. Correct it, or empty the cell."
        if is_number(digits):
            return (
                f"{quoted(text)} is ambiguous, because its {'comma' if ',' in text else 'point'} may mark "
                "decimals or thousands. Choose the decimal mark in the preview, or with --decimal."
            )
        return f"{quoted(text)} is not a number. {self._ways_out(text)}"

    def _ways_out(self, text: str | None = None) -> str:
        advice = (
            "Correct the cell or empty it, ignore the column, or read the column as a category "
            f"(in the preview, or with --as {quoted(self.name + '=category')})."
        )
        first = self.texts[self.rows[0]] == text
        return advice + " If this line is the header, say so in the preview, or with --header." * first

    def _dates(self, order: DateOrder | None) -> Column:
        orders: list[DateOrder] = [order] if order else likely_orders(list(self._each()))
        tried: list[DateOrder] = orders[:2] or ["dmy"]
        readings = [np.array([read_date(text, order) for text in self._each()], float) for order in tried]
        faulty = np.isnan(readings[0]) & np.array([bool(text) for text in self.texts])
        if faulty.any():
            way = f" with the {DATE_ORDERS[orders[0]]}" if len(orders) == 1 else ""
            column = self._faulty(
                faulty, lambda text: f"{quoted(text)} is not a date{way}. {self._ways_out(text)}"
            )
        elif len(orders) > 1:
            choices = " or the ".join(DATE_ORDERS[order] for order in orders)
            options = " or ".join(f"--dates {order}" for order in orders)
            column = self._faulty(
                (readings[0] != readings[1]) & ~np.isnan(readings[0]),
                lambda text: (
                    f"{quoted(text)} is ambiguous, because it may have the {choices}. "
                    f"Choose the order in the preview, or with {options}."
                ),
            )
        else:
            if orders:
                self.note(f"{quoted(self.name)} with the {DATE_ORDERS[orders[0]]}")
            column = Column(self.name, readings[0][self.rows])
        return replace(column, dated=True)


def _label_key(text: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return plain.removesuffix(".") or plain


def _are_codes(sample: Counter[str]) -> bool:
    """Tell whether cells that look like numbers would lose something as numbers, as `007` would."""
    digits = Counter({text: uses for text, uses in sample.items() if text.isdecimal()})
    others = [text for text in sample if text not in digits]
    if any(map(is_number, others)):
        return False
    if any(len(text) > 15 and (len(text) > 30 or int(text) > 2**53) for text in digits):
        return True
    padded = sum(uses for text, uses in digits.items() if len(text) > 1 and text[0] == "0")
    if padded and (len(set(map(len, digits))) == 1 or padded >= 0.05 * digits.total()):
        return True
    # Such as the numbers of tickets, where some have letters in front.
    lettered = [text for text in others if text[0].isalpha() and text[-1].isdecimal()]
    return len(lettered) >= max(10, 0.1 * len(sample))
