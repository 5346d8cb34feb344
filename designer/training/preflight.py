"""What comes before Train and Solve: looking for obstacles, offering their fix, and compiling."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ...core.errors import Progress
from ...core.network import Network
from ...core.project import Project
from ..document.session import Session
from ..tasks.jobs import Job
from . import kernel
from .runs import having, same_task

if TYPE_CHECKING:
    from ...core.training.obstacles import Obstacle


def _waiting() -> str:
    return "Getting ready" if kernel.is_ready() else "Compiling the training code"


def offered(project: Project) -> bool:
    """An exercise may ask for weights set by hand."""
    return not project.exercise or project.exercise.training


class Preparation:
    """Calls `go` with what `build` makes of the project, unless an obstacle or `cancel` comes first.

    `go` also gets the undo step for the run. A fix shares it, so one Undo gives the drawing back.
    """

    def __init__(
        self,
        session: Session,
        verb: str,
        find: "Callable[[Project], list[Obstacle]]",
        build: Callable[[Project], Any],
        go: Callable[[Any, object], object],
        changed: Callable[[], object],
    ) -> None:
        self._session, self._verb, self._changed = session, verb, changed
        self._find, self._build, self._go = find, build, go
        self._job: Job | None = None
        self._waived: tuple[object, set[str]] = None, set()
        session.jobs.ticked.connect(self._notice_cancel)

    @property
    def going(self) -> bool:
        return self._job is not None

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._set(None)

    def start(self, step: object, strict: bool = True) -> None:
        """Without `strict`, only an obstacle that blocks is in the way."""
        kernel.warm()
        project = self._session.project
        waived = self._waived[1] if self._waived[0] is project.network.structure else set()

        def look(_progress: Progress) -> "tuple[list[Obstacle], list[Obstacle]]":
            from ...core.training.obstacles import remedy

            found = [o for o in self._find(project) if o.blocks or (strict and o.kind not in waived)]
            return found, remedy(project, self._find) if found else []

        def make(progress: Progress) -> Any:
            kernel.wait(progress)
            return self._build(project)

        def looked(result: "tuple[list[Obstacle], list[Obstacle]]") -> None:
            if result[0]:
                self._set(None)
                self._explain(project, *result)
            else:
                self._begin(_waiting(), make, made)

        def made(result: Any) -> None:
            if self._session.project.training != project.training:
                self.start(step, strict)
            else:
                self._job = None
                self._go(result, step)

        self._begin("Checking the network", look, looked)

    def _fix(self, taken: "list[Obstacle]") -> None:
        from ...core.training.obstacles import remedied
        from ...core.training.trial_starts import promising_start

        fixed = remedied(self._session.project, taken)

        def draw(progress: Progress) -> Network:
            kernel.wait(progress)
            return promising_start(fixed, progress)

        def apply(start: Network) -> None:
            self._set(None)
            step = object()
            if self._session.document.edit(self._verb, lambda now: having(start)(remedied(now, taken)), step):
                self.start(step, strict=False)

        if any(obstacle.kind == "equal_weights" for obstacle in taken):
            self._begin(_waiting(), draw, apply)
        else:
            apply(fixed.network)

    def _begin(self, title: str, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        self._set(self._session.jobs.start(title, work, done, self._fail, key=self))

    def _fail(self, message: str) -> None:
        self._set(None)
        self._session.warn(message)

    def _set(self, job: Job | None) -> None:
        self._job = job
        self._changed()

    def _notice_cancel(self) -> None:
        if self._job and (self._job.cancelled or self._job.error):
            self._set(None)

    def _explain(self, project: Project, found: "list[Obstacle]", taken: "list[Obstacle]") -> None:
        session, verb = self._session, self._verb

        def unchanged() -> bool:
            return same_task(project, session.project) and offered(session.project)

        def fix() -> None:
            if unchanged():
                self._fix(taken)

        def waive() -> None:
            if unchanged():
                self._waived = project.network.structure, {obstacle.kind for obstacle in found}
                self.start(object(), strict=False)

        text, offers = found[0].reason, {}
        if found[0].fix and taken:
            *rest, last = (obstacle.fix_title.lower() for obstacle in taken)
            text += f" The fix: {' and '.join(filter(None, (', '.join(rest), last)))}."
            offers[f"Fix and {verb.lower()}"] = fix
        else:
            text = found[0].message
        if not found[0].blocks:
            offers[f"{verb} as it is"] = waive
        session.warn(text, offers)
