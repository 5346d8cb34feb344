"""New, Open, Save, recent files and examples."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from ...core.errors import BadInput, Progress
from ...core.files import stamp_of
from ...core.formats.project_file import SUFFIX, load, save
from ...core.project import Project
from ...resources import FOLDER
from ..commands.command import Command, Desk, Submenu
from ..widgets.basics import live_menu, offer
from ..widgets.dialogs import ask, file_to_write
from ..widgets.fields import commit_typing

_MOST_RECENT = 10
_QUICK_BYTES = 1_000_000
"""A file up to this size is read before the window shows."""


def may_drop(desk: Desk) -> bool:
    """Whether the open work may go: it is saved, a lesson keeps it, or the user says so."""
    commit_typing()
    document = desk.session.document
    if not document.modified or desk.session.put_away():
        return True
    answer = ask(desk.window, f"Save the changes to “{document.name}”?", ["Save", "Don't save"])
    return save_project(desk) if answer == "Save" else answer is not None


def replace_project(
    desk: Desk, project: Project, path: Path | None = None, name: str = "Untitled", kept: bool = True
) -> bool:
    """Open `project` in place of the present one, unless the user would lose work by it."""
    if not may_drop(desk):
        return False
    desk.session.document.open(project, path, name, kept)
    desk.canvas.setFocus()
    if path:
        _remember(desk, path)
    return True


def folder(desk: Desk) -> Path:
    """Where a file dialog starts."""
    path = desk.session.document.path or desk.session.last_opened or next(iter(_recent(desk)), None)
    return path.parent if path and path.parent.is_dir() else Path.cwd()


def suggested(desk: Desk, suffix: str) -> Path:
    return folder(desk) / (desk.session.document.name.removesuffix(SUFFIX).replace("/", " ")[:100] + suffix)


def open_project(desk: Desk, path: Path) -> None:
    path = path.absolute()
    document, stamp = desk.session.document, stamp_of(path)

    def opened(project: Project) -> None:
        if document.path == path and stamp != document.stamp == stamp_of(path):
            open_project(desk, path)  # it was saved while it was being read
            return
        if document.path == path and document.modified:
            # Saving first would make what was just read out of date.
            question = f"Drop your changes, and open “{path.name}” as it is on the disk?"
            if ask(desk.window, question, ["Keep my changes", "Drop them"]) != "Drop them":
                return
            document.open(project, path)
        elif not replace_project(desk, project, path):
            return
        document.stamp = stamp

    def read(progress: Progress) -> Project:
        project = load(path, progress)
        desk.session.live.look_ahead(project)  # here, so that no view has to wait for its samples
        return project

    desk.session.jobs.start(f"Opening {path.name}", read, opened, key="open")


def save_project(desk: Desk, path: Path | None = None) -> bool:
    document = desk.session.document
    if path is None:
        path = document.path
        if path is None:
            return save_as(desk)
        if stamp_of(path) not in (None, document.stamp):
            question = f"“{path.name}” has been changed by something else since you opened it."
            answer = ask(desk.window, question, ["Save mine as…", "Overwrite it"])
            if answer != "Overwrite it":
                return answer is not None and save_as(desk)
    document.end_stream()
    project = document.project
    try:
        desk.session.jobs.wait(f"Saving {path.name}", partial(save, project, path))
    except BadInput as error:
        desk.session.warn(f"{error} Your work is still open.", {"Save as…": partial(save_as, desk)})
        return False
    document.mark_saved(project, path)
    _remember(desk, path)
    desk.session.hint(f"Saved {path}")
    return True


def save_as(desk: Desk) -> bool:
    path = file_to_write(desk.window, "Save as", suggested(desk, SUFFIX), "Neurodraft project")
    return path is not None and save_project(desk, path)


def _recent(desk: Desk) -> list[Path]:
    return [Path(name) for name in desk.session.preferences.get("recent", list[str], [])]


def _remember(desk: Desk, path: Path) -> None:
    paths = list(dict.fromkeys([path, *_recent(desk)]))[:_MOST_RECENT]
    desk.session.preferences.set("recent", [str(each) for each in paths])


def _fill_recent(desk: Desk, menu: QMenu) -> None:
    for path in _recent(desk):
        offer(menu, f"{path.name}  in {path.parent.name or path.parent}", partial(open_project, desk, path))
    if menu.isEmpty():
        menu.addAction("Files that you open or save appear here").setEnabled(False)


def shipped(kind: str) -> dict[str, Path]:
    """The projects in a folder of resources, by title. The number before a file's name sets the order."""
    paths = sorted((FOLDER / kind).glob(f"*{SUFFIX}"))
    return {path.stem.split("_", 1)[1].replace("_", " "): path for path in paths}


def examples() -> dict[str, Path]:
    return shipped("examples")


def open_example(desk: Desk, title: str) -> None:
    replace_project(desk, load(examples()[title]), name=title)


def _fill_examples(desk: Desk, menu: QMenu) -> None:
    for title in examples():
        offer(menu, title, partial(open_example, desk, title))


def _pop_up_examples(desk: Desk) -> None:
    menu = live_menu(desk.window, partial(_fill_examples, desk))
    menu.aboutToHide.connect(menu.deleteLater)
    menu.popup(QCursor.pos())


def _new(desk: Desk) -> None:
    replace_project(desk, Project())


def start(desk: Desk) -> None:
    """With no file named: go on with the last one, or else show XOR."""
    session = desk.session
    last, problem = Path(session.preferences.get("last", str, "")), ""
    if last.name and (stamp := stamp_of(last)):
        if stamp[1] > _QUICK_BYTES:
            return open_project(desk, last)
        try:
            return session.document.open(load(last), last)
        except BadInput as error:
            problem = str(error)
    open_example(desk, "XOR with steps")
    session.live.set_probe([1, 0])
    session.selection.set([session.network.index("AND")])
    offers = {"Blank canvas": partial(_new, desk), "Examples": partial(_pop_up_examples, desk)}
    if problem:
        return session.warn(problem, offers)
    return session.tell("This is XOR. Try dragging a weight sideways.", offers)


NEW = [
    Command("new", "&New", _new, ("Ctrl+N",)),
    Command("new_window", "New &window", lambda desk: desk.new_window(), ("Ctrl+Shift+N",)),
]
REOPENING = [
    Submenu("Open &recent", _fill_recent),
    Submenu(
        "&Examples",
        [Command(f"example {title}", title, partial(open_example, title=title)) for title in examples()],
    ),
]
SAVING = [
    Command("save", "&Save", save_project, ("Ctrl+S",), short="Save"),
    Command("save_as", "Save &as…", save_as, ("Ctrl+Shift+S",)),
]
CLOSING = [Command("quit", "&Close window", lambda desk: desk.window.close(), ("Ctrl+Q", "Ctrl+W"))]
