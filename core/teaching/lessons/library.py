"""Reading a lesson file."""

import re
import tomllib
from pathlib import Path

import msgspec

from ...errors import BadInput, quoted, unknown
from ...files import about, read_bytes
from ...formats.schema_errors import in_plain_words
from ...formulas.activations import ACTIVATIONS
from ...text import decode
from .schema import Goal, Lesson

_QUOTING = r"Put text with a backslash between single quotes, as in text = '$x \le \theta$'."
_LOST_BACKSLASH = re.compile(r"[\b\f]|\$[^$]*(?:\S ?|(?<=\$))(?:[\t\r][a-z]|\n(?:e|eq|eg|abla|u)\b)[^$]*\$")
"""Between double quotes, TOML reads the start of `\\theta` as a tab, and that of `\\frac` as a form feed."""


def load_lesson(path: Path) -> Lesson:
    with about(path):
        return parse_lesson(decode(read_bytes(path)))


def parse_lesson(text: str) -> Lesson:
    try:
        lesson = msgspec.convert(tomllib.loads(text), Lesson)
    except msgspec.ValidationError as error:
        raise BadInput(f"It is not a lesson: {in_plain_words(error)}.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = f" {_QUOTING}" * ("\\" in str(error) or "hex value" in str(error))
        raise BadInput(f"It is not a lesson: {error}.{advice}") from None
    if any(setup.like for setup in lesson.setups.values()):
        raise BadInput("A named set-up cannot be “like” another. Write it out in full.")
    if lesson.steps[0].carry:
        raise BadInput("The first step has no step before it to carry on from.")
    for step in lesson.steps:
        if any(map(_LOST_BACKSLASH.search, (step.text, step.task, step.after, *step.hints))):
            raise BadInput(f"A formula in the step {quoted(step.title)} has lost a backslash. {_QUOTING}")
        for recipe in (step.setup, step.show):
            if recipe.like is not None and recipe.like not in lesson.setups:
                raise BadInput(unknown("set-up", recipe.like, lesson.setups))
        if step.goal.training:
            step.goal.training.check()
        if step.goal.activation not in (None, *ACTIVATIONS):
            raise BadInput(unknown("activation", str(step.goal.activation), ACTIVATIONS))
        if step.goal == Goal():
            raise BadInput(f"The step {quoted(step.title)} has an empty goal, so it would pass at once.")
    return lesson
