"""Turning a project into the content of a `.ndraft` file."""

import io
from collections.abc import Iterable, Iterator
from typing import cast

import msgspec
import numpy as np

from ..arrays import Floats, Ints, slices
from ..data.dataset import Dataset
from ..errors import Progress, no_progress
from ..experiment import Experiment, SweepRun
from ..formulas.activations import DEFAULT_SLOPE
from ..network import Node
from ..project import Project
from ..settings import Settings
from .project_schema import (
    AT_ONCE,
    COLUMN_KEYS,
    DATA_KEYS,
    FORMAT,
    VERSION,
    ColumnEntry,
    ColumnValues,
    DataEntry,
    EdgeEntry,
    ExperimentEntry,
    NodeEntry,
    fields_of,
)

_MANY_ROWS = 1_000
_PIXEL_TEXTS = np.array([b"%d, " % value for value in range(256)])
_END = b"\n}\n"


def dumps(project: Project, progress: Progress = no_progress) -> bytes:
    """Write the file's content: JSON with one node, edge or data column per line."""
    network, data = project.network, project.data
    names = np.array([node.name for node in network.nodes], object)
    edges = (
        names[network.sources],
        names[network.targets],
        network.weights,
        network.locked,
        network.shared.texts(),
    )

    def edge_entries() -> Iterator[list[EdgeEntry]]:
        for part in slices(len(network.weights), AT_ONCE):
            progress(part.start / len(network.weights) * (0.1 if data else 1))
            yield list(map(EdgeEntry, *(array[part].tolist() for array in edges)))

    parts = {"format": json_line(FORMAT), "version": json_line(VERSION)}
    if project.notes:
        parts["notes"] = json_line(project.notes)
    if network.own_activations:
        parts["activations"] = json_line({each.name: each.text for each in network.own_activations})
    parts["nodes"] = _lines([[_node_entry(node) for node in network.nodes]], b"name")
    parts["edges"] = _lines(edge_entries(), b"from")
    for key, usual in (("signed", False), ("training", Settings()), ("exercise", None), ("learnt", ())):
        if (value := getattr(project, key)) != usual:
            parts[key] = json_line(value)
    if project.signature:
        parts["signature"] = json_line(project.signature)
    if project.experiment:
        parts["experiment"] = _experiment_part(project.experiment)
    if data is not None:
        parts["data"] = data_part(data, lambda share: progress(0.1 + 0.9 * share))
    pieces = [piece for key, part in parts.items() for piece in (b",\n", b'  "%s": ' % key.encode(), part)]
    return b"".join([b"{\n", *pieces[1:], _END])  # unlike adding, a long join lets other threads run


def data_part(data: Dataset, progress: Progress = no_progress) -> bytes:
    head = DataEntry(**fields_of(data, DATA_KEYS), columns=[])
    (text := io.BytesIO()).write(json_line(head).removesuffix(b"]}"))
    for done, column in enumerate(data.columns):
        entry = ColumnEntry(**fields_of(column, COLUMN_KEYS), values=cast(ColumnValues, []))
        text.writelines([b",\n    " if done else b"\n    ", json_line(entry).removesuffix(b"]}")])
        labels = None if column.labels is None else np.array([*column.labels, None], object)
        for part in slices(len(column.values), AT_ONCE):
            progress((done + part.start / len(column.values)) / len(data.columns))
            cells = column.values[part]  # msgspec writes NaN as null
            if labels is not None:
                cells = labels[np.nan_to_num(cells, nan=-1).astype(int)]
            elif len(data) >= _MANY_ROWS:
                cells = _shortest(cells)
            text.writelines([b", " if part.start else b"", _listed(cells)])
        text.write(b"]}")
    text.write(b"\n  ]}")
    return text.getvalue()


def with_data_part(text: bytes, part: bytes) -> bytes:
    """Add `part` as the data to the content of a file that has none."""
    return b"".join([text.removesuffix(_END), b',\n  "data": ', part, _END])


def _experiment_part(experiment: Experiment) -> bytes:
    """Write the experiment on one line, and then each of its runs on its own."""
    network = experiment.network
    ends = network.names(network.sources), network.names(network.targets)
    entry = ExperimentEntry(
        sweep=experiment.sweep,
        training=experiment.training,
        data_checksum=experiment.data_checksum,
        learnt=experiment.learnt,
        method=experiment.method,
        notes=experiment.notes,
        activations={each.name: each.text for each in network.own_activations},
        nodes=[_node_entry(node) for node in network.nodes],
        edges=list(
            map(EdgeEntry, *ends, network.weights.tolist(), network.locked.tolist(), network.shared.texts())
        ),
    )
    runs = _lines(([run] for run in experiment.runs), b"combination")
    return b"".join([json_line(entry).removesuffix(b"}"), b', "runs": ', runs, b"}"])


def _node_entry(node: Node) -> NodeEntry:
    fields = msgspec.structs.asdict(node)
    del fields["id"], fields["as_output"]
    fields["activation"] = node.activation if node.is_neuron else None
    fields["slope"] = None if node.slope == DEFAULT_SLOPE else float(node.slope)
    fields["bias"] = None if node.bias is None else float(node.bias)
    fields["fill"] = None if node.fill is None else float(node.fill)
    fields["value"] = float(node.value) if node.kind == "bias" else None
    fields["position"] = float(node.position[0]), float(node.position[1])
    if node.scaling:
        fields["scaling"] = type(node.scaling)(float(node.scaling.offset), float(node.scaling.scale))
    return NodeEntry(**fields)


def _shortest(values: Floats) -> Floats | Ints:
    """Write whole numbers without points, which makes a file of pixels a third smaller."""
    if not (abs(values) < 2**53).all():
        return values
    whole = values.astype(np.intp)
    return whole if whole.astype(float).tobytes() == values.tobytes() else values  # bits, for the sake of −0


def _listed(cells: np.ndarray) -> bytes:
    """Write cells with commas between them. Looking up the text of pixels is several times quicker."""
    if cells.dtype == np.intp and cells.min() >= 0 and cells.max() < len(_PIXEL_TEXTS):
        return _PIXEL_TEXTS.take(cells).tobytes().translate(None, b"\0").removesuffix(b", ")
    return json_line(cells.tolist())[1:-1]


def json_line(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value, enc_hook=np.generic.item), indent=0)


def _lines(runs: Iterable[list[NodeEntry] | list[EdgeEntry] | list[SweepRun]], first_key: bytes) -> bytes:
    # A quote inside a name is escaped, so this pattern occurs only between entries.
    between = b', {"%s"' % first_key
    body = b",\n    ".join(json_line(run)[1:-1].replace(between, b",\n   " + between[1:]) for run in runs)
    return b"".join([b"[\n    ", body, b"\n  ]"]) if body else b"[]"
