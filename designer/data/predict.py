"""The commands that write the network's answers to a CSV file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...core.errors import BadInput, Progress, part_of
from ...core.files import write_csv
from ...core.text import counted
from ..commands.command import CommandContext
from ..files import commands as files
from ..tasks.jobs import JobKind
from ..widgets.dialogs import file_to_open, file_to_write


def patterns(suffixes: tuple[str, ...]) -> str:
    return " ".join(f"*{suffix}" for suffix in suffixes)


def choose_table(context: CommandContext, title: str) -> Path | None:
    from ...core.data.tables import SUFFIXES

    kinds = f"Tables ({patterns(SUFFIXES)});;All files (*)"
    return file_to_open(context.window, title, files.folder(context), kinds)


def predict_for_file(context: CommandContext) -> None:
    """Write another table's rows with the network's answers. The project stays as it is."""
    if not (source := choose_table(context, "Predict for a file")):
        return
    if not (path := _choose_output(context, "Save the predictions", source)):
        return
    if path.exists() and source.exists() and path.samefile(source):
        context.session.warn("The predictions would be written over their table. Choose another name.")
        return
    _predict(context, source, path)


def _predict(context: CommandContext, source: Path, path: Path) -> None:
    """Write the answers, and ask how to read the table if that is unclear."""
    from ...core.data.binding import expected_types
    from ...core.data.reading.options import Unclear
    from ...core.data.tables import ReadOptions, Table, open_table
    from ...core.predicting import Predictions
    from .reading_dialog import ReadingDialog

    session, project = context.session, context.session.project

    def read(options: ReadOptions, progress: Progress) -> Table:
        return open_table(source, replace(options, expected=expected_types(project.network)), progress)

    def ask() -> None:
        ReadingDialog(
            context.window, session.jobs, read, lambda t: Predictions(project, t.data).notes, start
        ).open()

    offers = {"Read it another way…": ask}

    def write(options: ReadOptions, progress: Progress) -> Callable[[], None]:
        """Return what the window is to do next."""
        table = None
        try:
            table = read(options, part_of(progress, 0, 0.5))
            predictions = Predictions(project, table.data, keep=table, classes=True)
        except BadInput as error:
            if table is None:
                return ask if isinstance(error, Unclear) else partial(session.warn, str(error))
            unclear = any(column.problem == str(error) for column in table.data.columns)
            return ask if unclear else partial(session.warn, str(error), offers)
        write_csv(path, predictions.csv(part_of(progress, 0.5, 1)))
        notes = [f"Wrote {counted(len(table.data), 'row')} with their answers to “{path.name}”."]
        if table.guessed_encoding:
            notes.append(f"The table is not UTF-8, so it was read as {table.guessed_encoding}.")
        guessed = table.guessed_encoding or len(table.sheets) > 1
        return partial(
            session.tell, " ".join([*notes, *table.warnings, *predictions.notes]), offers if guessed else None
        )

    def start(options: ReadOptions) -> None:
        session.jobs.start(
            f"Writing {path.name}", partial(write, options), lambda step: step(), kind=JobKind.WRITE
        )

    start(ReadOptions())


def export_with_predictions(context: CommandContext) -> None:
    """Write the project's own data with the network's answers."""
    from ...core.data.predictions import with_predictions

    if not (path := _choose_output(context, "Export with predictions", files.suggested(context, ".csv"))):
        return
    project = context.session.project

    def work(progress: Progress) -> str:
        used = project.samples()
        assert project.data is not None
        write_csv(
            path, [with_predictions(project.network, project.data, used, project.training.loss, progress)]
        )
        return f"Exported {path}"

    context.session.jobs.start(f"Writing {path.name}", work, context.session.hint, kind=JobKind.WRITE)


def _choose_output(context: CommandContext, title: str, beside: Path) -> Path | None:
    return file_to_write(context.window, title, beside.with_name(f"{beside.stem} predictions.csv"), "CSV")
