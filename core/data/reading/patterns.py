"""The training files of SNNS and FANN: the counts first, and then each row's inputs and outputs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ...errors import BadInput, Progress
from ...text import counted
from .builder import Table, TableBuilder
from .delimited import chunks_of
from .header import NumberedRow, TableLayout
from .options import ReadOptions

_SNNS = re.compile(r"\s*SNNS\s(pattern|result|network)\s")
_SNNS_HEAD = re.compile(r"(?:[ \t]*(?:[A-Za-z#].*)?\n)*+")
_FANN = re.compile(r"\s*(\d{1,9})[ \t]+(\d{1,9})[ \t]+(\d{1,9})[ \t]*\n\s*(.+)\n\s*(.+)", re.ASCII)


def is_pattern_file(text: str) -> bool:
    if not (fann := _FANN.match(text)):
        return bool(_SNNS.match(text))
    rows, inputs, outputs = map(int, fann.group(1, 2, 3))
    if (len(fann[4].split()), len(fann[5].split())) != (inputs, outputs):
        return False
    # With three inputs and three outputs, only the length tells it from a table of three columns.
    return (inputs, outputs) != (3, 3) or text.strip().count("\n") == 2 * rows


def read_patterns(text: str, source: str, options: ReadOptions, progress: Progress) -> Table:
    if fann := _FANN.match(text):
        kind, offset, (rows, inputs, outputs) = "FANN", fann.end(3), map(int, fann.group(1, 2, 3))
    else:
        kind, (offset, rows, inputs, outputs) = "SNNS", _snns_counts(text)
    builder = TableBuilder(TableLayout(None, 1, inputs + outputs, inputs + outputs), " ", options)
    builder.check_size(rows)
    records, found = _records(text, offset, inputs + outputs, progress), 0
    while batch := list(islice(records, builder.batch)):
        found += sum(len(cells) for _, cells in batch)
        builder.add_records(record for record in batch if len(record[1]) == inputs + outputs)
    if found != rows * (inputs + outputs) or not rows:
        raise BadInput(
            f"This {kind} file announces {counted(rows, 'pattern')} of {counted(inputs, 'input')} and "
            f"{counted(outputs, 'output')}, and holds {counted(found, 'value')}. Correct its counts."
        )
    table = builder.finish(source, [], progress, declared=[])
    targets = [replace(column, role="target", pixel=None) for column in table.data.columns[inputs:]]
    return table._replace(data=table.data.with_columns(targets), notes=(f"{kind} patterns",))


def _snns_counts(text: str) -> tuple[int, int, int, int]:
    """Return where the patterns start, how many there are, and the counts of their inputs and outputs."""
    head = found[0].replace("\xa0", " ") if (found := _SNNS_HEAD.match(text)) else ""
    pairs = re.findall(r"No\. of ([a-z ]+?)\s*:\s*([0-9]{1,9})", head)
    counts = {name: int(count) for name, count in pairs}
    extras = any(counts[name] for name in counts.keys() - {"patterns", "input units", "output units"})
    if (
        "pattern definition" not in head
        or extras
        or not counts.get("input units")
        or "patterns" not in counts
    ):
        raise BadInput(
            "It is an SNNS file of a kind that cannot be read. Only pattern files can, with the numbers of "
            "patterns and of units at the top, and without variable sizes or class names."
        )
    return len(head), counts["patterns"], counts["input units"], counts.get("output units", 0)


def _records(text: str, offset: int, width: int, progress: Progress) -> Iterator[NumberedRow]:
    """Yield the values `width` at a time, however they are spread over lines. The last run may be short."""
    lines = (line for chunk in chunks_of(text, offset, progress) for line in chunk.split("\n"))
    start, waiting = 0, []
    for number, line in enumerate(lines, text.count("\n", 0, offset) + 1):
        start = start if waiting else number
        waiting += line.partition("#")[0].split()
        whole = len(waiting) - len(waiting) % width
        for at in range(0, whole, width):
            yield start, waiting[at : at + width]
            start = number
        del waiting[:whole]
    if waiting:
        yield start, waiting
