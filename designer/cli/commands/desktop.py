"""Add Neurodraft to this user's applications, and make it open .ndraft files."""

import sys
from argparse import ArgumentParser, Namespace
from importlib import import_module

_SYSTEMS = {"win32": "windows", "darwin": "macos"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take it out of the applications again")


def run(args: Namespace) -> None:
    launcher = import_module(f"...launchers.{_SYSTEMS.get(sys.platform, 'linux')}", __package__)
    for path in launcher.remove() if args.remove else launcher.add():
        print(f"{'Removed' if args.remove else 'Wrote'} {path}")
