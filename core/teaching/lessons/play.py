"""One step of a lesson: where it starts, where "Show me" takes it, and whether it is done."""

from dataclasses import dataclass
from functools import cached_property

from ...errors import BadInput, Progress, no_progress
from ...project import Project
from ..handout import same_values
from .goals import Finding, judge, passes
from .recipes import Attempt, prepare, press
from .schema import Lesson, LessonRecipe, LessonStep


@dataclass(frozen=True, eq=False)
class LessonPosition:
    """A lesson at one of its steps, counting from 0."""

    lesson: Lesson
    number: int

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.number]

    @cached_property
    def reference(self) -> Project:
        """The start without any training, which is quick, and has the right data and settings."""
        return self._start(None).project

    def start(self, progress: Progress = no_progress) -> Attempt:
        """Set the step up, as if "Show me" had done the steps before."""
        return self._start(progress)

    def carried(self, project: Project) -> Attempt | None:
        """Start from the learner's own answer to the step before, if that leaves work to do."""
        if not self.step.carry or self.step.setup.press:
            return None
        try:
            attempt = self._follow(self.step.setup, Attempt(project), None)
        except BadInput:
            return None
        return None if passes(self.judge(attempt)) else attempt

    def mended(self, attempt: Attempt) -> Attempt | None:
        """Apply "Show me" to the learner's own attempt, if that is enough to pass."""
        try:
            attempt = self._follow(self.step.show, attempt, None)
        except BadInput:
            return None
        return attempt if not self.step.show.press and passes(self.judge(attempt)) else None

    def before_press(self, progress: Progress = no_progress) -> Attempt:
        """Apply "Show me" to the start, without pressing its button."""
        return self._follow(self.step.show, self.start(progress), None)

    def shown(self, progress: Progress = no_progress) -> Attempt:
        return self._follow(self.step.show, self.start(progress), progress)

    def judge(self, attempt: Attempt) -> list[Finding]:
        return judge(self.step.goal, attempt, self.reference)

    def has_own_data(self, project: Project) -> bool:
        """Tell whether the learner's data differs from the data that the step is judged on."""
        ours, theirs = self.reference.data, project.data
        if self.step.goal.steps:  # the data follows the steps, and is not judged
            return False
        if ours is None or theirs is None:
            return ours is not None
        return not same_values(ours, theirs)

    def _start(self, progress: Progress | None) -> Attempt:
        attempt = Attempt(Project())
        if self.step.carry:
            before = LessonPosition(self.lesson, self.number - 1)
            attempt = Attempt(self._follow(before.step.show, before._start(progress), progress).project)
        return self._follow(self.step.setup, attempt, progress)

    def _follow(self, recipe: LessonRecipe, attempt: Attempt, progress: Progress | None) -> Attempt:
        """Apply a recipe. Without `progress`, no button is pressed."""
        if recipe.like:
            attempt = self._follow(self.lesson.setups[recipe.like], attempt, progress)
        attempt = prepare(recipe, attempt)
        return press(recipe.press, recipe.times, attempt, progress) if recipe.press and progress else attempt
