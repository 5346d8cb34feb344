"""To be written."""

from .command import Entry

ENTRIES: list[Entry] = []
