"""The keys of a `.ndraft` file, as types that msgspec checks."""

from collections.abc import Iterable
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..data.column import ColumnTask, Role
from ..data.learnt import Learnt
from ..data.recipe import Recipe
from ..exercise import Exercise
from ..experiment import Sweep, SweepRun
from ..network.members import Member
from ..network.node import Combine, Kind, Scaling, Winner
from ..settings import Settings
from ..signature import Signature

FORMAT = "neurodraft"
VERSION = 2

_Positive = Annotated[int, msgspec.Meta(ge=1)]


class _Entry(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class Header(msgspec.Struct):
    """Read when the rest fails, so that a newer file is called newer whatever else it holds."""

    format: object = None
    version: object = None


class NodeEntry(_Entry):
    name: str
    kind: Kind
    formula: str | None = None
    activation: str | None = None
    combine: Combine = "sum"
    slope: float | None = None
    bias: float | None = None
    bias_locked: bool = False
    bias_shared: str | None = None
    value: float | None = None
    scaling: Scaling | None = None
    column: str | None = None
    category: str | None = None
    other: str | None = None
    rare: tuple[str, ...] = ()
    dated: bool = False
    fill: float | None = None
    range: tuple[float, float] | None = None
    winner: Winner | None = None
    pixel: tuple[int, int, int] | None = None
    member: Member | None = None
    position: tuple[float, float] | None = None


class EdgeEntry(_Entry, rename={"source": "from", "target": "to"}):
    source: str
    target: str
    weight: float
    locked: bool = False
    shared: str | None = None

    def __post_init__(self) -> None:
        """msgspec keeps other threads waiting for a whole file, except while it calls Python."""


class ColumnValues:
    """A list of numbers or texts, and nulls. Each column's becomes an array as soon as it is read."""

    def __init__(self, values: NDArray[np.float64 | np.uint8], labels: tuple[str, ...] | None = None) -> None:
        self.values, self.labels = values, labels


class ColumnEntry(_Entry, kw_only=True):
    name: str
    role: Role = "input"
    task: ColumnTask | None = None
    problem: str | None = None
    dated: bool = False
    reason: str | None = None
    pixel: tuple[int, int, int] | None = None
    values: ColumnValues


class SavedSplit(_Entry):
    """Version 1 only: the split as it stood before the last edit. Rows go by `Dataset.row_ids`."""

    share: float
    seed: int
    rows: int
    """Those from this number on are newer."""
    unseen: tuple[int, ...]
    """The older rows that were not for training."""


class DataEntry(_Entry, kw_only=True, rename={"image_size": "picture"}):
    source: str = ""
    named: bool = True
    truth_table: bool = False
    image_size: tuple[_Positive, _Positive] | None = None
    erased: tuple[int, ...] = ()
    drawn: tuple[int, ...] = ()
    recipe: Recipe | None = None
    sides: SavedSplit | None = None
    columns: list[ColumnEntry]


class ExperimentEntry(_Entry, kw_only=True):
    sweep: Sweep
    training: Settings = Settings()
    data_checksum: int
    learnt: Learnt = ()
    method: str = ""
    notes: tuple[str, ...] = ()
    activations: dict[str, str] = {}
    nodes: list[NodeEntry]
    edges: list[EdgeEntry]
    runs: list[SweepRun] = []


class File(_Entry, kw_only=True):
    format: str
    version: _Positive
    notes: str = ""
    activations: dict[str, str] = {}
    nodes: list[NodeEntry]
    edges: list[EdgeEntry] = []
    signed: bool = False
    training: Settings | None = None
    exercise: Exercise | None = None
    learnt: Learnt = ()
    signature: Signature | None = None
    experiment: ExperimentEntry | None = None
    data: DataEntry | None = None


COLUMN_KEYS = [key for key in ColumnEntry.__struct_fields__ if key != "values"]
DATA_KEYS = [key for key in DataEntry.__struct_fields__ if key not in ("columns", "sides")]
"""The keys that are saved just as a `Column` and a `Dataset` hold them."""
AT_ONCE = 20_000
"""Cells or edges that one call reads or writes. With more, other threads would have to wait."""


def fields_of(holder: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in names}
