"""Offers that keep work from being lost: recovery copies, and a file that has changed on disk."""

import os
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from ...core.errors import BadInput, Progress, quoted
from ...core.files import stamp_of
from ...core.formats.recovery import Kept
from ...core.project import Project
from ..commands.command import CommandContext
from ..document.large_edits import compute_waiting
from ..document.recovery import LockedCopy
from .commands import open_project, save_as

_LOOK_MS = 1_500


def watch_file(context: CommandContext) -> None:
    seen: list[object] = []
    timer = QTimer(context.window, interval=_LOOK_MS)
    timer.timeout.connect(partial(_look_at_file, context, seen))
    context.session.closing.connect(timer.stop)
    timer.start()


def _look_at_file(context: CommandContext, seen: list[object]) -> None:
    document = context.document
    if document.path is None or context.session.jobs.waiting:
        return
    stamp = stamp_of(document.path)
    if stamp == document.stamp or seen == [document.path, stamp]:
        return
    seen[:] = document.path, stamp
    if stamp is None:
        document.mark_unsaved()
        text = f"{quoted(document.name)} is no longer on the disk. Your work is still open."
        context.session.warn(text, {"Save as…": partial(save_as, context)})
    else:
        offers = {"Reload": partial(open_project, context, document.path), "Keep mine": document.mark_unsaved}
        context.session.warn(f"{quoted(document.name)} has been changed by something else.", offers)


def offer_recovery(context: CommandContext) -> None:
    for locked in context.session.recovery.left_behind():
        try:
            kept = locked.copy.describe()
            when = time.strftime("%d %B at %H:%M", time.localtime(kept.time))
        except (BadInput, OverflowError, OSError, ValueError):
            text, offers = f"A recovery copy is damaged, and cannot be opened: {locked.copy.path}", {}
        else:
            text = f"Unsaved work on {quoted(kept.name)} was kept on {when}."
            offers = {"Recover": partial(_recover, context, locked, kept)}
        discard = partial(locked.release, remove=True)
        context.session.alert(text, {**offers, "Discard": discard})


def _recover(context: CommandContext, locked: LockedCopy, kept: Kept) -> None:
    def read(progress: Progress) -> Project:
        context.session.live.look_ahead(project := locked.copy.read(progress))
        return project

    def opened(project: Project) -> None:
        into = context.new_window() if context.document.modified else context
        path = Path(os.fsdecode(kept.path)) if kept.path else None
        into.session.document.open(project, path, kept.name, kept=False)
        into.session.document.stamp, into.session.document.drafts = kept.stamp, dict(kept.drafts)
        waiting = partial(compute_waiting, into.session, "Recovering", project)
        locked.release(remove=into.session.recovery.write_now(waiting))

    def failed(problem: str) -> None:
        context.session.warn(problem, {"Discard it": partial(locked.release, remove=True)})

    context.session.jobs.start("Recovering", read, opened, failed)
