"""New, Open, Save, recent files and examples."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QMenu

from ...core.errors import BadInput, Progress
from ...core.files import file_stem, stamp_of
from ...core.formats.project_file import SUFFIX, load, save
from ...core.project import Project
from ...resources import FOLDER
from ..commands.command import Command, CommandContext, Submenu
from ..widgets.basics import offer
from ..widgets.dialogs import ask, confirm, file_to_write

_MAX_RECENT = 10
_LEARNER = "Learn a circle"
"""The example that “Watch one learn” opens."""
_QUICK_BYTES = 1_000_000
"""A file up to this size is read before the window shows."""


def offer_to_save(context: CommandContext) -> bool:
    """Ask about unsaved changes, and say whether the project may now be replaced."""
    question = f"Save the changes to “{context.document.name}”?"
    answer = ask(context.window, question, {"save": "Save", "drop": "Don't save"})
    return save_project(context) if answer == "save" else answer == "drop"


def replace_project(
    context: CommandContext, project: Project, path: Path | None = None, name: str = "Untitled"
) -> bool:
    """Open `project` in place of the present one, unless the user would lose work by it."""
    if not context.session.user.may_drop_work():
        return False
    context.document.open(project, path, name)
    context.canvas.setFocus()
    if path:
        _remember(context, path)
    return True


def folder(context: CommandContext) -> Path:
    """Return the folder in which a file dialog starts."""
    path = context.document.path or context.session.last_opened or next(iter(_recent(context)), None)
    return path.parent if path and path.parent.is_dir() else Path.cwd()


def suggested(context: CommandContext, suffix: str) -> Path:
    return folder(context) / (file_stem(context.document.name.removesuffix(SUFFIX)) + suffix)


def open_project(context: CommandContext, path: Path) -> None:
    path = path.absolute()
    document, stamp = context.document, stamp_of(path)

    def opened(project: Project) -> None:
        if document.path == path and stamp != document.stamp == stamp_of(path):
            open_project(context, path)  # it was saved while it was being read
            return
        if document.path == path and document.modified:
            # Saving first would make what was just read out of date.
            question = f"Drop your changes, and open “{path.name}” as it is on the disk?"
            if not confirm(context.window, question, "Keep my changes", "Drop them"):
                return
            document.open(project, path)
        elif not replace_project(context, project, path):
            return
        document.stamp = stamp

    def read(progress: Progress) -> Project:
        project = load(path, progress)
        context.session.live.look_ahead(project)  # here, so that no view has to wait for its samples
        return project

    context.session.jobs.start(f"Opening {path.name}", read, opened, key="open")


def save_project(context: CommandContext, path: Path | None = None) -> bool:
    document = context.document
    if path is None:
        path = document.path
        if path is None:
            return save_as(context)
        if stamp_of(path) not in (None, document.stamp):
            question = f"“{path.name}” has been changed by something else since you opened it."
            answer = ask(
                context.window, question, {"elsewhere": "Save mine as…", "overwrite": "Overwrite it"}
            )
            if answer != "overwrite":
                return answer is not None and save_as(context)
    document.end_stream()
    project = document.project
    try:
        context.session.jobs.wait(f"Saving {path.name}", partial(save, project, path))
    except BadInput as error:
        context.session.warn(f"{error} Your work is still open.", {"Save as…": partial(save_as, context)})
        return False
    document.mark_saved(project, path)
    _remember(context, path)
    context.session.hint(f"Saved {path}")
    return True


def save_as(context: CommandContext) -> bool:
    path = file_to_write(context.window, "Save as", suggested(context, SUFFIX), "Neurodraft project")
    return path is not None and save_project(context, path)


def _recent(context: CommandContext) -> list[Path]:
    return [Path(name) for name in context.session.preferences.get("recent", list[str], [])]


def _remember(context: CommandContext, path: Path) -> None:
    paths = list(dict.fromkeys([path, *_recent(context)]))[:_MAX_RECENT]
    context.session.preferences.set("recent", [str(each) for each in paths])


def _fill_recent(context: CommandContext, menu: QMenu) -> None:
    for path in _recent(context):
        offer(
            menu, f"{path.name}  in {path.parent.name or path.parent}", partial(open_project, context, path)
        )
    if menu.isEmpty():
        menu.addAction("Files that you open or save appear here").setEnabled(False)


def shipped(kind: str) -> dict[str, Path]:
    """List the projects in a folder of resources, by title. A number before the name sets the order."""
    paths = sorted((FOLDER / kind).glob(f"*{SUFFIX}"))
    return {path.stem.split("_", 1)[1].replace("_", " "): path for path in paths}


def examples() -> dict[str, Path]:
    return shipped("examples")


def open_example(context: CommandContext, title: str) -> None:
    replace_project(context, load(examples()[title]), name=title)


def _pop_up_examples(context: CommandContext) -> None:
    menu = QMenu(context.window)
    menu.addActions([context.session.commands[f"example {title}"] for title in examples()])
    menu.aboutToHide.connect(menu.deleteLater)
    menu.popup(QCursor.pos())


def _new(context: CommandContext) -> None:
    replace_project(context, Project())


def _watch_one_learn(context: CommandContext) -> None:
    if replace_project(context, load(examples()[_LEARNER]), name=_LEARNER):
        context.session.commands["train"].trigger()


def start(context: CommandContext) -> None:
    """Open the last file again, or else XOR."""
    session = context.session
    last, problem = Path(session.preferences.get("last", str, "")), ""
    if last.name and (stamp := stamp_of(last)):
        if stamp[1] > _QUICK_BYTES:
            return open_project(context, last)
        try:
            return session.document.open(load(last), last)
        except BadInput as error:
            problem = str(error)
    open_example(context, "XOR with steps")
    session.live.set_probe([1, 0])
    session.selection.set([session.network.index("AND")])
    offers = {
        "Watch one learn": partial(_watch_one_learn, context),
        "Lessons": session.commands["lessons"].trigger,
        "Examples": partial(_pop_up_examples, context),
        "Blank canvas": partial(_new, context),
    }
    if problem:
        return session.warn(problem, offers)
    return session.tell("This is XOR. Try dragging a weight sideways.", offers)


NEW = [
    Command("new", "&New", _new, ("Ctrl+N",)),
    Command("new_window", "New &window", lambda context: context.new_window(), ("Ctrl+Shift+N",)),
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
CLOSING = [
    Command("close", "&Close window", lambda context: context.window.close(), ("Ctrl+W",)),
    Command("quit", "&Quit", lambda _context: QApplication.closeAllWindows(), ("Ctrl+Q",)),
]
