"""What comes before Train and Solve: looking for obstacles, offering their fix, and setting the run up."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...core.errors import Progress
from ...core.project import Project
from ..document.run_log import same_task
from ..document.session import Session
from ..tasks.jobs import Job, Work

if TYPE_CHECKING:
    from ...core.training.obstacles import Obstacle


@dataclass(frozen=True)
class RunMethod:
    """A way to find weights: Train or Solve."""

    verb: str
    set_up: Callable[[Project], Any]
    """Runs in a thread."""
    launch: Callable[[Any, object], object]
    """Gets what `set_up` made, and the undo step for the run."""
    solves: bool = False

    def find_obstacles(self, project: Project) -> "list[Obstacle]":
        from ...core.training import obstacles, solving

        if not self.solves:
            return obstacles.obstacles(project)
        # Solve's restarts draw weights of their own.
        return [each for each in solving.solve_obstacles(project) if each.kind != "equal_weights"]


class Preflight:
    """Launches a method, unless an obstacle or `cancel` comes first."""

    def __init__(self, session: Session, changed: Callable[[], object]) -> None:
        self._session, self._changed = session, changed
        self.method: RunMethod | None = None
        """The one that is being prepared."""
        self._job: Job | None = None
        self._waived: tuple[object, set[str]] = None, set()
        """A wiring, and the kinds of obstacle that the user has accepted in it."""
        session.jobs.ticked.connect(self._notice_cancel)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._end()

    def start(self, method: RunMethod, undo_step: object, strict: bool = True) -> None:
        """Check the project and launch `method`. Without `strict`, only an obstacle that blocks counts."""
        project = self._session.project
        waived = self._waived[1] if self._waived[0] is project.network.structure else set()

        def prepare(progress: Progress) -> "tuple[list[Obstacle], list[Obstacle], Any]":
            from ...core.training.obstacles import remedy

            found = method.find_obstacles(project)
            if found := [each for each in found if each.blocks or (strict and each.kind not in waived)]:
                return found, remedy(project, method.find_obstacles), None
            progress(0.3)
            return [], [], method.set_up(project)

        def prepared(result: "tuple[list[Obstacle], list[Obstacle], Any]") -> None:
            found, fixes, made = result
            if self._session.project.training != project.training:
                self.start(method, undo_step, strict)
            elif found:
                self._end()
                self._explain(method, project, found, fixes)
            else:
                self._job = self.method = None
                method.launch(made, undo_step)

        self._begin(method, prepare, prepared)

    def _fix(self, method: RunMethod, fixes: "list[Obstacle]") -> None:
        from ...core.training.obstacles import remedied
        from ...core.training.trial_starts import promising_start

        def apply(start: Project) -> None:
            self._end()
            undo_step = object()  # the run shares it, so that one Undo gives the drawing back
            document = self._session.document
            if document.edit(method.verb, lambda now: remedied(now, fixes).with_weights_of(start), undo_step):
                self.start(method, undo_step, strict=False)

        fixed = remedied(self._session.project, fixes)
        if any(obstacle.kind == "equal_weights" for obstacle in fixes):
            self._begin(method, lambda progress: fixed.with_network(promising_start(fixed, progress)), apply)
        else:
            apply(fixed)

    def _begin(self, method: RunMethod, work: Work[Any], done: Callable[[Any], object]) -> None:
        self.method, self._job = method, self._session.jobs.start("Getting ready", work, done, key=self)
        self._changed()

    def _end(self) -> None:
        self._job = self.method = None
        self._changed()

    def _notice_cancel(self) -> None:
        if self._job and (self._job.cancelled or self._job.error):
            self._end()

    def _explain(
        self, method: RunMethod, project: Project, found: "list[Obstacle]", fixes: "list[Obstacle]"
    ) -> None:
        def unchanged() -> bool:
            return same_task(project, self._session.project) and self._session.project.may_train

        def waive() -> None:
            if unchanged():
                self._waived = project.network.structure, {obstacle.kind for obstacle in found}
                self.start(method, object(), strict=False)

        text, offers = found[0].message, {}
        if found[0].fix and fixes:
            *rest, last = (obstacle.fix_title.lower() for obstacle in fixes)
            text = f"{found[0].reason} The fix: {' and '.join(filter(None, (', '.join(rest), last)))}."
            offers[f"Fix and {method.verb.lower()}"] = lambda: unchanged() and self._fix(method, fixes)
        if not found[0].blocks:
            offers[f"{method.verb} as it is"] = waive
        self._session.warn(text, offers)
