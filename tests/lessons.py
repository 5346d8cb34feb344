"""The shipped lessons, by their numbers as a learner sees them."""

from functools import cache

from neurodraft.core.teaching.lessons.library import load_lesson
from neurodraft.core.teaching.lessons.play import LessonPosition
from neurodraft.resources import FOLDER

FILES = sorted((FOLDER / "lessons").glob("*.toml"))
LESSONS = [load_lesson(path) for path in FILES]
PLACES = [(n, s + 1) for n, lesson in enumerate(LESSONS, 1) for s in range(len(lesson.steps))]


@cache
def stage(lesson, step):
    return LessonPosition(LESSONS[lesson - 1], step - 1)


@cache
def start(lesson, step):
    return stage(lesson, step).start()


@cache
def end(lesson, step):
    return stage(lesson, step).shown()
