"""What the benchmarks share."""

import statistics
import time


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def medians(*works, rounds=9):
    """The median time of each, after a round to warm up. They take turns, so noise falls on all alike."""
    times = [[seconds(work) for work in works] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*times, strict=True)]
