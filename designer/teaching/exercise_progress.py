"""Which of the shipped exercises are solved, and which comes next."""

from functools import cache

from ...core.exercise import Exercise
from ...core.formats.project_file import load
from ..document.preferences import Preferences
from ..files.commands import shipped

_KEY = "solved exercises"


def solved(preferences: Preferences) -> list[str]:
    return preferences.get(_KEY, list[str], [])


def note_solved(preferences: Preferences, exercise: Exercise) -> None:
    if exercise.title not in solved(preferences) and _is_shipped(exercise):
        preferences.set(_KEY, [*solved(preferences), exercise.title])


def following(preferences: Preferences, exercise: Exercise) -> str | None:
    """Find the title of the first exercise after this one that is not solved, going round at the end."""
    if not _is_shipped(exercise):
        return None
    titles, done = list(shipped("exercises")), solved(preferences)
    place = titles.index(exercise.title)
    return next((title for title in titles[place + 1 :] + titles[:place] if title not in done), None)


@cache
def _is_shipped(exercise: Exercise) -> bool:
    """Tell a shipped exercise from a teacher's that has the same title."""
    path = shipped("exercises").get(exercise.title)
    original = path and load(path).exercise
    return bool(original and original.task == exercise.task)
