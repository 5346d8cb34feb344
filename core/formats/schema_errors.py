"""Saying in plain words where a project or a lesson has a wrong key or a wrong kind of value."""

import re

import msgspec

_PLAIN_OPENINGS = {
    "Object contains unknown field": "Unknown key",
    "Object missing required field": "Missing key",
    "Invalid enum value": "Unknown choice",
}
_PLAIN_WORDS = {
    "got `float`": "got a number with a point",
    "`float | str`": "a number or text",
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "keys in braces",
}


def in_plain_words(error: msgspec.ValidationError) -> str:
    """Name the problem and its place, such as “Unknown key `tittle`, at step 2”."""
    problem, *paths = str(error).split(" - at `$")
    path = "".join(inner.rstrip("`") for inner in reversed(paths)).lstrip(".")
    problem = problem[:200].replace(" | null`", "`")
    for term, words in (_PLAIN_WORDS if problem.startswith("Expected") else _PLAIN_OPENINGS).items():
        problem = problem.replace(term, words)
    place = re.sub(r"(\w+)s\[(\d+)\]", lambda at: f"{at[1]} {int(at[2]) + 1}", path)
    return f"{problem}, at {place.replace('.', ', ') or 'the top level'}"
