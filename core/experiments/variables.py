"""What a sweep can vary, and reading the lists and ranges of values that people type."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, takewhile
from typing import Any

import msgspec

from .. import limits
from ..errors import BadInput, quoted, unknown
from ..experiment import Sweep, Varied
from ..formulas.activations import ACTIVATIONS
from ..network.layer_specs import parse_hidden
from ..network.starts import STARTS
from ..settings import Settings
from ..text import exact, parse_number, whole_number

_SPLIT = "Test rows take no part in a sweep. To learn from fewer rows, vary rows."
_FIXED = {"seed": "Give a number of seeds instead."} | dict.fromkeys(
    ("test_share", "split_seed", "split_copies"), _SPLIT
)
"""The settings that cannot be varied, and what to do instead."""
SETTING_TYPES: dict[str, Any] = {
    field.name: field.type for field in msgspec.structs.fields(Settings) if field.name not in _FIXED
}
NAMES = ("hidden", "activation", "rows", *SETTING_TYPES, "start")
_TITLES = {
    "hidden": "Hidden sizes",
    "rows": "Training rows",
    "loss": "Loss function",
    "sum": "Sum over the batch",
    "in_order": "Rows in order",
    "start": "Starting weights",
}
_YES_OR_NO = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_RANGE = re.compile(r"([^ ]+?)\.\.([^ ]+?)(?:(by|x|\*)([^ ]+))?")


def key_of(name: str) -> str:
    """Return the one of `NAMES` that `name` spells, as in `in-order`, or raise `BadInput`."""
    key = name.lower().lstrip("-").replace("-", "_")
    if key in _FIXED:
        raise BadInput(f"A sweep cannot vary {quoted(name)}. {_FIXED[key]}")
    if key not in NAMES:
        raise BadInput(unknown("setting", name, [each.replace("_", "-") for each in NAMES]))
    return key


def title_of(name: str) -> str:
    key = key_of(name)
    return _TITLES.get(key, key.replace("_", " ").capitalize())


def phrase_of(name: str) -> str:
    """Write a thing's title for the middle of a sentence."""
    return title_of(name) if key_of(name) in ("l1", "l2") else title_of(name).lower()


def value_of(name: str, text: str) -> Any:
    """Read one value: a tuple of layers for `hidden`, and otherwise what the setting takes."""
    key = key_of(name)
    if key == "activation":
        return text
    if key == "hidden":
        sizes = tuple(parse_hidden(text))
        if 0 in sizes:
            raise BadInput(f"{quoted(text)} has a layer of no neurons. For no hidden layer, write only 0.")
        return sizes
    if key == "rows":
        if not (rows := whole_number(text)):
            raise BadInput("A run needs at least one training row.")
        return rows
    if key == "start":
        if text.lower() not in STARTS:
            raise BadInput(unknown("start", text, STARTS))
        return text.lower()
    for reading in _readings(text, _is_whole(key)):
        with suppress(msgspec.ValidationError):
            value = msgspec.convert(reading, SETTING_TYPES[key])
            Settings(**{key: value}).check()
            return value
    raise BadInput(f"{quoted(text)} is not a value for {quoted(title_of(key))}.")


def _readings(text: str, whole: bool) -> Iterator[object]:
    """Yield all that the text could stand for. The setting's type picks one."""
    with suppress(BadInput):
        yield whole_number(text) if whole else parse_number(text)
    if text.lower() in _YES_OR_NO:
        yield _YES_OR_NO[text.lower()]
    yield text.lower()


def _is_whole(key: str) -> bool:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(0.5, SETTING_TYPES.get(key, int)) is None
    return True


def _written(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(str, value)) or "0"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return exact(value) if isinstance(value, float) else str(value)


def vary(name: str, *values: object) -> Varied:
    """Make a varied thing from values, or from texts that hold lists and ranges. Raises `BadInput`."""
    texts = (value if isinstance(value, str) else _written(value) for value in values)
    found = [_written(value) for text in texts for item in _items(name, text) for value in _read(name, item)]
    varied = Varied(name.lstrip("-"), tuple(dict.fromkeys(found)))
    check_sweep(Sweep((varied,)))
    return varied


