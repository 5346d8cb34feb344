"""To be written."""

from .command import Desk, Entry

ENTRIES: list[Entry] = []
BUTTONS: list[str] = []


def attach(desk: Desk) -> None:
    pass
