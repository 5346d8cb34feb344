"""Telling the user which cells of a table were filled, and which rows could not be used."""

import numpy as np

from ..errors import listed, quoted
from ..network import Network
from ..text import counted
from .dataset import Dataset
from .samples import Samples, by_column, known_categories

_MAX_NAMED = 6


def describe_gaps(network: Network, data: Dataset, samples: Samples | None = None) -> list[str]:
    """Write a sentence on the filled gaps, on unknown categories, and on the rows that cannot be used.

    With `samples` it is about training. Without, it is about predicting for every row.
    """
    used = np.arange(len(data)) if samples is None else samples.rows
    filled: dict[str, int] = {}
    unknown: list[str] = []
    unfilled: list[str] = []
    unusable = np.zeros(len(data), bool)
    for column, group in by_column(network.nodes_at(network.inputs), data).items():
        nodes, gaps = list(group.values()), np.isnan(column.values)
        if not data.truth_table and any(node.category is not None for node in nodes):
            labels, places = column.categories
            strange = ~gaps & ~np.isin(places, list(known_categories(nodes, column)))
            if strange.any():
                names = listed((labels[int(place)] for place in np.unique(places[strange])), _MAX_NAMED)
                unknown.append(f"{counted(int(strange.sum()), 'cell')} of {quoted(column.name)} ({names})")
            gaps |= strange
        if any(node.fill is None for node in nodes):
            unusable |= gaps
            unfilled += [column.name] * bool(gaps.any())
        elif count := int(gaps[used].sum()):
            filled[column.name] = count

    notes = []
    if filled:
        counts = [f"{filled[name]:,} in {quoted(name)}" for name in sorted(filled, key=lambda n: -filled[n])]
        notes.append(f"Filled {counted(sum(filled.values()), 'gap')}: {_first_few(counts)}.")
    if unknown:
        notes.append(f"Categories that the network does not know count as gaps: {_first_few(unknown)}.")
    if unfilled:
        notes.append(
            f"{counted(int(unusable.sum()), 'row')} cannot be used, because the network has no fill for "
            f"the gaps in {listed(unfilled, _MAX_NAMED)}."
        )
    if samples is not None and (skipped := len(data) - len(samples) - int(unusable.sum())):
        notes.append(f"Skipped {counted(skipped, 'row')} with no target, or with no input.")
    return notes


def _first_few(parts: list[str]) -> str:
    more = f", and more in {counted(len(parts) - _MAX_NAMED, 'other column')}" * (len(parts) > _MAX_NAMED)
    return ", ".join(parts[:_MAX_NAMED]) + more
