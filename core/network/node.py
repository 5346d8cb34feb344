"""One node: an input, a feature, a bias, or a hidden or output neuron."""

from itertools import count
from typing import Any, Literal

import msgspec

from ..formulas.activations import DEFAULT_SLOPE
from .members import Member

Kind = Literal["input", "hidden", "bias", "output", "feature"]
Combine = Literal["sum", "product", "max"]
Winner = Literal["largest", "smallest"]

_ids = count(1)


def new_id() -> int:
    return next(_ids)


class Scaling(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A value in the user's units is `offset + scale ×` the value inside the network."""

    offset: float = 0.0
    scale: float = 1.0


class Node(msgspec.Struct, frozen=True):
    name: str
    kind: Kind
    activation: str = "linear"
    combine: Combine = "sum"
    bias: float | None = None
    """A neuron's own bias. None is no bias, and training gives it none."""
    bias_locked: bool = False
    slope: float = DEFAULT_SLOPE
    value: float = 1.0
    """What a bias node gives."""
    position: tuple[float, float] = (0.0, 0.0)
    scaling: Scaling | None = None
    column: str | None = None
    """The data column that an input reads or an output predicts."""
    category: str | None = None
    """The value of that column, or the class, for which this node is on."""
    other: str | None = None
    """What off stands for, when this node alone tells two categories apart."""
    rare: tuple[str, ...] = ()
    """Further values for which an input is on. Each was too rare to get an input of its own."""
    dated: bool = False
    """Whether its column holds dates, which it takes as days from 1 January 1970."""
    fill: float | None = None
    """The value that an input takes when its cell is missing, in the user's units."""
    formula: str | None = None
    """What a feature works out from the inputs, in the user's units."""
    range: tuple[float, float] | None = None
    """An input's lowest and highest value in the user's units, for when there is no data."""
    winner: Winner | None = None
    """Which of the rival outputs is the answer. Where no output says, it is the largest."""
    pixel: tuple[int, int, int] | None = None
    """Its channel, row and column, each from 0, when its layer is a picture or a stack of feature maps."""
    bias_shared: str | None = None
    """Neurons with the same label here have one bias."""
    member: Member | None = None
    """Its place in a part."""
    as_output: "Node | None" = None
    """The output that this hidden neuron was, so that it can become that again. It is not saved."""
    id: int = msgspec.field(default_factory=new_id)
    """Stays the same through every edit while the project is open. It is not saved."""

    @property
    def is_neuron(self) -> bool:
        return self.kind in ("hidden", "output")

    def but(self, **fields: Any) -> "Node":
        return msgspec.structs.replace(self, **fields)


OUTPUT_FIELDS = "scaling", "column", "category", "other", "winner"
"""The fields of `Node` that a hidden neuron has no use for."""
