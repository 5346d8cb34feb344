"""Numbers as tables spell them: either decimal mark, grouped thousands, units, and missing values."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Literal, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from .pieces import CELL_BREAK, Piece

_MISSING = ("", "na", "n/a", "nan", "null", "?", "#n/a", "#na", "<na>", "n.a.", "\\n")
_SPREADSHEET_ERROR = re.compile(
    r"#(?:[¡¿]?[^\W\d_]+(?:/0)?[!?]|n/[abd]|nv|н/д|n/a n/a|getting_data)|err:[0-9]{3}", re.IGNORECASE
)
MISSING_FORMS = [form for word in (*_MISSING, "NaN") for form in (word, word.upper(), " " + word.upper())]
"""The usual spellings, for matching many cells at once."""

_PLAIN = str.maketrans(
    dict.fromkeys("−–‒‐‑﹣－", "-")
    | dict.fromkeys("\xa0\u202f\u2009'’", " ")
    | dict.fromkeys("$€£¥₹₽\ufeff\u200b")
    | dict(zip("０１２３４５６７８９．＋", "0123456789.+", strict=True))
)
_UNITS = re.compile(r"([+-]?) {0,3}([0-9.,][0-9., ]*?)([eE][+-]?[0-9]{1,9})? {0,3}(%?)")
_DOUBTFUL = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_UNGROUPED = re.compile(r"[0-9]+[.,]?[0-9]*|[.,][0-9]+")
_GROUPED = re.compile(r"([1-9][0-9]{0,2}([., ])(?:[0-9]{2,3}\2)*[0-9]{3})(?:(?!\2)[.,]([0-9]*))?")
_INFINITE = re.compile(r"[+-]?(inf|infinity|∞)", re.IGNORECASE)
_SIMPLE = re.compile(r"[-+0-9.,eE ]*")
_LEADING_ZERO = re.compile(r"(?:^|,) *0[0-9]")
_AS_NULL = dict.fromkeys(MISSING_FORMS, "null")
# A JSON parser reads floats exactly, and several times faster than NumPy does.
_read_floats = msgspec.json.Decoder(list[float | None]).decode

MarkMeaning = Literal["decimal", "thousands"] | None


class Marks(NamedTuple):
    """What the mark means in `1.234` and in `1,234`, or None when nothing tells."""

    point: MarkMeaning = "decimal"
    comma: MarkMeaning = "decimal"


_SMALL_NUMBERS = frozenset(map(str, range(256)))


def is_missing(cell: str) -> bool:
    text = cell.strip().lower()
    return text in _MISSING or (text[0] in "#e" and bool(_SPREADSHEET_ERROR.fullmatch(text)))


def is_number(cell: str) -> bool:
    return cell in _SMALL_NUMBERS or number(cell, Marks()) is not None


def number(cell: str, marks: Marks) -> float | None:
    """Read a cell, which may be infinite. Return None for text, and where `marks` leave the value open."""
    text = cell.translate(_PLAIN).strip()
    if text[:1] == "(" and text[-1:] == ")" and text[1:2].isdigit():  # an accountant's minus
        text = "-" + text[1:-1]
    elif text[-1:] == "-" and ("." in text or "," in text):  # without a mark, 2- is more likely a grade
        text = "-" + text[:-1]
    match = _UNITS.fullmatch(text) if len(text) < 1000 else None
    if not match:
        return math.inf if _INFINITE.fullmatch(text) else None
    sign, digits, exponent, percent = match.groups("")
    if not exponent and (doubtful := _DOUBTFUL.fullmatch(digits)):
        meaning = marks.point if doubtful[1] == "." else marks.comma
        if meaning is None:
            return None
        digits = digits.replace(doubtful[1], "." if meaning == "decimal" else "")
    elif _UNGROUPED.fullmatch(digits):
        digits = digits.replace(",", ".")
    elif grouped := _GROUPED.fullmatch(digits):
        digits = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or ''}"
    else:
        return None
    if percent:  # dividing by 100 would round twice
        exponent = f"e{int(exponent[1:] or 0) - 2}"
    return float(sign + digits + exponent)


def plain_numbers(piece: Piece, marks: Marks) -> NDArray[np.float64 | np.uint16] | None:
    """Read a piece at once, with NaN for gaps. Return None when its cells need a closer look."""
    decimal = all((marks.point if mark == "." else marks.comma) == "decimal" for mark in piece.marks)
    if not decimal and (piece.values is None or _DOUBTFUL.search(piece.text())):
        return None
    values = piece.values if piece.values is not None else _as_json(piece.text())
    if values is None:
        return None
    if isinstance(values, np.ndarray) and values.dtype == np.uint16:
        return values
    array = np.asarray(values, float)
    # A whole number of more digits than a float holds may be a code.
    return None if (abs(array) >= 2**53).any() else array


def _as_json(piece: str) -> list[float] | list[float | None] | None:
    piece = piece.replace(",", ".").replace("−", "-")
    with suppress(msgspec.DecodeError, UnicodeError):
        return _read_floats(f"[{piece.replace(CELL_BREAK, ',')}]") or None
    cells = piece.split(CELL_BREAK)
    joined = ",".join(map(_AS_NULL.get, cells, cells))
    with suppress(msgspec.DecodeError, UnicodeError):
        return _read_floats(f"[{joined}]") or None
    if _SIMPLE.fullmatch(joined.replace("null", "")) and not _LEADING_ZERO.search(
        joined
    ):  # such as .5 and +1
        with suppress(ValueError):
            return list(map(float, joined.replace("null", "nan").split(",")))
    return None


def _proof(mark: str, other: str) -> re.Pattern[str]:
    """Make a pattern for a cell that can only be read with `mark` as its decimal mark."""
    edge, unit = r"[^\w\0.,]{0,8}", r"[^0-9\0.,]{0,8}"
    doubtful = rf"[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}(?![0-9]|[eE][+-]?[0-9])"
    decimal = rf"(?:[0-9][0-9{other}\s'’]{{0,40}})?[{mark}][0-9]+(?:[eE][+-]?[0-9]+)?"
    address = r"[0-9]+(?:\.[12][0-9]{2}){3}\0"
    millions = rf"(?!{address})[1-9][0-9]{{0,2}}(?:[{other}][0-9]{{3}}){{2,}}"
    return re.compile(rf"\0{edge}(?:(?!{doubtful}){decimal}|{millions}){unit}\0")


def decimal_marks(pieces: list[Piece]) -> set[str]:
    """Return which of the point and the comma these cells show to be a decimal mark."""
    marked = [piece for piece in pieces if piece.marks]
    found = set()
    for mark, other in (".,", ",."):
        proof = _proof(mark, other)
        later = (p for p in marked[1:] if (not _whole(p) if mark in p.marks else may_hold_millions(p, other)))
        likely = chain((p for p in marked[:1] if mark in p.marks or may_hold_millions(p, other)), later)
        if any(proof.search(CELL_BREAK + piece.text() + CELL_BREAK) for piece in likely):
            found.add(mark)
    return found


def may_hold_millions(piece: Piece, mark: str) -> bool:
    """Look for `mark` twice in a number, which proves that the other mark is the decimal one."""
    if piece.values is not None or mark not in piece.marks:
        return False
    return bool(re.search(rf"[{mark}][0-9]{{3}}[{mark}]", piece.text()))


def _whole(piece: Piece) -> bool:
    return piece.values is not None and not (piece.values % 1 > 0).any()


def marks_for(own: set[str], in_file: set[str], separator: str | None, pieces: Sequence[Piece] = ()) -> Marks:
    """Choose a column's marks by what its cells prove, or else the file's. A workbook has no separator."""
    proved = own or in_file
    if proved == {"."}:
        return Marks("decimal", "thousands")
    if proved == {","}:
        if separator is None:  # 1.234 may be a true number there, or typed text like the cells with commas
            return Marks(None, "decimal")
        return Marks("thousands" if own or separator != "," else None, "decimal")
    if own and separator is not None:
        return Marks(None, None)
    if separator == ";" and not proved:  # which is used where the comma is the decimal mark
        return Marks(None, None if _looks_grouped(pieces, ",") else "decimal")
    grouped = separator != "," and not proved and _looks_grouped(pieces, ".")
    return Marks(None if grouped else "decimal", None)


def _looks_grouped(pieces: Sequence[Piece], mark: str) -> bool:
    """Look for `120.000` beside `950`. What writes three decimals for the one would do so for the other."""
    texts = [CELL_BREAK + piece.text() + CELL_BREAK for piece in pieces[:20] if mark in piece.marks]
    patterns = (
        rf"[1-9][0-9]{{0,2}}[{mark}][0-9]{{2}}0(?![0-9])",
        r"\0[^\w\0.,]*[1-9][0-9]{0,2}[^0-9\0.,]*\0",
    )
    return all(any(re.search(pattern, text) for text in texts) for pattern in patterns)
