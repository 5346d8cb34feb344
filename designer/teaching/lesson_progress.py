"""The shipped lessons, and what is remembered of each: the steps that are done, and the work left in them."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from ...resources import FOLDER
from ..document.preferences import Preferences

SUFFIX = ".toml"


class _Record(msgspec.Struct):
    done: list[int] = []
    finished: bool = False


@dataclass(frozen=True)
class LessonFile:
    """A lesson's file, whose name gives its place and its title, so that the menu need not read it."""

    path: Path
    checksum: int = 0
    """Of a file that is not shipped."""

    @property
    def title(self) -> str:
        number, _, words = self.path.stem.partition("_")
        title = f"{number.lstrip('0')}. {words}" if number.isdecimal() and words else self.path.stem
        return title.replace("_", " ")

    @property
    def key(self) -> str:
        """Its name in the preferences. A teacher's lesson goes by its content, wherever the file is moved."""
        return f"own {self.checksum:08x}" if self.checksum else self.path.stem

    @property
    def project_name(self) -> str:
        return f"Lesson {self.title}"


@cache
def lesson_files() -> list[LessonFile]:
    return [LessonFile(path) for path in sorted((FOLDER / "lessons").glob(f"*{SUFFIX}"))]


class LessonProgress:
    def __init__(self, preferences: Preferences, file: LessonFile) -> None:
        self._preferences, self._name = preferences, file.key
        record = preferences.get(f"lesson {self._name}", _Record, _Record())
        self.done, self.finished = record.done, record.finished
        """As they were when this was made."""

    def mark(self, number: int, done: bool, steps: int) -> None:
        marked = {*self.done, number} if done else set(self.done) - {number}
        self._preferences.set(f"lesson {self._name}", _Record(sorted(marked), marked >= set(range(steps))))

    def draft(self, number: int) -> Path | None:
        """Return the file that keeps the learner's work in a step."""
        folder = self._preferences.folder
        return folder and folder / "lessons" / f"{self._name}-{number + 1}.ndraft"

    def forget(self, steps: int) -> None:
        self._preferences.set(f"lesson {self._name}", _Record())
        for draft in filter(None, map(self.draft, range(steps))):
            with suppress(OSError):
                draft.unlink()
