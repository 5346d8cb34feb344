"""Reading a table from a file or from pasted text."""

import csv
from pathlib import Path

import numpy as np

from ..errors import Progress, no_progress
from ..formats.files import FilePath, about, read_bytes
from ..text import decode
from .dataset import Column, Dataset


def read_table(path: FilePath, sheet: str | None = None, progress: Progress = no_progress) -> Dataset:
    with about(path):
        return read_text(decode(read_bytes(path)), Path(path).name)


def read_text(text: str, source: str = "Pasted") -> Dataset:
    rows = [row for row in csv.reader(text.splitlines()) if row]
    named = rows[0][0].strip()[:1].isalpha()
    names = rows.pop(0) if named else [f"column {n + 1}" for n in range(len(rows[0]))]
    columns = []
    for name, cells in zip(names, zip(*rows, strict=True), strict=True):
        known = [None if cell in ("", "NA", "?") else cell for cell in cells]
        try:
            columns.append(Column(name, np.array([float(cell or "nan") for cell in known])))
        except ValueError:
            columns.append(Column.of_text(name, known))
    return Dataset(tuple(columns), source, named)
