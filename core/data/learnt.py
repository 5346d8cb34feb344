"""Remembering the rows that a network has learnt, so that none of them is ever scored as a test row.

A row is known by the fingerprint of its inputs. So it is found again in another file, in another order,
among other columns, and with another target.
"""

from contextlib import suppress
from functools import cached_property

import msgspec
import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import BadInput
from ..network import Network, Node
from .dataset import Dataset
from .fingerprints import Fingerprints, fingerprints, is_among, number_copies, sorted_set
from .rounding import rounded_copies, rounding_steps
from .samples import column_of, input_prints, node_matrix, node_values

_ROWS_TO_LOOK_AT = 200


class LearntInput(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What one input read when the rows were learnt. The fields are those of `Node`."""

    column: str
    category: str | None = None
    other: str | None = None
    rare: tuple[str, ...] = ()


class LearntRows(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The rows learnt through one set of inputs. Fingerprints are sorted, and take 8 bytes each."""

    inputs: tuple[LearntInput, ...]
    rows: bytes
    unseen_copies: bytes = b""
    """Rows that were held out although a learnt row has the same inputs. They may stay test rows."""
    validated: bytes = b""
    """Those of `rows` that were only validation rows. They helped to choose, but no update used them."""

    def __post_init__(self) -> None:
        if len(self.rows) % 8 or len(self.unseen_copies) % 8 or len(self.validated) % 8:
            raise ValueError("A fingerprint is cut short")


Learnt = tuple[LearntRows, ...]


class RowMatcher:
    """The rows of a data set as one network reads them, to compare with those that it has learnt."""

    def __init__(self, network: Network, data: Dataset) -> None:
        self._network, self._data = network, data
        self._outputs = network.nodes_at(network.outputs)
        self.inputs = tuple(
            LearntInput(column.name, node.category, node.other, node.rare)
            for node in network.nodes_at(network.inputs)
            if (column := column_of(node, data))
        )

    @cached_property
    def prints(self) -> Fingerprints:
        return self._prints_through(self.inputs)

    def find(self, learnt: Learnt) -> Bools:
        """Say which rows have been learnt."""
        found = np.zeros(len(self._data), bool)
        for record in learnt:
            readings = self._readings(record)
            if not readings and any(each.column in self._data.by_name for each in record.inputs):
                return ~np.zeros_like(found)  # it may be the same table, and its rows cannot be told apart
            for prints in readings:
                same = is_among(prints, _unpack(record.rows))
                if record.unseen_copies:
                    same &= ~is_among(self._copies(prints), _unpack(record.unseen_copies))
                found |= same
        return found

    def find_validated(self, learnt: Learnt) -> Bools:
        """Say which rows have only ever been validation rows."""
        packed = b"".join(record.validated for record in learnt if record.inputs == self.inputs)
        return is_among(self.prints, _unpack(packed))

    def remember(self, learnt: Learnt, rows: Bools, validated: Bools | None = None) -> Learnt:
        """Add to `learnt`. `rows` marks every learnt row of this data, whether learnt now or earlier.

        `validated` marks those of them that were only validation rows. By default they stay the same.
        """
        validated = self.find_validated(learnt) if validated is None else validated
        if not rows.any():
            return learnt
        earlier = [_unpack(record.rows) for record in learnt if record.inputs == self.inputs]
        known = sorted_set(np.concatenate([*earlier, self.prints[rows]]))
        twins = np.flatnonzero(~rows)[is_among(self.prints[~rows], known)]
        copies = np.sort(self._copies(self.prints)[twins]) if len(twins) else known[:0]
        record = LearntRows(
            self.inputs, _pack(known), _pack(copies), _pack(sorted_set(self.prints[validated]))
        )
        return learnt if record in learnt else (*(r for r in learnt if r.inputs != self.inputs), record)

    def after_edit(self, learnt: Learnt, before: "RowMatcher", old_rows: Ints) -> Learnt:
        """Keep learnt rows learnt when their cells change. `old_rows` has each one's place before, or −1."""
        kept = np.flatnonzero(old_rows >= 0)
        rows = self.find(learnt)
        rows[kept] &= self.prints[kept] != before.prints[old_rows[kept]]
        rows[kept] |= before.find(learnt)[old_rows[kept]]
        return self.remember(learnt, rows)

    def after_other_table(self, learnt: Learnt, before: "RowMatcher") -> Learnt:
        """Add the rows that are the learnt rows of the table `before`, but for rounding."""
        if not 0 < len(self.inputs) == len(before.inputs) == len(self._network.inputs):
            return learnt
        if (steps := rounding_steps(self._some_values(), before._some_values())) is None:
            return learnt
        copies = rounded_copies(
            self._values(self._data), before._values(before._data)[before.find(learnt)], steps
        )
        return self.remember(learnt, copies | self.find(learnt)) if copies.any() else learnt

    def _values(self, data: Dataset) -> Floats:
        return node_matrix(self._network, self._network.inputs, data)

    def _some_values(self) -> Floats:
        """Read enough rows to tell how the table is rounded."""
        rows = np.arange(0, len(self._data), len(self._data) // _ROWS_TO_LOOK_AT + 1)
        return self._values(self._data.only(rows))

    def after_rewiring(self, learnt: Learnt, before: "RowMatcher") -> Learnt:
        """Keep learnt rows learnt when the network reads the same data through other inputs."""
        # A record is still needed only if it has rows that this data lacks.
        needed = tuple(
            record
            for record in learnt
            if not any(is_among(_unpack(record.rows), np.sort(p)).all() for p in before._readings(record))
        )
        return (
            self.remember(needed, before.find(learnt), before.find_validated(learnt))
            if self.inputs
            else learnt
        )

    def _readings(self, record: LearntRows) -> list[Fingerprints]:
        """Read the rows in each way that can match `record`: by its columns, and by the present inputs."""
        readings = [self.prints] if len(record.inputs) == len(self.inputs) else []
        if record.inputs != self.inputs and all(each.column in self._data.by_name for each in record.inputs):
            with suppress(BadInput):
                readings.append(self._prints_through(record.inputs))
        return readings

    def _prints_through(self, inputs: tuple[LearntInput, ...]) -> Fingerprints:
        nodes = [Node(each.column, "input", **msgspec.structs.asdict(each)) for each in inputs]
        return input_prints(nodes, self._data)

    def _copies(self, prints: Fingerprints) -> Fingerprints:
        """Tell rows with equal inputs apart, by their targets and then by their order."""
        targets = ((-2 - place, values) for place, values in node_values(self._outputs, self._data))
        return number_copies(prints + fingerprints(targets, len(prints)))


def _pack(prints: Fingerprints) -> bytes:
    return prints.astype("<u8").tobytes()


def _unpack(packed: bytes) -> Fingerprints:
    return np.frombuffer(packed, "<u8")
