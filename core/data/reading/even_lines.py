"""The quick way to cut text into columns, for lines that all have the same number of plain cells."""

import re
import struct
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from .numbers import MISSING_FORMS
from .pieces import CELL_BREAK, Piece, piece_of

_decode_floats = msgspec.json.Decoder(tuple[float, ...]).decode
_GAPS = {form.encode() for form in MISSING_FORMS}


class NumberBlock(NamedTuple):
    """Lines of nothing but numbers."""

    values: NDArray[np.float64 | np.uint16]
    """Shape (columns, rows)."""
    marks: str
    as_text: Callable[[], list[Piece]]


def cut_columns(
    lines: Callable[[], str], separator: str, width: int
) -> tuple[int, list[Piece] | NumberBlock] | None:
    """Return the count of rows and their cells, or None when a line is not a plain row.

    Lines of nothing but numbers keep no text. In the rare case that it is needed, `lines` is called again.
    """
    text = _without_quotes(lines(), separator)
    if text is None or not separator.isascii():
        return None
    content = text.encode(errors="replace") + b"\n"
    letters = np.frombuffer(content, np.uint8)
    is_end = letters == ord("\n")
    stops, rows = np.flatnonzero((letters == ord(separator)) | is_end), int(np.count_nonzero(is_end))
    if len(stops) != rows * width or not is_end[stops[width - 1 :: width]].all():
        return None
    values = _small_whole_numbers(letters, stops)
    if (values := _numbers(content, stops, separator, width) if values is None else values) is None:
        return None if _has_odd_line(text, separator) else (rows, _pieces(text, separator, width))
    again = cache(lambda: _pieces(_without_quotes(lines(), separator) or "", separator, width))
    marks = "".join(mark for mark in ".," if mark != separator and mark in text)
    return rows, NumberBlock(values.reshape(rows, width).T.copy(), marks, again)


def joined_columns(blocks: list[NumberBlock]) -> list[Piece]:
    """Make one piece for each column. A wide table would have far too many with one for each block."""
    texts = [block.as_text for block in blocks]
    marks = "".join(mark for mark in ".," if any(mark in block.marks for block in blocks))
    columns = np.concatenate([block.values for block in blocks], axis=1)

    def text_of(place: int) -> str:
        return CELL_BREAK.join(as_text()[place].text() for as_text in texts)

    return [Piece(partial(text_of, place), marks, values) for place, values in enumerate(columns)]


def _small_whole_numbers(letters: NDArray[np.uint8], stops: Ints) -> NDArray[np.uint16] | None:
    """Read cells that all hold 0 to 999, as pixels do, with no object for each. Otherwise return None."""
    digits = np.concatenate([np.full(4, 255, np.uint8), letters - ord("0")])
    is_digit = digits < 10
    if np.count_nonzero(is_digit) + len(stops) != len(letters):
        return None
    # For each letter, these say whether the one 0, 1, 2, 3 or 4 places before it is a digit.
    own, first, second, third, fourth = (is_digit[4 - back : len(digits) - back] for back in range(5))
    empty, long, code = ~(own | first), first & second & third & fourth, own & ~second & (digits[3:-1] == 0)
    if (empty | long | code).any():
        return None
    digits *= is_digit
    return (digits[3:-1] + digits[2:-2] * 10 + (digits[1:-3] * second).astype(np.uint16) * 100).take(stops)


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
