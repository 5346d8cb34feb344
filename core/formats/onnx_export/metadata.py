"""A project packed into a model's metadata, without a second copy of the weights that the graph holds."""

import lzma
from base64 import b64decode, b64encode
from operator import attrgetter
from typing import Any

import msgspec
import numpy as np
from onnx import GraphProto, TensorProto

from ... import limits
from ...arrays import Floats, Ints
from ...errors import BadInput
from ...project import Project
from ..project_file import dumps, loads
from ..project_schema import EdgeEntry, File

METADATA_KEY = "neurodraft"

_EXACT_UP_TO = 1000
"""With more edges than this, weights come back as the graph has rounded them."""
_FLOATS: dict[int, str] = {TensorProto.FLOAT: "<f4", TensorProto.DOUBLE: "<f8"}


class _PackedColumn(msgspec.Struct, array_like=True):
    """What each edge has under one key, as a place among `values`. For weights, the graph's follow them."""

    values: list[Any]
    steps: bytes
    """From each place to the next. In a layer they repeat, and so they shrink to almost nothing."""

    @staticmethod
    def of(values: list[Any], places: Ints) -> "_PackedColumn":
        return _PackedColumn(values, np.diff(places, prepend=0).astype("<i4").tobytes())

    def cells(self, more: Floats) -> list[Any]:
        places = np.frombuffer(self.steps, "<i4").cumsum()
        limits.EDGES.check(len(places))
        return np.array([*self.values, *more.tolist()], object)[places].tolist()


class _PackedProject(msgspec.Struct, array_like=True):
    without_edges: bytes
    edges: dict[str, _PackedColumn]


def packed(project: Project, graph: GraphProto) -> str:
    file = msgspec.json.decode(dumps(project), type=File)
    columns = {"weight": _weights(project.network.weights, _numbers(graph))}
    for key in EdgeEntry.__struct_fields__:
        if key not in columns:
            cells = list(map(attrgetter(key), file.edges))
            known = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
            columns[key] = _PackedColumn.of(list(known), np.fromiter(map(known.get, cells), np.intp))
    file.edges = []
    content = msgspec.msgpack.encode(_PackedProject(msgspec.json.encode(file), columns))
    return b64encode(lzma.compress(content, preset=1)).decode()


def unpacked(text: str, graph: GraphProto) -> Project:
    """Read what `packed` wrote, or raise `BadInput`. Check the result: the graph may have changed."""
    try:
        most = limits.UNPACKED_BYTES.most
        content = lzma.LZMADecompressor(memlimit=most).decompress(b64decode(text), most)
        project, numbers = msgspec.msgpack.decode(content, type=_PackedProject), _numbers(graph)
        file = msgspec.json.decode(project.without_edges, type=File)
        columns = [
            project.edges[key].cells(numbers if key == "weight" else numbers[:0])
            for key in EdgeEntry.__struct_fields__
        ]
        # A long name that many edges have is small only while it is packed.
        limits.FILE_BYTES.check(sum(len(cell) for cells in columns for cell in cells if type(cell) is str))
        file.edges = list(map(EdgeEntry, *columns))
        return loads(msgspec.json.encode(file).decode())
    except (ValueError, LookupError, NotImplementedError, lzma.LZMAError, msgspec.MsgspecError):
        raise BadInput("The network in its metadata is damaged.") from None


def from_release_1(text: str, graph: GraphProto) -> Project | None:
    """Read the plain project file that release 0.1 put there, if the graph still has each of its weights."""
    project = loads(text)
    known = np.append(_numbers(graph), [0, 1]).astype(np.float32)
    return project if np.isin(project.network.weights.astype(np.float32), known).all() else None


def _numbers(graph: GraphProto) -> Floats:
    tensors = [tensor for tensor in graph.initializer if tensor.data_type in _FLOATS]
    return np.concatenate([[], *(np.frombuffer(each.raw_data, _FLOATS[each.data_type]) for each in tensors)])


def _weights(weights: Floats, numbers: Floats) -> _PackedColumn:
    """Point at each weight among the graph's `numbers`, and list those that are not there."""
    known, firsts = np.unique(numbers, return_index=True)
    with np.errstate(over="ignore"):
        forms = [weights.astype(np.float32)] * (len(weights) > _EXACT_UP_TO) + [weights]
    places = np.full(len(weights), -1)
    for form in forms if len(known) else ():
        near = np.searchsorted(known, form).clip(max=len(known) - 1)
        places = np.where(known[near] == form, firsts[near], places)
    others, among = np.unique(weights[places < 0], return_inverse=True)
    places = np.where(places < 0, -1, places + len(others))
    places[places < 0] = among
    return _PackedColumn.of(others.tolist(), places)
