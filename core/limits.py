"""The largest things that the product takes on."""

from typing import NamedTuple

from .errors import BadInput


class Limit(NamedTuple):
    most: int
    unit: str

    def check(self, count: int) -> None:
        if count > self.most:
            raise BadInput(f"That makes {count:,} {self.unit}, and the limit is {self.most:,}.")


NODES = Limit(20_000, "nodes")
EDGES = Limit(1_000_000, "edges")
ACTIVATIONS = Limit(100, "own activations")
ROWS = Limit(1_000_000, "data rows")
CELLS = Limit(60_000_000, "data cells")
TRUTH_TABLE_INPUTS = Limit(16, "inputs to a truth table")
SWEEP_VALUES = Limit(50, "values of one varied thing")
SWEEP_COMBINATIONS = Limit(500, "combinations in one sweep")
SWEEP_RUNS = Limit(10_000, "runs in one sweep")
SWEEP_WEIGHTS = Limit(2_000_000, "weights and biases over all the runs of one sweep")
SWEEP_WORK = Limit(20_000, "billion steps (runs × epochs × rows × weights) in one sweep")
UNPACKED_BYTES = Limit(200_000_000, "bytes in a compressed model")
FILE_BYTES = Limit(1_000_000_000, "bytes in one file")
