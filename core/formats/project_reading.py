"""Turning the content of a `.ndraft` file into a project, or saying what is wrong with it."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, TypeVar, cast

import msgspec
import numpy as np

from .. import limits
from ..arrays import Bools, slices
from ..data import truth
from ..data.adoption import adopt
from ..data.column import Column, in_one_array
from ..data.dataset import Dataset
from ..errors import BadInput, Progress, no_progress, quoted, unknown
from ..experiment import Experiment
from ..experiments.variables import check_sweep
from ..formulas.own_activations import own_activation
from ..network import Network, Node
from ..network.layout import free_spot, tidy
from ..network.parts.checking import with_checked_parts
from ..project import Project
from ..settings import Settings
from .migration import from_version_1
from .project_schema import (
    AT_ONCE,
    COLUMN_KEYS,
    DATA_KEYS,
    FORMAT,
    VERSION,
    ColumnValues,
    DataEntry,
    ExperimentEntry,
    File,
    Header,
    NodeEntry,
    fields_of,
)
from .schema_errors import in_plain_words

_T = TypeVar("_T")
_Byte = Annotated[int, msgspec.Meta(ge=0, le=255)]


def loads(text: str, progress: Progress = no_progress) -> Project:
    if not (start := re.search(r"\S.{0,11}", text, re.DOTALL)):
        raise BadInput("The file is empty.")
    if not start[0].startswith("{"):
        raise BadInput(f"It is not a Neurodraft project: line 1 starts with {quoted(start[0])}.")
    progress(0.1)
    raw = text if text.isascii() else text.encode(errors="replace")  # ASCII is read without a copy
    count, expected = 0, len(text) * text.count(",", -AT_ONCE) / AT_ONCE + 1  # the data comes last

    def read_cells(_shape: type, listed: object) -> ColumnValues:
        nonlocal count
        cells = _cells(listed)
        limits.CELLS.check(count := count + len(cells.values))
        progress(0.1 + 0.7 * min(count / expected, 1))
        return cells

    try:
        file = decode_entry(raw, File, read_cells)
    except BadInput:
        _check_header(decode_entry(raw, Header))
        raise
    _check_header(file)
    progress(0.8)
    network = _network(file)
    data = _dataset(file.data) if file.data else None
    if data and data.truth_table and not truth.fits(data, network, file.signed):
        # Someone has edited the inputs by hand. The rows are still good data.
        data = Dataset(data.columns, data.source)
    if data and not data.truth_table and all(node.column is None for node in network.nodes):
        network = adopt(network, data)
    training = file.training or Settings()
    training.check()
    if file.exercise:
        file.exercise.check(file.activations)
    project = Project(network, data, training, file.exercise, file.notes, file.signed, file.learnt)
    project = project.but(experiment=_experiment(file.experiment)) if file.experiment else project
    if file.signature:
        file.signature.check()
        project = project.but(signature=file.signature)
    split = file.data.sides if file.data else None
    if split and file.version > 1:
        raise BadInput('The key "sides" belongs to version 1 of the format, at data.')
    return from_version_1(project, split) if file.version == 1 else project


def _check_header(header: Header | File) -> None:
    if header.format != FORMAT:
        raise BadInput(f'It is not a Neurodraft project: it lacks "format": "{FORMAT}".')
    if isinstance(header.version, int) and header.version > VERSION:
        raise BadInput(
            f"It was saved by a newer Neurodraft, in version {header.version} of the format. "
            f"This one reads up to version {VERSION}, so update Neurodraft."
        )


def decode_entry(
    raw: str | bytes, shape: type[_T], read_cells: Callable[..., ColumnValues] | None = None
) -> _T:
    try:
        return msgspec.json.decode(raw, type=shape, dec_hook=read_cells)
    except msgspec.ValidationError as error:
        raise BadInput(f"{in_plain_words(error)}.") from None
    except msgspec.DecodeError as error:
        at = re.search(r" \(byte (\d+)\)", str(error))
        content = raw.encode() if isinstance(raw, str) else raw
        line = content.count(b"\n", 0, int(at[1]) if at else len(content.rstrip())) + 1
        problem = str(error)[: at.start()].removeprefix("JSON is malformed: ") if at else "it is cut short"
        raise BadInput(f"It is damaged at line {line:,}: {problem}.") from None
    except RecursionError:
        raise BadInput("Its brackets are nested too deeply. A project needs five levels at most.") from None


def _experiment(entry: ExperimentEntry) -> Experiment:
    try:
        check_sweep(entry.sweep)
        entry.training.check()
        entry.training.but(seed=max((run.seed for run in entry.runs), default=0)).check()
        limits.SWEEP_RUNS.check(len(entry.runs))
        if max((run.combination for run in entry.runs), default=0) >= len(entry.sweep.combinations):
            raise BadInput("A run belongs to a combination that the sweep does not have.")
        kept = entry.training, entry.data_checksum, entry.learnt, entry.method, entry.notes
        return Experiment(entry.sweep, _network(entry), *kept, tuple(entry.runs))
    except BadInput as error:
        raise BadInput(f"In the saved experiment: {error}") from None


def _network(file: File | ExperimentEntry) -> Network:
    limits.NODES.check(len(file.nodes))
    limits.EDGES.check(len(file.edges))
    nodes = [_node(entry) for entry in file.nodes]
    index = {node.name: place for place, node in enumerate(nodes)}
    limits.ACTIVATIONS.check(len(file.activations))
    own = [own_activation(name, formula) for name, formula in file.activations.items()]
    # A name used twice explains a missing one, so it is reported first.
    Network.of(nodes, own_activations=own)
    try:
        sources = [index[edge.source] for edge in file.edges]
        targets = [index[edge.target] for edge in file.edges]
    except KeyError as error:
        name = error.args[0]
        number = next(n for n, edge in enumerate(file.edges, 1) if name in (edge.source, edge.target))
        raise BadInput(f"Edge {number:,}: {unknown('node', name, index)}") from None
    weights, locked = [edge.weight for edge in file.edges], [edge.locked for edge in file.edges]
    network = Network.of(nodes, sources, targets, weights, locked, own, (edge.shared for edge in file.edges))
    loose = np.array([entry.position is None for entry in file.nodes], bool)
    return with_checked_parts(_with_places(network, loose))


def _with_places(network: Network, loose: Bools) -> Network:
    """Lay out the `loose` nodes, which the file gave no position."""
    if not loose.any():
        return network
    tidied = tidy(network)
    if loose.all():
        return tidied
    positions = network.positions.copy()
    for place in np.flatnonzero(loose).tolist():
        positions[place] = free_spot(positions[~loose], tidied.positions[place])
        loose[place] = False
    return network.with_positions(positions)


def _node(entry: NodeEntry) -> Node:
    if entry.kind in ("hidden", "output") and entry.activation is None:
        raise BadInput(f'Node {quoted(entry.name)}: a neuron needs an "activation", such as "step".')
    if entry.kind != "bias" and entry.value is not None:
        raise BadInput(f'Node {quoted(entry.name)}: only a bias node has a "value".')
    given = {name: value for name, value in msgspec.structs.asdict(entry).items() if value is not None}
    return Node(**given)


def _cells(listed: object) -> ColumnValues:
    """Turn a column's list into an array. msgspec adds the place to a `ValueError`."""
    with suppress(msgspec.ValidationError):  # pixels: several times quicker, and an eighth of the memory
        return ColumnValues(np.frombuffer(bytearray(msgspec.convert(listed, list[_Byte])), np.uint8))
    with suppress(msgspec.ValidationError):
        numbers = msgspec.convert(listed, list[float | None])
        parts = slices(len(numbers) or 1, AT_ONCE)
        return ColumnValues(np.concatenate([np.array(numbers[part], float) for part in parts]))
    try:
        cells = msgspec.convert(listed, list[float | str | None])
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None
    if float in set(map(type, cells)):
        odd = max(next(at for at, cell in enumerate(cells) if type(cell) is kind) for kind in (str, float))
        raise ValueError(f"A column mixes numbers and text - at `$[{odd}]`")
    text = Column.of_text("", cast(list[str | None], cells))
    return ColumnValues(text.values, text.labels)


def _dataset(entry: DataEntry) -> Dataset:
    columns = (Column(**vars(c.values), **fields_of(c, COLUMN_KEYS)) for c in entry.columns)
    if len(lengths := {len(column.values.values) for column in entry.columns}) == 1:
        columns = in_one_array(columns, len(entry.columns), *lengths)
    data = Dataset(tuple(columns), **fields_of(entry, DATA_KEYS))
    if entry.image_size and entry.image_size[0] * entry.image_size[1] != len(data):
        raise BadInput(
            f"The picture is {entry.image_size[0]} × {entry.image_size[1]}, but has {len(data):,} rows."
        )
    return data
