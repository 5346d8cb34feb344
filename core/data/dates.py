"""Dates as numbers: days from 1 January 1970, with the time of day as a fraction."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Literal

from ..errors import BadInput, quoted
from ..text import exact

DateOrder = Literal["dmy", "mdy", "ymd"]
DATE_ORDERS: dict[DateOrder, str] = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

_START, _DAY = datetime(1970, 1, 1), timedelta(days=1)
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number for number, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)
}
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?", re.ASCII)
_TIME = re.compile(r"(.+?),?[ T](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])m|Z|UTC|GMT)?", re.I | re.A)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_YEAR_FIRST = re.compile(r"([12]\d{3})(?:([-/.])(\d\d?)\2(\d\d?)|[-/](\d\d))", re.ASCII)
_DIGITS_ONLY = re.compile(r"([12]\d{3})(\d\d)(\d\d)", re.ASCII)
_QUARTER = re.compile(r"([12]\d{3})[- ]?q([1-4])", re.ASCII)
_MONTH_AND_YEAR = re.compile(r"(\d\d)/([12]\d{3})", re.ASCII)
_ANY_ORDER = re.compile(r"(\d\d?)([-/]|\. ?)(\d\d?)\2(\d\d|[12]\d{3})", re.ASCII)
_DAY_OF_MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_NAMED_MONTH = [
    re.compile(rf"{_DAY_OF_MONTH}[-/ ]?(?P<month>[a-z]+)[.,]?[-/ ]?(?P<year>\d\d|\d{{4}})", re.ASCII),
    re.compile(rf"(?P<month>[a-z]+)\.?[- ](?:{_DAY_OF_MONTH},?[- ])?(?P<year>\d{{4}})", re.ASCII),
]


def date_text(days: float) -> str:
    """Spell a date as `2024-02-29`, followed by the time of day when it has one."""
    try:
        moment = _START + timedelta(milliseconds=round(days * 86_400_000))
    except (OverflowError, ValueError):
        return exact(days)
    text = moment.isoformat(" ", "milliseconds")
    return text.removesuffix(".000").removesuffix(":00").removesuffix(" 00:00")


def parse_date(text: str) -> float:
    """Read one date. Raise `BadInput` when it is none, or when it could be two."""
    orders = likely_orders([text.strip()]) or ["dmy"]
    if len(orders) > 1 or (days := read_date(text.strip(), orders[0])) is None:
        fault = "could be more than one date" if len(orders) > 1 else "is not a date"
        raise BadInput(f"{quoted(text)} {fault}. Write the year first, as in 2024-02-29.")
    return days


def is_date(text: str) -> bool:
    return any(read_date(text.strip(), order) is not None for order in DATE_ORDERS)


def likely_orders(texts: Sequence[str]) -> list[DateOrder]:
    """Return the orders of day, month and year that read the most of `texts`. Several mean real doubt.

    The list is empty when the order makes no difference.
    """
    days = (timed[1] if (timed := _TIME.fullmatch(text)) else text for text in texts if not _ISO.match(text))
    open_ended = [day for day in set(days) if _ANY_ORDER.fullmatch(_WEEKDAY.sub("", day.lower()))]
    if not open_ended:
        return []
    readings: dict[tuple[float | None, ...], DateOrder] = {}
    for order in DATE_ORDERS:
        readings.setdefault(tuple(_day(day, order) for day in open_ended), order)
    fewest = min(days.count(None) for days in readings)
    best: list[DateOrder] = [order for days, order in readings.items() if days.count(None) == fewest]
    # Those who write points put the day first, and those who write slashes do not start with a short year.
    if "dmy" in best and "." in open_ended[0]:
        return ["dmy"]
    return [order for order in best if order != "ymd" or "-" in open_ended[0]] or best


def read_date(text: str, order: DateOrder) -> float | None:
    """Return the days, or None for other text. `order` matters only where the spelling leaves it open."""
    if len(text) > 50:
        return None
    if _ISO.fullmatch(text):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text)
            return (
                (moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment) - _START
            ) / _DAY
    if not (timed := _TIME.fullmatch(text)):
        return _day(text, order)
    day, hours, minutes, seconds = _day(timed[1], order), int(timed[2]), int(timed[3]), float(timed[4] or 0)
    if timed[5]:
        hours = hours % 12 + 12 * (timed[5] in "pP")
    if day is None or hours > 24 or minutes > 59 or seconds >= 61:
        return None
    return timedelta(day, seconds, minutes=minutes, hours=hours) / _DAY


@lru_cache(maxsize=10_000)
def _day(text: str, order: DateOrder) -> float | None:
    if not (parts := _year_month_day(_WEEKDAY.sub("", text.lower()), order)):
        return None
    year, month, day = map(int, parts)
    if len(parts[0]) <= 2:
        year += 2000 if year < 69 else 1900
    try:
        return float((date(year, month, day) - _START.date()).days)
    except ValueError:
        return None


def _year_month_day(text: str, order: DateOrder) -> tuple[str, str, str] | None:
    if found := _YEAR_FIRST.fullmatch(text):
        return found[1], found[3] or found[5], found[4] or "1"
    if found := _DIGITS_ONLY.fullmatch(text):
        return found[1], found[2], found[3]
    if found := _QUARTER.fullmatch(text):
        return found[1], str(3 * int(found[2]) - 2), "1"
    if found := _MONTH_AND_YEAR.fullmatch(text):
        return found[2], found[1], "1"
    if found := _ANY_ORDER.fullmatch(text):
        first, mark, second, last = found.groups()
        if mark[0] == "." and len(last) == 2 and len(first + second) < 4:  # a version, such as 1.2.10
            return None
        if order == "ymd":
            return (first, second, last) if len(first + last) == 4 else None
        return (last, second, first) if order == "dmy" else (last, first, second)
    for pattern in _NAMED_MONTH:
        if (found := pattern.fullmatch(text)) and found["month"] in _MONTH_NUMBERS:
            return found["year"], str(_MONTH_NUMBERS[found["month"]]), found["day"] or "1"
    return None
