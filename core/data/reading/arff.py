"""Weka's ARFF files: the attributes name the columns, and the rows may be dense or sparse."""

import re

from ...errors import BadInput, Progress, quoted
from ..dates import DateOrder
from .builder import COLUMNS, Table, TableBuilder
from .cells import Declaration, clean
from .delimited import chunks_of
from .header import TableLayout
from .options import ReadOptions

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"(?:\s*+(?:{_QUOTED}))?[^,%]*")
_LIST = re.compile(rf"\{{((?:\s*+(?:{_QUOTED})|[^}}])*+)")
_START = re.compile(r"(?:\s|%.*)*+@(?:relation|attribute)\s", re.IGNORECASE)
_DATA = re.compile(r"^[ \t]*@data\b.*\n?", re.IGNORECASE | re.MULTILINE)
_KINDS = ("numeric", "real", "integer", "string", "date", "{")


def is_arff(text: str) -> bool:
    return bool(_START.match(text))


def read_arff(text: str, source: str, options: ReadOptions, progress: Progress) -> Table:
    if not (data := _DATA.search(text)):
        raise BadInput("It starts like an ARFF file, and has no @data line.")
    head = text[: data.start()].split("\n")
    names, kinds = _attributes(head)
    # A value that a sparse row leaves out is 0, or else the first of those listed.
    zeros = [_unquoted(_split(kind[1:].rstrip("} "))[0]) if kind[0] == "{" else "0" for kind in kinds]
    builder, first = (
        TableBuilder(TableLayout(names, len(head) + 1, len(names), len(names)), ",", options),
        len(head) + 1,
    )
    for chunk in chunks_of(text, data.end(), progress):
        lines = [(number, line.strip()) for number, line in enumerate(chunk.split("\n"), first)]
        first += len(lines)
        rows = [(number, line) for number, line in lines if line and line[0] != "%"]
        for start in range(0, len(rows), builder.batch):
            batch = rows[start : start + builder.batch]
            builder.add_records((number, _cells(number, line, zeros)) for number, line in batch)
    declared = [_declaration(kind) for kind in kinds]
    return builder.finish(source, [], progress, declared)._replace(notes=("ARFF",))


def _declaration(kind: str) -> Declaration:
    if kind[0] == "{":
        inside = _LIST.match(kind)
        labels = _split(inside[1]) if inside else []
        if len(labels) == 1:
            labels += re.findall(rf"{_QUOTED}|\S+", labels[0])  # some files have spaces for commas
        return Declaration("category", labels=frozenset(clean(_unquoted(label)) for label in labels))
    if kind.lower().startswith("date"):
        letters = "".join(dict.fromkeys(re.findall("[yMd]", kind[4:]))).lower()
        orders: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
        return Declaration("date", next((order for order in orders if order == letters), None))
    return Declaration("category" if kind.lower().startswith("string") else "number")


def _attributes(head: list[str]) -> tuple[list[str], list[str]]:
    names, kinds = [], []
    for number, line in enumerate(map(str.strip, head), 1):
        if line.lower().startswith("@attribute"):
            if not (match := _ATTRIBUTE.match(line)) or not match[2].lower().startswith(_KINDS):
                raise BadInput(
                    f"Line {number:,}: {quoted(line)} needs a name and then a type, "
                    "which may be numeric, string, date or a list in braces."
                )
            names.append(_unquoted(match[1]).strip() or f"column {len(names) + 1}")
            kinds.append(match[2])
            COLUMNS.check(len(names))
    if not names:
        raise BadInput("It starts like an ARFF file, and has no @attribute lines.")
    return names, kinds


def _cells(number: int, line: str, zeros: list[str]) -> list[str]:
    if line[0] != "{":
        cells = _split(line)
        if len(cells) == 1 < len(zeros):
            cells = re.findall(rf"{_QUOTED}|\S+", cells[0]) or cells
        if len(cells) == len(zeros) + 1 and cells[-1].strip().startswith("{"):
            raise BadInput(f"Line {number:,} gives its row a weight, and all rows count the same here.")
        return list(map(_unquoted, cells)) if "'" in line or '"' in line else cells
    cells = list(zeros)
    for pair in filter(str.strip, _split(line[1:].rpartition("}")[0] if "}" in line else "}")):
        match = re.fullmatch(r"\s*([0-9]{1,9})\s+(.+)", pair)
        if not match or int(match[1]) >= len(cells):
            raise BadInput(
                f"Line {number:,}: {quoted(pair.strip())} is not an attribute's number and a value."
            )
        cells[int(match[1])] = _unquoted(match[2])
    return cells


def _split(line: str) -> list[str]:
    """Return the cells between commas, up to any comment."""
    if "'" not in line and '"' not in line:
        return line.partition("%")[0].split(",")
    cells, place = [], 0
    while match := _CELL.match(line, place):
        cells.append(match[0])
        place = match.end() + 1
        if line[match.end() : place] != ",":
            break
    return cells


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", cell[1:-1])
    return cell
