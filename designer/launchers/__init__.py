"""Launchers: what puts Neurodraft among a system's applications, and lets it open `.ndraft` files."""

import sys

_KEPT = {"-E": sys.flags.ignore_environment, "-s": sys.flags.no_user_site}

START = (*(flag for flag, given in _KEPT.items() if given), "-P", "-m", "neurodraft.designer.cli")
"""Python's arguments. `-P` keeps it from importing anything out of the folder of the file that is opened."""
