"""Numbers as people type and read them, and text as files hold it."""

import csv
import io
import locale
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import msgspec
import numpy as np

from .arrays import Floats
from .errors import BadInput, quoted

MINUS = "−"
_AS_TYPED = str.maketrans({MINUS: "-", "–": "-", ",": "."})
_DECIMAL = r"[+-]?\s*(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?")


def parse_number(text: str) -> float:
    """Read `0.5`, `0,5`, `−1`, `1e-3` or `1/3`."""
    match = _NUMBER.fullmatch(text.strip().translate(_AS_TYPED))
    if not match:
        raise BadInput(f"{quoted(text)} is not a number. Try 0.5, −1, 1e-3 or 1/3.")
    top, bottom = (float("".join(part.split())) for part in match.groups("1"))
    if bottom == 0:
        raise BadInput(f"{quoted(text)} divides by zero.")
    if not math.isfinite(top / bottom):
        raise BadInput(f"{quoted(text)} is too large. Numbers go up to about 1e308.")
    return top / bottom


def whole_number(text: str) -> int | None:
    """Read digits, which may be grouped in threes, or a form such as `1e4`. Empty text gives None."""
    if not (text := text.strip()):
        return None
    if re.fullmatch(r"[1-9]\d{0,2}([,. '’]\d{3}){1,9}|\d{1,30}", text):
        return int(re.sub(r"\D", "", text))
    with suppress(BadInput):
        if (value := parse_number(text)).is_integer() and value >= 0:
            return int(value)
    raise BadInput(f"{quoted(text)} is not a whole number, such as 0 or 200.")


def exact(value: float) -> str:
    """Write the shortest ASCII text that reads back as `value`: `1`, `-0.5`, `1e-07`."""
    return repr(float(value) + 0.0).removesuffix(".0")


def exact_each(values: Floats) -> list[str]:
    """Write each value as `exact` does, in a fraction of the time."""
    if not len(values):
        return []
    # Within this range a JSON writer spells numbers as `repr` does.
    others = np.flatnonzero(~((abs(values) >= 1e-4) & (abs(values) < 1e16)) & (values != 0))
    listed = msgspec.json.encode(np.where(values == 0, 0.0, values).tolist())[1:-1].decode() + ","
    texts = listed.replace(".0,", ",").split(",")[:-1]
    for place, value in zip(others.tolist(), values[others].tolist(), strict=True):
        texts[place] = exact(value)
    return texts


@lru_cache(maxsize=4096)
def short(value: float, digits: int = 3) -> str:
    """Write a number for people to read: about `digits` significant digits, and a real minus sign."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else MINUS + "∞"
    whole = 10**digits - 0.5 <= abs(value) < 1e6
    text = f"{value:.0f}" if whole else f"{value + 0.0:.{digits}g}"
    return (re.sub(r"e\+?(-?)0*", r"e\1", text) if "e" in text else text).replace("-", MINUS)


def percent(share: float | None) -> str:
    """Write a share as a percentage. Only a perfect score reads as 100%."""
    if share is None or math.isnan(share):
        return ""
    return f"{round(100 * (share if share == 1 else min(share, 0.999)), 1):g}%"


def in_formula(name: str) -> str:
    """Mark a name for showing among numbers, so that right-to-left text does not reorder them."""
    return name if name.isascii() else f"\u200e{name}\u200e"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def decode(data: bytes) -> str:
    """Return a file's text, in whichever encoding an editor or a spreadsheet saved it."""
    return decode_as(data, None)[0]


def decode_as(data: bytes, encoding: str | None) -> tuple[str, str]:
    """Return a file's text and its encoding. Excel writes in the computer's own, so that is tried early."""
    from bs4.dammit import UnicodeDammit

    if encoding:
        try:
            return data.decode(encoding), encoding
        except LookupError:
            raise BadInput(f"There is no encoding called {quoted(encoding)}. Try utf-8 or cp1251.") from None
        except ValueError:
            raise BadInput(f"It is not text in the encoding {quoted(encoding)}. Choose another.") from None
    found = UnicodeDammit(data, user_encodings=["utf-8", locale.getencoding(), "cp1252"])
    return (found.unicode_markup or "" if data else ""), found.original_encoding or "utf-8"


def with_newlines(text: str) -> str:
    """Turn every kind of line break into a newline, in runs so that other threads get their turn."""
    translate, run = io.IncrementalNewlineDecoder(None, True).decode, 1_000_000
    return "".join(translate(text[at : at + run], at + run >= len(text)) for at in range(0, len(text), run))


def inert(text: str) -> str:
    """Make text safe for a CSV cell, with an apostrophe where a spreadsheet would run it as a formula."""
    risky = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return "'" + text if risky and not re.fullmatch(_DECIMAL, text) else text


class _Lines(list[str]):
    """Takes a CSV writer's rows, and ends each with a plain newline."""

    def write(self, line: str) -> None:
        self.append(line.removesuffix("\r\n") + "\n")


def csv_text(rows: Iterable[Iterable[str | float | None]]) -> str:
    """Write CSV in which text stays text, numbers keep full precision, and None is an empty cell."""
    return "".join(
        csv_rows(
            ["" if cell is None else inert(cell) if isinstance(cell, str) else exact(cell) for cell in row]
            for row in rows
        )
    )


def csv_rows(rows: Iterable[Iterable[str]]) -> list[str]:
    """Write each row as CSV, with its cells exactly as they are."""
    lines = _Lines()
    # The writer quotes only the line breaks that are in its own line ending, so it is given both kinds.
    csv.writer(lines, lineterminator="\r\n").writerows(rows)
    return lines
