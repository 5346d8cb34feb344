"""Shortening the text of a cell that is too narrow for it."""

from contextlib import suppress

from ....core.errors import BadInput
from ....core.text import MINUS, parse_number, short
from ...widgets.painting import elided, text_width
from ...widgets.theme import TEXT_SIZE


def fitted_text(text: str, width: int, bold: bool, is_number: bool) -> str:
    """Make a cell's text fit. A number is rounded to fewer digits, since a cut one reads as another."""
    if text_width(text, TEXT_SIZE, bold) <= width:
        return text
    if not is_number:
        return elided(text, TEXT_SIZE, width, bold)
    with suppress(BadInput):
        value = parse_number(text)
        powers = (f"{value:.{places}e}".split("e") for places in (1, 0))
        shorter = [short(value, digits) for digits in range(5, 0, -1)]
        shorter += [f"{front}e{int(power)}".replace("-", MINUS) for front, power in powers]
        return next((each for each in shorter if text_width(each, TEXT_SIZE, bold) <= width), "…")
    return "…"
