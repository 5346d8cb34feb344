"""Reading a table from a file or from pasted text, whatever its format."""

from pathlib import Path
from typing import Any

from ..errors import BadInput, Progress, no_progress
from ..files import FilePath, about, read_bytes
from ..text import decode_as, with_newlines
from .dataset import Dataset
from .reading.arff import is_arff, read_arff
from .reading.builder import Table
from .reading.delimited import read_delimited
from .reading.options import GUESS_ALL, ReadOptions, Unclear
from .reading.patterns import is_pattern_file, read_patterns
from .reading.workbook import is_workbook, read_workbook

__all__ = ["SUFFIXES", "ReadOptions", "Table", "open_table", "open_text", "read_table", "read_text"]

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat", ".xlsx", ".arff", ".pat", ".train", ".test")
"""For file dialogs. The reader itself goes by what a file holds."""


def open_table(path: FilePath, options: ReadOptions = GUESS_ALL, progress: Progress = no_progress) -> Table:
    """Read a file's data, with notes on how it was read, and a workbook's sheets."""
    with about(path, "read"):
        content = read_bytes(path)
        if is_workbook(content):
            return read_workbook(content, Path(path).name, options, progress)
        if options.sheet is not None:
            raise BadInput("It is not a workbook, so it has no sheets to choose from.")
        text, encoding = decode_as(content, options.encoding)
        del content
        table = open_text(text, Path(path).name, progress, options)
    if encoding.startswith("utf") or options.encoding:
        return table
    return table._replace(
        notes=(*table.notes, f"not UTF-8, so read as {encoding}"), guessed_encoding=encoding
    )


def open_text(
    text: str, source: str = "Pasted", progress: Progress = no_progress, options: ReadOptions = GUESS_ALL
) -> Table:
    text = plain_lines(text)
    if text[:200].lstrip().startswith(("{", "<?xml", "<!DOCTYPE", "<html", "%PDF", "FANN_F")):
        raise BadInput("It holds a document or a network, and no table. Use CSV, text, xlsx or ARFF.")
    read = read_arff if is_arff(text) else read_patterns if is_pattern_file(text) else read_delimited
    return read(text, source, options, progress)


def read_table(
    path: FilePath, sheet: str | None = None, progress: Progress = no_progress, **options: Any
) -> Dataset:
    """Read a file with the given `ReadOptions`. `roles.choose` then picks the targets and the inputs."""
    return open_table(path, ReadOptions(sheet, **options), progress).data


def read_text(text: str, **options: Any) -> Dataset:
    return open_text(text, options=ReadOptions(**options)).data


def plain_lines(text: str) -> str:
    """Use one kind of line break, and remove the marks that some programs put at either end."""
    if "\0" in text:
        raise (Unclear if "\0\0\0" not in text[:1000] else BadInput)(
            "It holds a NUL character, so it is not text, or it is UTF-16 without a byte-order mark. "
            "Choose its encoding in the preview or with --encoding, or save it as UTF-8 CSV."
        )
    if "\r" in text:
        text = with_newlines(text)
    text = text.removeprefix("\ufeff").removesuffix("\x1a")
    if text.startswith("```"):  # copied from Markdown
        return "\n" + text.partition("\n")[2].rstrip().removesuffix("```")
    return text
