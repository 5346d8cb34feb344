"""Numbers that are followed by a unit, such as `39.1 mm`."""

import re
from collections.abc import Sequence

from .numbers import is_number

_QUANTITY = re.compile(r"(\W{0,2}[0-9.,][0-9., ]{0,30}?)( ?)((?:[^\W\d]|[°\"′″])[^\s,;]{0,11})")
_MONEY_FIRST = re.compile(r"(USD|EUR|GBP|CHF|JPY|INR|Rs\.?|kr\.?|[A-Z]{1,2}\$)( ?)([-−]?[0-9].*)")
_KNOWN = re.compile(
    r"(?:[kcdmµμn]?[mgls]|[mdc]L|k|h|[kMGTm]?(?:Wh|Hz|Pa)|[kMGTm][BWVJN]|mAh?|°[CF]?|[\"′″]|"
    r"(?i:kg|km|cm|mm|in|inch|inches|ft|mi|lb|oz|min|sec|hr|yr|hour|day|week|month|year|hp|bhp|cc|rpm|mph|mpg|"
    r"kcal|cal|bar|psi|ppm|db|mmhg|bpm|usd|eur|gbp|chf|jpy|inr|rs|kr)s?)"
    r"[²³23]?(?:/\w{1,5})?\.?"
)


def split_unit(text: str) -> tuple[str, str]:
    """Return the number and the unit. Text of any other form comes back whole, with an empty unit."""
    if found := _MONEY_FIRST.fullmatch(text):
        return (found[3], found[1]) if is_number(found[3]) else (text, "")
    found = _QUANTITY.fullmatch(text)
    return (found[1], found[3]) if found and is_number(found[1]) and not is_number(text) else (text, "")


def unit_key(unit: str) -> str:
    """Return the form in which units are compared. `Years` is `year`, but `mW` is not `MW`."""
    unit = unit.removesuffix(".")
    unit = unit.removesuffix("s") if len(unit) > 2 else unit
    return unit if re.fullmatch(r"[mM](?:W|Wh|V|Hz|Pa|J|N)?", unit) else unit.casefold()


def is_quantity(text: str) -> bool:
    """Tell whether this is a number with a well-known unit."""
    return bool(_KNOWN.fullmatch(split_unit(text.strip())[1]))


def share_a_unit(texts: Sequence[str]) -> bool:
    """Tell whether all are numbers with one unit, which may be a rare one. Labels such as `4WD` are not."""
    units = {unit_key(split_unit(text)[1]) for text in texts}
    return len(units) == 1 and "" not in units and any(re.search(r"[ .,$]", text) for text in texts)
