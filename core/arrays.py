"""Names for the arrays that the product passes around."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .errors import BadInput, Progress, no_progress

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

_MANY_NUMBERS, _NUMBERS_IN_A_PAGE = 5_000_000, 512


def frozen(values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """Return a read-only array. One that is already read-only is shared, and any other is copied."""
    if isinstance(values, np.ndarray) and values.dtype == dtype and not values.flags.writeable:
        return values
    array = np.array(values, dtype)
    array.flags.writeable = False
    return array


def touched_empty(rows: int, columns: int) -> Floats:
    """Make an empty matrix. The system hands out new memory slowly, so two threads ask for a large one's."""
    matrix = np.empty((rows, columns))
    if matrix.size > _MANY_NUMBERS:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(2) as pool:
            for half in np.array_split(matrix.ravel()[::_NUMBERS_IN_A_PAGE], 2):
                pool.submit(np.copyto, half, 0)
    return matrix


def shared_matrix(columns: Sequence[Floats]) -> Floats | None:
    """View read-only columns as one matrix without a copy, if they lie one after another in one array."""
    if not columns or (first := columns[0]).base is None:
        return None
    for place, column in enumerate(columns):
        follows = column.ctypes.data == first.ctypes.data + place * first.nbytes and column.flags.contiguous
        if column.base is not first.base or column.shape != first.shape or not follows:
            return None
    return as_strided(first, (len(first), len(columns)), (first.itemsize, first.nbytes), writeable=False)


def order_of(nodes: Ints) -> Ints:
    """Return a stable argsort of node indices. They fit 16 bits, which NumPy sorts in linear time."""
    return np.argsort(nodes.astype(np.uint16), kind="stable")


def indices(values: ArrayLike) -> Ints:
    """Convert places to a flat array. A mask of true and false gives the places that are true."""
    given = np.asarray(values).reshape(-1)
    if given.dtype.kind == "b":
        return np.flatnonzero(given)
    if given.dtype.kind not in "iu" and (given.dtype.kind != "f" or (given % 1).any()):
        raise BadInput("Nodes and edges are given by their places, as whole numbers from 0.")
    return given.astype(np.intp, copy=False)


def slices(count: int, size: int, progress: Progress = no_progress) -> Iterator[slice]:
    """Cut `count` places into slices of `size`, and report the progress before each."""
    for start in range(0, count, size):
        progress(start / count)
        yield slice(start, start + size)


def grouped(items: Ints, keys: Ints) -> dict[int, Ints]:
    """Group `items`, which are places in `keys`, by their keys in rising order. Each keeps its order."""
    items = items[np.argsort(keys[items], kind="stable")]
    groups = np.split(items, np.flatnonzero(np.diff(keys[items])) + 1)
    return {int(keys[group[0]]): group for group in groups if len(group)}
