"""The manual, which ships with the product so that Help needs no network."""

from pathlib import Path

FOLDER = Path(__file__).parent
