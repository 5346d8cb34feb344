"""Reading a table from a file or from pasted text, whatever its format."""

from pathlib import Path

from ..errors import BadInput, Progress, no_progress
from ..files import FilePath, about, read_bytes
from ..text import decode, with_newlines
from .dataset import Dataset
from .reading.arff import is_arff, read_arff
from .reading.delimited import read_delimited
from .reading.grid import Table
from .reading.workbook import is_workbook, read_workbook

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".xlsx", ".arff")
"""For file dialogs. The reader itself goes by what a file holds."""


def open_table(path: FilePath, sheet: str | None = None, progress: Progress = no_progress) -> Table:
    """The data, how it was read, and a workbook's sheets. `sheet` is a name or a number from 1."""
    with about(path, "read"):
        content = read_bytes(path)
        if is_workbook(content):
            return read_workbook(content, Path(path).name, sheet, progress)
        if sheet is not None:
            raise BadInput("It is not a workbook, so it has no sheets to choose from.")
        text = decode(content)
        del content
        return open_text(text, Path(path).name, progress)


def open_text(text: str, source: str = "Pasted", progress: Progress = no_progress) -> Table:
    text = plain_lines(text)
    if text[:200].lstrip().startswith(("{", "<?xml", "<!DOCTYPE", "<html", "%PDF")):
        raise BadInput("It holds a document or a network, and no table. Use CSV, text, xlsx or ARFF.")
    return (read_arff if is_arff(text) else read_delimited)(text, source, progress)


def read_table(path: FilePath, sheet: str | None = None, progress: Progress = no_progress) -> Dataset:
    """Every column is an input, except an unnamed index. `roles.choose` picks the targets."""
    return open_table(path, sheet, progress).data


def read_text(text: str) -> Dataset:
    return open_text(text).data


def plain_lines(text: str) -> str:
    """With one kind of line break, and without the marks that some programs put at either end."""
    if "\0" in text:
        raise BadInput(
            "It holds a NUL character, so it is not text, or it is UTF-16 without a byte-order mark. "
            "Save it as UTF-8 CSV, or as xlsx."
        )
    if "\r" in text:
        text = with_newlines(text)
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if text.startswith("```"):  # copied from Markdown
        return "\n" + text.partition("\n")[2].rstrip().removesuffix("```")
    return text
