"""The quick way to cut text into columns, for lines that all have the same number of plain cells."""

import re
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import msgspec
import numpy as np

from ...arrays import Floats, Ints
from .numbers import MISSING_FORMS
from .pieces import CELL_BREAK, Piece, piece_of

_decode_floats = msgspec.json.Decoder(tuple[float, ...]).decode
_GAPS = {form.encode() for form in MISSING_FORMS}


def cut_columns(lines: Callable[[], str], separator: str, width: int) -> tuple[int, list[Piece]] | None:
    """Return the count of rows and a piece for each column, or None when a line is not a plain row.

    Lines of nothing but numbers keep no text. In the rare case that it is needed, `lines` is called again.
    """
    text = _without_quotes(lines(), separator)
    if text is None or not separator.isascii():
        return None
    content = text.encode(errors="replace") + b"\n"
    letters = np.frombuffer(content, np.uint8)
    stops = np.flatnonzero((letters == ord(separator)) | (letters == ord("\n")))
    ends = letters[stops] == ord("\n")
    rows = int(np.count_nonzero(ends))
    if len(ends) != rows * width or not ends[width - 1 :: width].all():
        return None
    if (values := _numbers(content, stops, separator, width)) is None:
        return None if _has_odd_line(text, separator) else (rows, _pieces(text, separator, width))
    again = cache(lambda: _pieces(_without_quotes(lines(), separator) or "", separator, width))
    marks = "".join(mark for mark in ".," if mark != separator and mark in text)
    columns = np.ascontiguousarray(values.reshape(rows, width).T)
    return rows, [Piece(lambda at=at: again()[at].text(), marks, columns[at]) for at in range(width)]


def _numbers(content: bytes, stops: Ints, separator: str, width: int) -> Floats | None:
    """Read every cell with a JSON parser, which is exact and several times quicker than NumPy.

    Each cell ends at one of `stops`. Return None when one is neither a plain number nor a missing value.
    """
    with_commas = (
        content if separator == "," else content.translate(bytes.maketrans(f",{separator}".encode(), b".,"))
    )
    as_json = with_commas.replace(b"\n", b",")
    with suppress(msgspec.DecodeError):
        values = _read_floats(as_json)
        return values if len(values) == len(stops) else None
    letters, starts = np.frombuffer(as_json, np.uint8), np.append(0, stops[:-1] + 1)
    gaps = (letters[starts] > ord("9")) | (starts == stops)
    spans = zip(starts[gaps], stops[gaps], strict=True)
    if not all(content[start:stop] in _GAPS for start, stop in spans) or gaps.reshape(-1, width).all(1).any():
        return None
    with suppress(msgspec.DecodeError, ValueError):
        filled = np.full(len(stops), np.nan)
        filled[~gaps] = _read_floats(letters[np.repeat(~gaps, stops - starts + 1)].tobytes())
        return filled
    return None


def _read_floats(cells: bytes) -> Floats:
    """Read numbers that each end with a comma. Packing them is quicker than giving them to NumPy."""
    values = _decode_floats(b"[%b]" % memoryview(cells)[:-1])
    return np.frombuffer(struct.Struct(f"{len(values)}d").pack(*values))


def _pieces(text: str, separator: str, width: int) -> list[Piece]:
    cells = text.replace("\n", separator).split(separator)
    return [piece_of(cells[place::width]) for place in range(width)]


def _without_quotes(text: str, separator: str) -> str | None:
    """Remove quotation marks that stand around whole cells. Return None when any of them does more."""
    if '"' not in text:
        return text
    parts = f"\n{text}\n".replace(separator, "\n").split('"')
    pairs, between = len(parts) // 2, CELL_BREAK.join(parts[::2])
    at_edges = between.count("\n" + CELL_BREAK) == between.count(CELL_BREAK + "\n") == pairs
    return text.replace('"', "") if at_edges and len(parts) % 2 and "\n" not in "".join(parts[1::2]) else None


def _has_odd_line(text: str, separator: str) -> bool:
    """Tell whether a line may be empty, a comment, or padded with the spaces that separate its cells."""
    text = f"\n{text}\n"
    if separator == " " and re.search(r"\s\s|[^\S \n]", text):
        return True
    return bool(re.search(rf"\n(?:[^\S\n]|{re.escape(separator)})*+[\n#%/]", text))
