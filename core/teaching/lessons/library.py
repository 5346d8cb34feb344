"""Reading a lesson file."""

import tomllib
from pathlib import Path

import msgspec

from ...errors import BadInput, quoted, unknown
from ...files import about, read_bytes
from ...formulas.activations import ACTIVATIONS
from ...text import decode
from .schema import Goal, Lesson


def load_lesson(path: Path) -> Lesson:
    with about(path):
        return parse_lesson(decode(read_bytes(path)))


def parse_lesson(text: str) -> Lesson:
    try:
        lesson = msgspec.convert(tomllib.loads(text), Lesson)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise BadInput(f"It is not a lesson: {error}.") from None
    if any(setup.like for setup in lesson.setups.values()):
        raise BadInput("A named set-up cannot be “like” another. Write it out in full.")
    if lesson.steps[0].carry:
        raise BadInput("The first step has no step before it to carry on from.")
    for step in lesson.steps:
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
