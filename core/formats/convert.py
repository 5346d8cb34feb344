"""Every way in and out, as tables that the command line and the File menu share."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from ..errors import BadInput, Progress, listed, no_progress
from ..files import FilePath, about, write_bytes
from ..foreign_models import refuse_foreign_model
from ..project import Project
from . import project_file
from .playground import from_link, is_link


class Import(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    read: Callable[[FilePath, Progress], Project]

    def takes(self, path: FilePath) -> bool:
        return Path(path).name.lower().endswith(self.suffixes)


class Export(NamedTuple):
    title: str
    suffix: str
    content: Callable[[Project], bytes]


class SomeOutputsFail(BadInput):
    """A model cannot be imported whole, but at least one of its outputs can."""

    def __init__(self, reason: str, problems: dict[str, str | None]) -> None:
        fine = [name for name, problem in problems.items() if problem is None]
        super().__init__(f"{reason} You can import {listed(fine)} alone: convert it with --output NAME.")
        self.reason, self.problems = reason, problems
        """For each output, why it cannot be imported, or None."""


def _lazy(name: str) -> Callable[..., Any]:
    """Keep a format's module, and a library such as `onnx`, unloaded until its function is called."""
    return lambda *arguments: resolve_name(f"{__package__}.{name}")(*arguments)


read_onnx = _lazy("onnx_import.model:load_onnx")
onnx_output_problems = _lazy("onnx_import.model:output_problems")


IMPORTS = {
    "project": Import("Neurodraft project", (project_file.SUFFIX,), project_file.load),
    "onnx": Import("ONNX model", (".onnx", ".onnx.gz"), read_onnx),
}
EXPORTS = {
    "project": Export("Neurodraft project", project_file.SUFFIX, project_file.dumps),
    "onnx": Export("ONNX model", ".onnx", _lazy("onnx_export.model:onnx_model")),
    "numpy": Export("NumPy code", ".py", _lazy("numpy_code:numpy_code")),
    "torch": Export("PyTorch code", ".py", _lazy("torch_code:torch_code")),
    "tikz": Export("TikZ figure with equations", ".tex", _lazy("tikz:tikz")),
}
"""Where two share a suffix, the suffix alone means the first."""


def suffixes(table: Mapping[str, Import | Export]) -> list[str]:
    groups = (entry.suffixes if isinstance(entry, Import) else [entry.suffix] for entry in table.values())
    return list(dict.fromkeys(suffix for group in groups for suffix in group))


def open_any(source: FilePath, progress: Progress = no_progress) -> Project:
    """Open a file by its extension, or a Playground link."""
    if is_link(os.fspath(source)):
        return from_link(os.fspath(source))
    for entry in IMPORTS.values():
        if entry.takes(source):
            return entry.read(source, progress)
    with about(source):
        refuse_foreign_model(Path(source))
    known = listed(suffixes(IMPORTS))
    raise BadInput(f"Cannot open “{source}”. Give a Playground link, or a file that ends in one of {known}.")


def export_for(path: FilePath) -> Export:
    for entry in EXPORTS.values():
        if Path(path).suffix.lower() == entry.suffix:
            return entry
    raise BadInput(f"Cannot write “{path}”. Its name must end in one of {listed(suffixes(EXPORTS))}.")


def export(
    project: Project, path: FilePath, form: Export | None = None, progress: Progress = no_progress
) -> None:
    """Write `project` in `form`, or as the extension says. After a failure, the file is as it was."""
    form = form or export_for(path)
    with about(path, "write"):
        content = form.content(project)
    progress(0.9)
    write_bytes(path, content)
