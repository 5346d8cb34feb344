"""The inputs and outputs of an imported ONNX model, kept so that an export can take the model's place."""

import math
from typing import Annotated, Literal

import msgspec

from . import limits
from .errors import BadInput, quoted

ElementType = Literal[
    "float16", "float32", "float64", "int8", "int16", "int32", "int64", "uint8", "bool", "string"
]
TensorContents = Literal["values", "logarithms", "probabilities", "margins", "label", "nothing"]
_Size = Annotated[int, msgspec.Meta(ge=1, le=2**31)]


class ModelTensor(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One input or output of the model."""

    name: str
    shape: tuple[_Size | str, ...]
    """A size that is left open is given by its name, which may be empty."""
    rows_axis: int | None = 0
    """The axis along which rows are stacked, or None for a model that takes a single row."""
    type: ElementType = "float32"
    holds: TensorContents = "values"
    """`probabilities` are 1 − y and y for one output y, and `margins` are −y and y.

    An input holds `nothing` when no imported output needs it.
    """
    categories: dict[int, tuple[str, ...]] = {}
    """For each cell of an input that is one-hot encoded, the values that have an input node each."""
    classes: tuple[str, ...] = ()
    """What a label chooses among. Any other output that has them is a map from class to value."""

    @property
    def row_shape(self) -> tuple[int, ...]:
        sizes = enumerate(self.shape)
        return tuple(1 if at == self.rows_axis or isinstance(size, str) else size for at, size in sizes)

    @property
    def cells(self) -> int:
        """How many values it holds for one row."""
        return math.prod(self.row_shape)

    @property
    def node_count(self) -> int:
        """How many of the network's inputs or outputs stand for it."""
        if self.holds in ("label", "nothing"):
            return 0
        if self.holds in ("probabilities", "margins"):
            return 1
        return self.cells + sum(len(values) - 1 for values in self.categories.values())


class Signature(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    inputs: tuple[ModelTensor, ...]
    outputs: tuple[ModelTensor, ...]
    bytes: int
    """The model's size, with its weights."""

    def check(self) -> None:
        """Raise `BadInput` unless a model can have these inputs and outputs."""
        tensors = self.inputs + self.outputs
        names = {tensor.name for tensor in tensors if isinstance(tensor.name, str)}
        if not (self.inputs and self.outputs and all(names)) or len(names) < len(tensors):
            raise BadInput("The signature needs inputs and outputs, each with a name of its own.")
        for tensor in tensors:
            limits.CELLS.check(tensor.cells)
            if tensor.rows_axis not in (None, *range(len(tensor.shape))):
                raise BadInput(f"The tensor {quoted(tensor.name)} has no axis {tensor.rows_axis}.")
            if not all(0 <= cell < tensor.cells for cell in tensor.categories):
                raise BadInput(f"The tensor {quoted(tensor.name)} has categories for a cell that it lacks.")
