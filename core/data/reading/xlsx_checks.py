"""What the workbook library does not tell about an xlsx file: its extent, and formulas without results."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree

from ... import limits
from ...errors import Progress

_SPAN = limits.Limit(limits.CELLS.most, "cells between a sheet's farthest corners")
_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^<>/]{0,200}>')
_FORMULA = re.compile(
    rb' r="([A-Z]{1,3})([0-9]{1,9})"([^<>]{0,200})>\s*<(?:\w+:)?f\b[^<>]*>(?:[^<]*</(?:\w+:)?f>)?\s*'
    rb"(?:<(?:\w+:)?v\b[^<>]*>([^<]*))?"
)


def check_size(content: bytes, progress: Progress) -> None:
    """Refuse a vast sheet. The library holds it as one rectangle, and crashes if that does not fit."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.FILE_BYTES.check(sum(entry.file_size for entry in archive.infolist()))
        for name in archive.namelist():
            if re.search(r"worksheets/[^/]+\.xml$", name):
                letters, last = {b""}, 0
                for block in _blocks(archive, name, progress):
                    if cells := _CELL.findall(block):
                        letters.update(column for column, _ in cells)
                        last = max(last, *(int(row) for _, row in cells))
                _SPAN.check(last * max(map(_column_number, letters)))


def uncalculated(content: bytes, sheet: str, progress: Progress) -> dict[int, list[int]]:
    """Find the formulas that a program wrote and nothing calculated, as row → columns, counting from 0."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return {}
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        ids = {
            v
            for e in book.iterfind(".//{*}sheet")
            if e.get("name") == sheet
            for k, v in e.items()
            if k.endswith("}id")
        }
        files = {PurePosixPath(link.get("Target", "")).name for link in links if link.get("Id") in ids}
        paths = [
            path for path in archive.namelist() if "worksheets/" in path and PurePosixPath(path).name in files
        ]
        formulas = [
            cell
            for path in paths
            for block in _blocks(archive, path, progress)
            for cell in _FORMULA.findall(block)
        ]
    # Some programs write 0 for every result, and ask the spreadsheet to calculate them later.
    asks = any(entry.get("fullCalcOnLoad") in ("1", "true") for entry in book.iterfind(".//{*}calcPr"))
    stand_ins = asks and all(result in (b"0", b"") for *_, result in formulas)
    found: dict[int, list[int]] = {}
    for letters, row, attributes, result in formulas:
        if stand_ins or (not result and b't="str"' not in attributes):
            found.setdefault(int(row) - 1, []).append(_column_number(letters) - 1)
    return found


def _blocks(archive: zipfile.ZipFile, name: str, progress: Progress) -> Iterator[bytes]:
    """Yield a sheet's XML in blocks that end with a whole cell."""
    rest = b""
    with archive.open(name) as sheet:
        while more := sheet.read(1 << 20):
            progress(0)
            block = rest + more
            end = max(block.rfind(b"</c>"), block.rfind(b":c>"), len(block) - 50_000, 0)
            yield block[:end]
            rest = block[end:]
    yield rest


def _column_number(letters: bytes) -> int:
    """Count A as 1, and AA as 27."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
