"""Offers that keep work from being lost: recovery copies, and a file that has changed on disk."""

import os
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from ...core.errors import BadInput, quoted
from ...core.files import stamp_of
from ...core.formats.recovery import Kept
from ...core.project import Project
from ..commands.command import Desk
from ..document.session import Notice
from .commands import open_project, save_as
from .recovery import Claim, Recovery

_LOOK_MS = 1_500


def attach(desk: Desk) -> None:
    desk.session.part(Recovery)
    seen: list[object] = []
    timer = QTimer(desk.window, interval=_LOOK_MS)
    timer.timeout.connect(partial(_look_at_file, desk, seen))
    desk.session.closing.connect(timer.stop)
    timer.start()


def _look_at_file(desk: Desk, seen: list[object]) -> None:
    document = desk.session.document
    if document.path is None or desk.session.jobs.waiting:
        return
    stamp = stamp_of(document.path)
    if stamp == document.stamp or seen == [document.path, stamp]:
        return
    seen[:] = document.path, stamp
    if stamp is None:
        document.mark_unsaved()
        text = f"{quoted(document.name)} is no longer on the disk. Your work is still open."
        desk.session.warn(text, {"Save as…": partial(save_as, desk)})
    else:
        offers = {"Reload": partial(open_project, desk, document.path), "Keep mine": document.mark_unsaved}
        desk.session.warn(f"{quoted(document.name)} has been changed by something else.", offers)


def offer_recovery(desk: Desk) -> None:
    for claim in desk.session.part(Recovery).left_behind():
        try:
            kept = claim.copy.describe()
            when = time.strftime("%d %B at %H:%M", time.localtime(kept.time))
        except (BadInput, OverflowError, OSError, ValueError):
            text, offers = f"A recovery copy is damaged, and cannot be opened: {claim.copy.path}", {}
        else:
            text = f"Unsaved work on {quoted(kept.name)} was kept on {when}."
            offers = {"Recover": partial(_recover, desk, claim, kept)}
        discard = partial(claim.release, remove=True)
        desk.session.noticed.emit(Notice(text, {**offers, "Discard": discard}, warning=True, sticky=True))


def _recover(desk: Desk, claim: Claim, kept: Kept) -> None:
    def opened(project: Project) -> None:
        into = desk.new_window() if desk.session.document.modified else desk
        path = Path(os.fsdecode(kept.path)) if kept.path else None
        into.session.document.open(project, path, kept.name, kept=False)
        into.session.document.stamp = kept.stamp
        claim.release(remove=into.session.part(Recovery).write_now())

    def failed(problem: str) -> None:
        desk.session.warn(problem, {"Discard it": partial(claim.release, remove=True)})

    desk.session.jobs.start("Recovering", lambda _: claim.copy.read(), opened, failed)
