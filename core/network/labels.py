"""The labels that say which edges share one weight, or which neurons share one bias."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Bools, Ints, frozen
from ..errors import BadInput


class Labels:
    """A label or None for each item. Item `i` has the label `names[codes[i]]`, or none when its code is −1.

    Names that no item has are dropped, and equal names become one.
    """

    def __init__(self, names: Sequence[str], codes: ArrayLike) -> None:
        codes = frozen(codes, np.intp).reshape(-1)
        if len(codes) and not -1 <= codes.min() <= codes.max() < len(names):
            raise BadInput(f"A label's code must be from −1 to {len(names) - 1:,}.")
        used = np.zeros(len(names) + 1, bool)
        used[codes if names else []] = True
        kept = [name for name, is_used in zip(names, used[:-1].tolist(), strict=True) if is_used]
        if not all(isinstance(name, str) and name for name in kept):
            raise BadInput("The label of a shared weight or bias must be text, and not empty.")
        self.names: tuple[str, ...] = tuple(dict.fromkeys(kept))
        if len(self.names) < len(names):
            code_of = {name: code for code, name in enumerate(self.names)}
            codes = frozen(np.array([*(code_of.get(name, -1) for name in names), -1])[codes], np.intp)
        self.codes: Ints = codes

    @staticmethod
    def of(labels: Iterable[str | None]) -> "Labels":
        code_of: dict[str, int] = {}
        codes = [-1 if label is None else code_of.setdefault(label, len(code_of)) for label in labels]
        return Labels(list(code_of), codes)

    @staticmethod
    def none(count: int) -> "Labels":
        return Labels((), np.broadcast_to(np.intp(-1), count))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, item: int | np.integer) -> str | None:
        return self.names[code] if (code := self.codes[item]) >= 0 else None

    def __add__(self, other: "Labels") -> "Labels":
        """Put the items of `other` after these. Equal names are one label."""
        if not (self.names or other.names):
            return Labels.none(len(self) + len(other))
        later = np.where(other.codes < 0, -1, other.codes + len(self.names))
        return Labels(self.names + other.names, np.concatenate([self.codes, later]))

    def take(self, items: ArrayLike) -> "Labels":
        """Keep some items, given as indices or as a mask."""
        return Labels(self.names, self.codes[np.asarray(items)])

    def replaced(self, items: Ints, labels: "Labels") -> "Labels":
        """Give `items` other labels, one each."""
        places = np.arange(len(self))
        places[items] = len(self) + np.arange(len(labels))
        return (self + labels).take(places)

    def texts(self) -> NDArray[Any]:
        """List each item's label or None, in an array of objects."""
        return np.array([*self.names, None], object)[self.codes]

    @cached_property
    def owners(self) -> Ints:
        """Per item, the first item that has its label. An item without a label is its own owner."""
        owners, labelled = np.arange(len(self)), np.flatnonzero(self.codes >= 0)
        first = np.full(len(self.names), len(self))
        np.minimum.at(first, self.codes[labelled], labelled)
        owners[labelled] = first[self.codes[labelled]]
        return owners

    @cached_property
    def firsts(self) -> Bools:
        """Per item, whether it is its own owner. Counting these counts each label once."""
        return self.owners == np.arange(len(self)) if self.names else np.ones(len(self), bool)

    def fellows(self, items: Ints) -> Ints:
        """List `items`, and all others that have the label of one of them, in rising order."""
        found = np.zeros(len(self), bool)
        found[self.owners[items]] = True
        return np.flatnonzero(found[self.owners])

    def agreed(self, values: NDArray[Any], changed: Bools | None = None) -> NDArray[Any]:
        """Give all items of a label one value: of the first that has `changed`, or else of the first."""
        if not self.names or (values == values[self.owners]).all():
            return values
        winners = np.arange(len(self))
        if changed is not None:
            items = np.flatnonzero(changed)
            owners, first = np.unique(self.owners[items], return_index=True)
            winners[owners] = items[first]
        return frozen(values[winners[self.owners]], values.dtype)


def pooled(values: NDArray[Any], owners: Ints, operation: np.ufunc = np.add) -> NDArray[Any]:
    """Give each item the sum, or another `operation`, of the `values` of all items that have its owner."""
    followers = np.flatnonzero(owners != np.arange(len(owners)))
    if not len(followers):
        return values
    totals = values.copy()
    operation.at(totals, owners[followers], values[followers])
    return totals[owners]
