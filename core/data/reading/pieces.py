"""Runs of one column's cells, and cutting even lines into them without making a string for each cell."""

import re
import struct
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple, cast

import msgspec
import numpy as np

from ...arrays import Bools, Floats, Ints

JOINT = "\0"
"""Stands between a piece's cells. No text table holds it."""
MISSING = frozenset({"", "na", "n/a", "nan", "?"})

_SPACE, _QUOTE, _COMMA, _BREAK = b' ",\n'
_JSON_NUMBER = re.compile(rb" *-?(0|[1-9][0-9]*)([.,][0-9]+)?([eE][-+]?[0-9]+)?")
_NUMERIC_LINE = re.compile(r"[-+0-9.eE,;|\t ]+\n")
_STARTS_NUMBER, _ENDS_NUMBER, _STARTS_COMMENT = (
    np.isin(np.arange(256), list(letters)) for letters in (b" -0123456789", b"0123456789", b"#%/")
)
# A JSON parser reads floats exactly, and several times faster than NumPy does.
read_floats = msgspec.json.Decoder(list[float]).decode
read_with_gaps = msgspec.json.Decoder(list[float | None]).decode


class Piece(NamedTuple):
    text: Callable[[], str]
    """Gives the cells, joined."""
    marks: str
    """Which of the point and the comma may occur in them."""
    values: Floats | None = None
    """The cells as numbers, if they were read on the way, with their mark taken for a decimal one."""


def piece_of(cells: Iterable[str]) -> Piece:
    text = JOINT.join(cells)
    return Piece(lambda: text, "".join(mark for mark in ".," if mark in text))


class _Cells(NamedTuple):
    """Where the cells of some lines lie among their bytes, in arrays of shape (rows, columns)."""

    content: bytes
    starts: Ints
    ends: Ints
    stops: Ints
    """The separator or line break after each cell."""

    def joined(self, column: int, rows: Ints | slice = slice(None)) -> str:
        starts, ends = self.starts[rows, column], self.ends[rows, column]
        cells = np.frombuffer(self.content, np.uint8).take(_spans(starts, ends + 1))
        cells[np.cumsum(ends + 1 - starts) - 1] = ord(JOINT)
        return cells[:-1].tobytes().decode()


def cut(lines: Callable[[], str], separator: str, width: int) -> tuple[int, list[Piece]] | None:
    """The count of rows, and a piece per column. None unless each line is a plain row of `width` cells.

    Numbers keep no text. In the rare case that it is needed, `lines` is called again.
    """
    text, again = lines(), cache(lambda: cast(_Cells, _located(lines(), separator, width)))

    def of_numbers(place: int, mark: str, values: Floats) -> Piece:
        return Piece(lambda: again().joined(place), mark, values[:, place])

    if (values := _only_numbers(text, separator, width)) is not None:
        mark = "." if "." in text else ""
        return len(values), [of_numbers(place, mark, values) for place in range(width)]
    if not (cells := _located(text, separator, width)):
        return None
    content, starts, ends, _ = cells
    raw = np.frombuffer(content, np.uint8)
    first, last, empty = raw.take(starts), raw.take(ends - 1), starts == ends
    blank = empty | (last <= _SPACE) | (last == 0xA0)
    if blank[blank[:, 0]].all(axis=1).any() or _STARTS_COMMENT[first[:, 0]].any():
        return None
    if separator == " " and empty.any():
        return None

    odd = empty | ~(_STARTS_NUMBER.take(first) & _ENDS_NUMBER.take(last))
    numeric = np.ones(width, bool)
    for place, (start, end, unusual) in enumerate(np.column_stack([starts[0], ends[0], odd[0]]).tolist()):
        numeric[place] = unusual or bool(_JSON_NUMBER.fullmatch(content, start, end))
    for place in np.flatnonzero((odd & ~empty).any(axis=0) & numeric).tolist() if odd.any() else ():
        rows = np.flatnonzero(odd[:, place])
        numeric[place] = all(_all_missing(cells.joined(place, some)) for some in (rows[:1], rows))
    values, mark = _numbers(cells, separator, odd | ~numeric)
    return len(starts), [
        of_numbers(place, mark, values)
        if values is not None and numeric[place]
        else piece_of([cells.joined(place)])
        for place in range(width)
    ]


def _only_numbers(lines: str, separator: str, width: int) -> Floats | None:
    """The usual large table, in which every cell is a plain number, read without locating its cells."""
    if separator not in ",;|\t " or (separator != "," and "," in lines) or not _NUMERIC_LINE.match(lines):
        return None
    listed = lines.replace(separator, ",").replace("\n", ",null,")
    breaks = (len(listed) - len(lines)) // len("null,")
    with suppress(msgspec.DecodeError, UnicodeError, struct.error):
        cells = read_with_gaps(f"[{listed}]")
        if len(cells) == (breaks + 1) * width + breaks:
            # After a line of another width, a null is left among the numbers, and packing refuses it.
            del cells[width :: width + 1]
            return np.asfortranarray(_packed(cells).reshape(-1, width))
    return None


def _packed(floats: list[float] | list[float | None]) -> Floats:
    return np.frombuffer(struct.Struct(f"{len(floats)}d").pack(*floats))


def _located(lines: str, separator: str, width: int) -> _Cells | None:
    if not separator.isascii():
        return None
    content = (lines + "\n").encode(errors="replace")
    raw = np.frombuffer(content, np.uint8)
    breaks = raw == _BREAK
    stops = np.flatnonzero(breaks | (raw == ord(separator)))
    if len(stops) != width * np.count_nonzero(breaks) or not breaks[stops[width - 1 :: width]].all():
        return None
    starts, stops = np.append(0, stops[:-1] + 1).reshape(-1, width), stops.reshape(-1, width)
    if b'"' not in content:
        return _Cells(content, starts, stops, stops)
    quoted = (raw.take(starts) == _QUOTE) & (raw.take(stops - 1) == _QUOTE) & (stops - starts > 1)
    if 2 * np.count_nonzero(quoted) != np.count_nonzero(raw == _QUOTE):
        return None
    return _Cells(content, starts + quoted, stops - quoted, stops)


def _all_missing(cells: str) -> bool:
    return all(cell.strip().lower() in MISSING for cell in set(cells.split(JOINT)))


def _numbers(cells: _Cells, separator: str, left_out: Bools) -> tuple[Floats | None, str]:
    """The cells that are not `left_out`, read all at once as one JSON list, and their decimal mark."""
    content, starts, _, stops = cells
    listed = bytearray(b"[" + content)
    raw = np.frombuffer(listed, np.uint8)[1:]
    if b'"' in content:
        raw[raw == _QUOTE] = _SPACE
    kept = stops.ravel()
    if gaps := left_out.any():
        raw[_spans(starts[left_out], stops[left_out] + 1)] = _SPACE
        kept = stops[~left_out]
    if not len(kept):
        return None, ""
    mark = "." if b"." in listed else ""
    if separator != "," and b"," in listed:
        if mark:
            return None, ""
        raw[raw == _COMMA], mark = ord("."), ","
    raw[kept] = _COMMA
    raw[kept[-1]] = ord("]")
    try:
        floats = read_floats(listed)
    except msgspec.DecodeError:
        return None, ""
    read = _packed(floats)
    if not gaps:
        return np.asfortranarray(read.reshape(stops.shape)), mark
    values = np.full(stops.shape, np.nan, order="F")
    values[~left_out] = read
    return values, mark


def _spans(starts: Ints, ends: Ints) -> Ints:
    """Every place from each start up to its end."""
    lengths = ends - starts
    return np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
