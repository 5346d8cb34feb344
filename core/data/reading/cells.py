"""One column's cells as numbers or as text, and the message when they are neither."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from itertools import count

import numpy as np

from ...errors import Progress, no_progress, quoted
from ...text import inert
from ..column import Column
from .numbers import Marks, is_missing, is_number, number, numbers
from .pieces import JOINT, Piece

_INVISIBLE = str.maketrans({"\xa0": " ", "\u202f": " ", "\ufeff": None, "\u200b": None})


def clean(cell: str) -> str:
    """Without the spaces around it, or the apostrophe that kept a spreadsheet from running it."""
    text = unicodedata.normalize("NFC", cell.translate(_INVISIBLE).strip())
    return text[1:].strip() if text[:1] == "'" and inert(text[1:]) == text else text


def column_from(
    name: str,
    pieces: list[Piece],
    marks: Marks,
    place: Callable[[int], str],
    progress: Progress = no_progress,
) -> Column:
    """`place` says where a row is. A column with stray text stays text, so that the cell can be seen."""
    parts = [np.empty(0)]
    for done, piece in enumerate(pieces):
        progress(done / len(pieces))
        if (values := numbers(piece, marks)) is None:
            return _text_column(name, pieces, marks, place, lambda _, done=done: progress(done / len(pieces)))
        parts.append(values)
    values = np.concatenate(parts)
    values.flags.writeable = False
    return Column(name, values)


def _text_column(
    name: str, pieces: list[Piece], marks: Marks, place: Callable[[int], str], progress: Progress
) -> Column:
    codes: dict[str, int] = defaultdict(count().__next__)
    parts = []
    for piece in pieces:
        progress(0)
        parts.append(np.fromiter(map(codes.__getitem__, piece.text().split(JOINT)), np.intp))
    cells = np.concatenate(parts)

    texts: list[str | None] = []
    numeric, usable = np.zeros((2, len(codes)), bool)
    for code, cell in enumerate(codes):
        if code % 10_000 == 0:
            progress(0)
        text = clean(cell)
        # Sodium and Nan are more likely than a missing value spelt that way.
        texts.append(None if is_missing(text) and text not in ("Na", "Nan") else text)
        value = number(text, marks)
        usable[code] = is_missing(text) or (value is not None and math.isfinite(value))
        numeric[code] = value is not None or is_number(text)
    if {text.lower() for text in texts if text} <= {"true", "false"}:
        spelling = {text.lower(): text for text in reversed(texts) if text}
        texts = [text and spelling[text.lower()] for text in texts]

    distinct = Column.of_text(name, texts)
    values = distinct.values[cells]
    problem = None
    if 2 * numeric[cells].sum() >= (~np.isnan(values)).sum() > 0:
        row = int(usable[cells].argmin())
        problem = f"Column {quoted(name)}, {place(row)}: {_fault(texts[cells[row]] or '', marks)}"
    return Column(name, values, distinct.labels, problem=problem)


def _fault(text: str, marks: Marks) -> str:
    if number(text, marks) is not None:
        return f"{quoted(text)} is not a finite number. Correct it, or empty the cell to skip the row."
    if is_number(text):
        return (
            f"{quoted(text)} is ambiguous, because its {'comma' if ',' in text else 'point'} may mark "
            "decimals or thousands. Save the file without thousands separators, and with decimal points."
        )
    return (
        f"{quoted(text)} is not a number, unlike most of the column. "
        "Correct it, empty the cell to skip the row, or ignore the column."
    )
