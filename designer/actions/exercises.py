"""To be written."""

from .command import Desk, Entry

ENTRIES: list[Entry] = []


def attach(desk: Desk) -> None:
    pass
