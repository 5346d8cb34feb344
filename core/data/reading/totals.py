"""Finding rows that are no data: totals, averages, and a header that is repeated further down."""

import re
from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ..column import Column, key

_TOTAL = (
    r"totals?|totale|totaal|totalt|sum|summe|gesamt|insgesamt|suma|somme|razem|итого|всего|合计|合計|总计"
)
_TOTAL_LABEL = re.compile(
    rf"(?:(?:grand|sub)[- ]?)?(?:{_TOTAL})(?: \(.*\)| général| general| all)? ?:?", re.I
)
_GROUP_LABEL = re.compile(rf".+ (?:sub)?(?:{_TOTAL}):?|(?:sub)?(?:{_TOTAL}):? .+|all|overall", re.I)
_FIGURE_LABEL = re.compile(
    r"(?:average|avg|mean|median|min(?:imum)?|max(?:imum)?|st ?d(?:ev)?|sd|count)\.?:?", re.I
)
_FOOT_ROWS = 8


def total_rows(columns: Sequence[Column]) -> list[int]:
    """Return the rows that sum up others. A label such as `Average` does not prove that alone."""
    size = len(columns[0].values)
    numeric = [column.values for column in columns if column.labels is None and not column.dated]
    labelled: dict[int, tuple[str, bool]] = {}
    for column in columns:
        for place, label in _summary_labels(column):
            rows = np.flatnonzero(column.values == place)
            if len(rows) <= min(size / 2, 2_000):
                labelled |= dict.fromkeys(rows.tolist(), (label, len(rows) == 1))
    foot = size
    while foot - 1 in labelled and size - foot < _FOOT_ROWS:
        foot -= 1
    if size < 3 or foot < 2:
        return []
    data = np.ones(size, bool)
    data[list(labelled)] = False
    found: list[int] = []
    for row, (label, alone) in sorted(labelled.items()):
        if _FIGURE_LABEL.fullmatch(label):
            sure = row >= foot and alone and (size - foot > 1 or _is_figure(numeric, row))
        elif row >= foot and alone and _TOTAL_LABEL.fullmatch(label):
            sure = True
        else:
            start = found[-1] + 1 if found else 0
            group = slice(max(start, row - 10_000), row)
            sure = _adds_up([(values[group], values[row]) for values in numeric]) or (
                alone and _adds_up([(values[data], values[row]) for values in numeric])
            )
        if sure:
            found.append(row)
    return found + [size - 1] * (foot == size and _is_bare_total(columns, numeric))


def repeated_headers(columns: Sequence[Column], header: Sequence[str]) -> list[int]:
    """Return the rows that are the header again, as when several files were joined."""
    if not any(map(str.strip, header)):
        return []
    same = np.ones(len(columns[0].values), bool)
    for column, name in zip(columns, header, strict=True):
        if name.strip():
            places = [at for at, label in enumerate(column.labels or ()) if key(label) == key(name)]
            if not places:
                return []
            same &= np.isin(column.values, places)
    return np.flatnonzero(same).tolist() if len(columns) > 1 or columns[0].problem else []


def _summary_labels(column: Column) -> list[tuple[int, str]]:
    labels = column.labels or ()
    places = range(len(labels))
    if len(labels) > 20_000:  # too many to search, so only the usual rows are
        ends = np.concatenate([column.values[:1], column.values[-_FOOT_ROWS:]])
        places = np.unique(ends[~np.isnan(ends)]).astype(int).tolist()
    patterns = (_TOTAL_LABEL, _GROUP_LABEL, _FIGURE_LABEL)
    return [(at, labels[at]) for at in places if any(pattern.fullmatch(labels[at]) for pattern in patterns)]


def _adds_up(columns: list[tuple[Floats, float]]) -> bool:
    """Tell whether, in at least half of the columns that the row fills, it holds the sum of the values."""
    with np.errstate(all="ignore"):
        sums = [
            abs(np.nansum(values) - total) <= 1e-3 * abs(total) for values, total in columns if abs(total) > 0
        ]
    return 2 * int(sum(sums)) >= len(sums) > 0


def _is_figure(numeric: list[Floats], row: int) -> bool:
    """Tell whether the row holds the mean, or the like, of the rows above it in most columns."""
    matches = []
    for values in numeric:
        above = values[:row][~np.isnan(values[:row])]
        if len(above) and not np.isnan(values[row]):
            with np.errstate(all="ignore"):
                figures = [above.mean(), np.median(above), above.min(), above.max(), above.std(), len(above)]
                matches.append(np.isclose(figures, values[row], rtol=0.02))
    return bool(matches) and bool(2 * np.sum(matches, axis=0).max() > len(matches))


def _is_bare_total(columns: Sequence[Column], numeric: list[Floats]) -> bool:
    """Tell whether the last row has no label, and in each of its cells the sum of the column."""
    filled = [values for values in numeric if not np.isnan(values[-1])]
    if len(filled) < sum(not np.isnan(column.values[-1]) for column in columns) or len(columns) < 2:
        return False
    with np.errstate(all="ignore"):
        return bool(filled) and all(
            np.count_nonzero(values[:-1]) >= 3 and abs(np.nansum(values[:-1]) / values[-1] - 1) < 1e-9
            for values in filled
        )