def _items(name: str, text: str) -> list[str]:
    """Cut a list at its semicolons or, where it has none, at its spaces and the commas beside them."""
    if key_of(name) == "activation" and not set(text.lower().split()) <= set(ACTIVATIONS):
        return [item.strip() for item in re.split("[;,]", text) if item.strip()]  # own names may have spaces
    text = re.sub(r"\s*(?:\.{2,3}|…)\s*|\s+to\s+", "..", " ".join(text.split()))
    text = re.sub(r"(?<=\d) ?(by|[x*×]) ?(?=[\d.])", lambda step: step[1].replace("×", "x"), text)
    items = re.split(";" if ";" in text else r",? ,?", text)
    return [item.strip(", ") for item in items if item.strip(", ")]


def _read(name: str, item: str) -> list[object]:
    if key_of(name) != "activation" and (ends := _RANGE.fullmatch(item)):
        return [value_of(name, text) for text in _range(_is_whole(key_of(name)), *ends.groups())]
    try:
        return [value_of(name, item)]
    except BadInput:
        if "," not in item or key_of(name) == "hidden":
            raise
        return [value_of(name, part) for part in item.split(",") if part]


def _range(whole: bool, first: str, last: str, kind: str | None, step: str | None) -> list[str]:
    """List a range. Without a step, whole numbers count up, and others go 1, 3, 10 or in five equal steps."""
    low, high, size = parse_number(first), parse_number(last), parse_number(step or "1")
    if not low < high:
        raise BadInput(f"A range goes from a lower number to a higher one, not from {first} to {last}.")
    values: Iterable[float]
    if kind in ("x", "*"):
        if not (low > 0 and size > 1):
            raise BadInput("A range that multiplies needs a start above 0 and a factor above 1: 1..64 x2.")
        values = (low * size**n for n in count())
    elif kind or whole:
        if not size > 0:
            raise BadInput(f"A range needs a step above 0, not {step}.")
        values = (low + size * n for n in count())
    elif low > 0 and high >= 10 * low:
        values = (low * 10.0 ** (n // 2) * (3 if n % 2 else 1) for n in count())
    else:
        values = (low + (high - low) / 5 * n for n in count())
    found = []
    with suppress(OverflowError):
        for value in takewhile(lambda value: value <= high or math.isclose(value, high), values):
            found.append(exact(round(value) if whole else float(f"{value:.12g}")))
            if len(found) > limits.SWEEP_VALUES.most:
                raise BadInput(
                    f"The range from {first} to {last} has over {limits.SWEEP_VALUES.most} values, which is "
                    "the limit. Give it a step, as in 10..100 by 10 or 1..64 x2."
                )
    return found


def check_sweep(sweep: Sweep) -> None:
    """Raise `BadInput` for a sweep that no project could run, or that is too large."""
    keys = [key_of(each.name) for each in sweep.varied]
    for key, each in zip(keys, sweep.varied, strict=True):
        if keys.count(key) > 1:
            raise BadInput(f"{quoted(title_of(key))} is varied twice. Put all its values in one list.")
        if not each.values:
            raise BadInput(f"Give {quoted(title_of(key))} at least one value.")
        limits.SWEEP_VALUES.check(len(each.values))
        for text in each.values:
            value_of(key, text)
    if sweep.seeds < 1:
        raise BadInput(f"A sweep needs at least one seed, not {sweep.seeds}.")
    if sweep.folds < 0 or sweep.folds == 1:
        raise BadInput(f"Cross-validation needs at least 2 folds, not {sweep.folds}.")
    value_of("start", sweep.start)
    limits.SWEEP_COMBINATIONS.check(sweep.run_count // sweep.runs_per_combination)
    limits.SWEEP_RUNS.check(sweep.run_count)
