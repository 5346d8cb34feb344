"""Shortening long names so that they can still be told apart."""

import re
from collections import Counter
from collections.abc import Sequence


def short_names(names: Sequence[str], most: int) -> list[str]:
    """Cut each name to about `most` characters. Where two would look alike, keep the part that differs."""
    names, most = [" ".join(name.split()) for name in names], max(most, 5)
    labels = [_without_middle(name, most) for name in names]
    alike: dict[str, list[int]] = {}
    for place, label in enumerate(labels):
        alike.setdefault(label, []).append(place)
    for places in alike.values():
        if len(places) > 1:
            for place, label in zip(places, _differences([names[p] for p in places], most), strict=True):
                labels[place] = label
    counts = Counter(labels)
    # The last resort is the name's place in the list.
    return [
        label if counts[label] == 1 else f"{label[: max(most - 2 - len(str(place)), 1)]}…#{place}"
        for place, label in enumerate(labels, 1)
    ]


def _without_middle(name: str, most: int) -> str:
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-((most - 1) // 2) :]}"


def _shared_start(names: list[str]) -> int:
    """Count the characters that all the names start with. A number is not split."""
    first, last = min(names), max(names)
    count = next((n for n, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))
    return len(re.sub(r"\d+$", "", first[:count]))


def _differences(names: list[str], most: int) -> list[str]:
    """Write the start of each name, and then the part in which the names differ."""
    start = _shared_start(names)
    end = _shared_start([name[start:][::-1] for name in names])
    parts = [_without_middle(name[start : len(name) - end], most - 2) for name in names]
    head = names[0][: max(min(most - 2 - max(map(len, parts)), start), 0)]
    return [f"{head}…{part}…" for part in parts]
