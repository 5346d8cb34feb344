"""Fingerprints: one 64-bit number for each row, which equal rows share and different rows do not."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, slices

Fingerprints = NDArray[np.uint64]

_ODD = 0x9E3779B97F4A7C15
_ROWS_AT_ONCE = 32_768
"""Few enough to stay in the processor's cache through all the steps."""


def fingerprints(columns: Iterable[tuple[int, Floats]], rows: int) -> Fingerprints:
    """Compute each row's fingerprint, from pairs of a column's place and its values.

    Projects save fingerprints, so this arithmetic must never change. Only the first 12 digits or so of a
    number count, because a spreadsheet rounds the last ones when it saves a file.
    """
    total = np.zeros(rows, np.uint64)
    for place, values in columns:
        for part in slices(rows, _ROWS_AT_ONCE):
            bits = (values[part] + 0.0).view(np.uint64)  # adding 0 turns −0 into 0
            bits += 1 << 11
            bits >>= 12
            bits[np.isnan(values[part])] = 1 << 52
            bits += (place + 1) * _ODD % 2**64
            total[part] += _scramble(bits)
    return total


def number_copies(prints: Fingerprints) -> Fingerprints:
    """Give the first, second and later copies of each fingerprint a different one."""
    order = np.argsort(prints, kind="stable")
    earlier_copies = np.empty(len(prints), np.uint64)
    earlier_copies[order] = np.arange(len(prints)) - np.searchsorted(prints[order], prints[order])
    return _scramble(prints + earlier_copies)


def is_among(prints: Fingerprints, known: Fingerprints) -> Bools:
    """Say which of `prints` are in `known`, which is sorted."""
    found, order = np.zeros(len(prints), bool), np.argsort(prints)  # searching in order is much quicker
    if len(known):
        found[order] = known.take(np.searchsorted(known, prints[order]), mode="clip") == prints[order]
    return found


def sorted_set(prints: Fingerprints) -> Fingerprints:
    """Sort the fingerprints, and keep one of each."""
    ordered = np.sort(prints)
    return np.delete(ordered, np.flatnonzero(ordered[1:] == ordered[:-1]))


def _scramble(bits: Fingerprints) -> Fingerprints:
    """Mix the bits in place, as the SplitMix64 generator does."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> shift
        bits *= factor
    bits ^= bits >> 31
    return bits
