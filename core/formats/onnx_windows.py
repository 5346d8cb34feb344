"""The windows of ONNX's convolution and pooling operators, and those operators on arrays.

ONNX's reference evaluator has them too, but it pools cell by cell, and it misreads `auto_pad`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import helper
from onnx.reference.op_run import OpRun

from .. import limits
from ..arrays import Floats, Ints
from ..network.patches import Patches, Slide


class Windows:
    """Where an operator reads one channel. A row of values counts as a picture of height 1."""

    def __init__(self, attributes: Mapping[str, Any], shape: Sequence[int], size: Sequence[int]) -> None:
        """Lay a kernel of this `size` over an operand whose `shape` is (rows, channels, …)."""
        rank = len(shape) - 2
        if rank not in (1, 2) or len(size) != rank:
            raise ValueError("only rows of values and flat pictures can be read")

        def per_axis(values: Sequence[int] | None, usual: int) -> list[int]:
            return [usual] * (2 - rank) + list(values or [usual] * rank)

        get, pads = attributes.get, attributes.get("pads") or ()
        self._attributes, self._rank = attributes, rank
        self.gaps = per_axis(get("dilations"), 1)
        spans = [(each - 1) * gap + 1 for each, gap in zip(per_axis(size, 1), self.gaps, strict=True)]
        settings = per_axis(get("strides"), 1), per_axis(pads[:rank], 0), per_axis(pads[rank:], 0)
        slides = map(Slide, per_axis(shape[2:], 1), spans, *settings)
        self._given = Patches(*(_auto_padded(slide, get("auto_pad", b"NOTSET")) for slide in slides))
        self.patches = Patches(*map(_rounded_up, self._given)) if get("ceil_mode") else self._given
        if min(self.patches.counts) < 1:
            raise ValueError("the kernel is larger than the picture")
        for slide in self.patches:
            limits.NODES.check(slide.before + slide.after)
        limits.CELLS.check(int(np.prod([*self.patches.counts, *self.patches.size, shape[1]], dtype=float)))
        picture = np.arange(np.prod(shape[2:])).reshape(1, *per_axis(shape[2:], 1))
        self.cells: Ints = self.patches.cut(picture)[:, :, 0]
        """Shape (map rows, map columns, patch rows, patch columns), with −1 in the padding."""

    def result_shape(self, rows: int, maps: int) -> tuple[int, ...]:
        return (rows, maps, *self.patches.counts[-self._rank :])

    def full_kernels(self, kernels: Floats) -> Floats:
        """Put zeros where a dilated kernel skips pixels, and where a filter skips the other groups' channels.

        Returns shape (filters, channels, patch rows, patch columns).
        """
        groups, (filters, channels) = self._attributes.get("group", 1), kernels.shape[:2]
        limits.EDGES.check(filters * groups * channels * self.cells[0, 0].size)
        full = np.zeros((groups, filters // groups, groups, channels, *self.patches.size), kernels.dtype)
        every = np.arange(groups)
        full[every, :, every, :, :: self.gaps[0], :: self.gaps[1]] = kernels.reshape(
            groups, filters // groups, channels, -1, kernels.shape[-1]
        )
        return full.reshape(filters, groups * channels, *self.patches.size)

    @property
    def pooled_cells(self) -> Ints:
        return self.cells[:, :, :: self.gaps[0], :: self.gaps[1]]

    @property
    def shares(self) -> Floats:
        """What a mean multiplies each value by, in shape (map rows, map columns)."""
        counted = self.pooled_cells >= 0
        if self._attributes.get("count_include_pad"):
            down, across = (
                slide.starts[:, None] + np.arange(0, slide.size, gap) < slide.length + given.after
                for slide, given, gap in zip(self.patches, self._given, self.gaps, strict=True)
            )
            counted = down[:, None, :, None] & across[None, :, None, :]
        return 1 / counted.sum(axis=(2, 3))


def _auto_padded(slide: Slide, rule: bytes) -> Slide:
    if not rule.startswith(b"SAME"):
        return slide
    total = max((slide.length - 1) // slide.stride * slide.stride + slide.size - slide.length, 0)
    before = total // 2 if rule == b"SAME_UPPER" else total - total // 2
    return slide._replace(before=before, after=total - before)


def _rounded_up(slide: Slide) -> Slide:
    """Add a last stop that hangs over the end, unless it would start in the padding."""
    longer = slide._replace(after=slide.after + slide.stride - 1)
    return longer if longer.stops < 1 or longer.starts[-1] < slide.length else slide


def _cut(values: np.ndarray, cells: Ints, padding: float) -> np.ndarray:
    """Read each window, in shape (rows, channels, map rows, map columns, patch rows, patch columns)."""
    flat = values.reshape(*values.shape[:2], -1)
    return np.pad(flat, [(0, 0), (0, 0), (0, 1)], constant_values=padding)[:, :, cells]


class _WindowOperator(OpRun):
    def _run(self, values: np.ndarray, *operands: Any, **_: Any) -> tuple[np.ndarray]:  # type: ignore[override]
        attributes = {entry.name: helper.get_attribute_value(entry) for entry in self.onnx_node.attribute}
        size = operands[0].shape[2:] if operands else attributes["kernel_shape"]
        windows = Windows(attributes, values.shape, size)
        # Row by row, since all windows of all rows may not fit in memory.
        result = np.array([self._one_row(row[None], windows, *operands) for row in values], values.dtype)
        return (result.reshape(windows.result_shape(len(values), -1)),)

    def _one_row(self, values: np.ndarray, windows: Windows, *operands: Any) -> np.ndarray:
        raise NotImplementedError


class Conv(_WindowOperator):
    def _one_row(self, values: np.ndarray, windows: Windows, *operands: Any) -> np.ndarray:
        kernels, biases = [*operands, None][:2]
        sums = np.tensordot(
            windows.full_kernels(kernels), _cut(values, windows.cells, 0)[0], ([1, 2, 3], [0, 3, 4])
        )
        return sums if biases is None else sums + biases[:, None, None]


class MaxPool(_WindowOperator):
    def _one_row(self, values: np.ndarray, windows: Windows, *operands: Any) -> np.ndarray:
        return _cut(values, windows.pooled_cells, -np.inf).max(axis=(4, 5))


class AveragePool(_WindowOperator):
    def _one_row(self, values: np.ndarray, windows: Windows, *operands: Any) -> np.ndarray:
        return _cut(values, windows.pooled_cells, 0).sum(axis=(4, 5)) * windows.shares


WINDOW_OPERATORS: list[type[OpRun]] = [Conv, MaxPool, AveragePool]
"""For the reference evaluator, which finds each by its class's name."""
