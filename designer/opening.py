"""What happens to a file that is opened or dropped, by its kind."""

from contextlib import suppress
from pathlib import Path

from ..core.data.picture import IMAGE_SUFFIXES
from ..core.foreign_models import is_foreign_model
from ..core.formats.convert import IMPORTS
from ..core.formats.project_file import SUFFIX
from .commands.command import Command, CommandContext
from .data import commands as data
from .exchange import commands as exchange
from .files.commands import folder, open_project
from .teaching.lesson_progress import SUFFIX as LESSON_SUFFIX
from .widgets.dialogs import file_to_open


def kinds() -> str:
    """Return the filters of the Open dialog."""
    from ..core.data.tables import SUFFIXES

    groups = {
        "Neurodraft projects": (SUFFIX,),
        "Lessons": (LESSON_SUFFIX,),
        "Tables": SUFFIXES,
        "Pictures": IMAGE_SUFFIXES,
        "ONNX models": IMPORTS["onnx"].suffixes,
    }
    groups = {"All that Neurodraft opens": sum(groups.values(), ())} | groups
    return ";;".join([*(f"{title} ({data.patterns(s)})" for title, s in groups.items()), "All files (*)"])


def open_path(context: CommandContext, path: Path) -> None:
    suffix = "" if path.is_dir() else path.suffix.lower()
    if IMPORTS["onnx"].takes(path):
        exchange.open_model(context, path)
    elif is_foreign_model(path):
        exchange.explain_foreign_model(context, path)
    elif suffix == LESSON_SUFFIX:
        context.session.attempt(context.open_lesson, path)
    elif suffix in IMAGE_SUFFIXES:
        data.open_picture(context, path)
    elif suffix == SUFFIX or _starts_like_a_project(path):
        open_project(context, path)
    else:
        data.open_data(context, path)


def _starts_like_a_project(path: Path) -> bool:
    """Recognise a project under another name, such as `xor.json` or `xor.ndraft.txt`."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(200).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")
    return False


def _choose(context: CommandContext) -> None:
    if path := file_to_open(context.window, "Open", folder(context), kinds()):
        open_path(context, path)


OPEN = Command("open", "&Open…", _choose, ("Ctrl+O",), short="Open")
