"""The files that ship with the product: examples, exercises, lessons and the icon."""

from pathlib import Path

FOLDER = Path(__file__).parent
